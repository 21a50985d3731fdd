package admission

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// The limits that a transport must keep for the accounts here to be right.
const (
	// MaxRequestBytes is the largest request.
	MaxRequestBytes = 4 << 20
	// WindowBytes is the most that is buffered of a request that nobody reads yet.
	WindowBytes = 64 << 10
)

// RequestTimeout is how long a call's first request may take, once it is being read.
const RequestTimeout = 20 * time.Second

// A request's size is unknown until it has been read. So that many large ones can all be
// served, a connection reads only a few at once, and flow control holds back the rest.
const (
	// maxReadSlots is for a large bound. The slots never take over a quarter of it.
	maxReadSlots = 4
	// Slots do not matter unless the socket gave bulkBytes in one read within bulkWindow.
	// Otherwise a few calls that send nothing would block their connection.
	bulkBytes  = 8 << 10
	bulkWindow = time.Second
	slotCheck  = 20 * time.Millisecond
)

// Size is the size of a request.
type Size struct {
	// Bytes is its size in memory.
	Bytes int
	// Wire is what it took on the socket.
	Wire int
}

// A Reader is a transport's way to get one request.
type Reader interface {
	// Read waits until the request is whole.
	Read() error
	// Interrupt makes Read return, and is called from another goroutine.
	Interrupt(cause error)
	Decode() (Size, error)
}

// Receive reads and decodes one request, and charges it to the call in place of the one
// before. It returns early if ctx ends, or with [ErrSlowRequest].
//
// A call takes its place only when its first request is whole, so that callers that
// send nothing hold none.
func (call *Call) Receive(ctx context.Context, reader Reader) error {
	if call.hasRequest {
		call.releaseReadSlot()
	} else if err := call.awaitReadSlot(ctx); err != nil {
		return err
	}

	call.beginReading()
	var size Size
	err := call.read(ctx, reader)
	if err == nil {
		size, err = reader.Decode()
	}

	call.mu.Lock()
	defer call.mu.Unlock()
	c := call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	call.endReading(size.Wire)
	if err != nil {
		return err
	}
	call.request = call.headerBytes + size.Bytes
	call.chargeLocked()
	if size.Bytes <= SmallBytes || !call.conn.hasRequestBacklog() {
		call.releaseReadSlot() // otherwise it is kept until the call ends
	}
	if call.hasRequest {
		return nil
	}
	call.hasRequest = true
	return call.takePlace()
}

// read interrupts a first request that is late, and a stream's when ctx ends. The context
// of a unary call ends only with its transport's stream, which ends the read as well.
func (call *Call) read(ctx context.Context, reader Reader) error {
	i := &interruption{reader: reader}
	if !call.hasRequest {
		timer := time.AfterFunc(RequestTimeout, func() { i.interrupt(ErrSlowRequest) })
		defer timer.Stop()
	}
	if call.kind.isStream() {
		stop := context.AfterFunc(ctx, func() { i.interrupt(context.Cause(ctx)) })
		defer stop()
	}
	err := reader.Read()
	i.once.Do(func() {}) // waits for an interruption that is under way, and prevents a later one
	return cmp.Or(i.cause, err)
}

// An interruption ends one read, at most once.
type interruption struct {
	reader Reader
	once   sync.Once
	cause  error
}

func (i *interruption) interrupt(cause error) {
	i.once.Do(func() {
		i.cause = cause
		i.reader.Interrupt(cause)
	})
}

// awaitReadSlot returns when the call has a slot, or needs none.
func (call *Call) awaitReadSlot(ctx context.Context) error {
	conn := call.conn
	select {
	case conn.readSlots <- struct{}{}:
		call.hasReadSlot = true
		return nil
	default:
	}

	call.countWaiting(+1)
	defer call.countWaiting(-1)
	for pause := slotCheck; ; pause = min(2*pause, bulkWindow) {
		select {
		case conn.readSlots <- struct{}{}:
			call.hasReadSlot = true
			return nil
		case <-time.After(pause):
			if !conn.hasLargeRequests() {
				return nil
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (conn *Conn) hasLargeRequests() bool {
	c := conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Since(conn.inbound.lastBulk) < bulkWindow || conn.hasRequestBacklog()
}

// hasRequestBacklog reports whether the connection's whole requests should be served
// before more are read.
func (conn *Conn) hasRequestBacklog() bool {
	return conn.inbound.received > conn.controller.config.Memory/16
}

func (call *Call) releaseReadSlot() {
	if call.hasReadSlot {
		call.hasReadSlot = false
		<-call.conn.readSlots
	}
}
