package admission

import (
	"context"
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
	// maxReadSlots is for a bound of 64 MiB or more. The slots never take over a quarter of it.
	maxReadSlots = 4
	// Slots do not matter unless the socket gave bulkBytes in one read within bulkWindow.
	// Otherwise a few calls that send nothing would block their connection.
	bulkBytes  = 8 << 10
	bulkWindow = time.Second
	slotCheck  = 20 * time.Millisecond
)

// inbound estimates the bytes of a connection's requests that are still arriving, as
// those read from the socket less those that reached a call.
type inbound struct {
	bytes int
	// limit is the most that the calls that wait for a request could have been sent.
	// It keeps headers, pings and abandoned requests from adding up.
	limit    int
	lastBulk time.Time
	// received is the size of the whole requests whose calls are under way.
	received int
}

// SocketRead reports bytes that were read from the socket.
func (conn *Conn) SocketRead(bytes int) {
	c := conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	if bytes >= bulkBytes {
		conn.inbound.lastBulk = time.Now()
	}
	conn.changeInbound(inboundChange{bytes: bytes})
}

// An inboundChange adds to the estimate, to its limit, and to what is charged beside it.
type inboundChange struct {
	bytes, limit, overhead int
}

func (conn *Conn) changeInbound(change inboundChange) {
	in := &conn.inbound
	before := in.bytes
	in.limit += change.limit
	in.bytes = min(max(in.bytes+change.bytes, 0), in.limit)
	conn.charge(usage{requests: in.bytes - before + change.overhead})
}

// expect charges the connection for a call that waits for a request, of which up to limit
// bytes may have been read. done ends that, given the bytes that reached the call, and
// needs the controller's lock.
func (call *Call) expect(limit int) (done func(bytes int)) {
	conn, c := call.conn, call.conn.controller
	overhead := callBytes + call.headerBytes
	c.mu.Lock()
	defer c.mu.Unlock()
	conn.changeInbound(inboundChange{limit: limit, overhead: overhead})
	return func(bytes int) { conn.changeInbound(inboundChange{bytes: -bytes, limit: -limit, overhead: -overhead}) }
}

// Size is the size of a request.
type Size struct {
	// Bytes is its size in memory.
	Bytes int
	// Wire is what it took on the socket.
	Wire int
}

// Receive waits for one request by calling read, calls decode, and charges the request to
// the call in place of the one before. It returns early if ctx ends, or with
// [ErrSlowRequest], and read must then return once the call has ended.
//
// A call takes its place only when its first request is whole, so that callers that
// send nothing hold none.
func (call *Call) Receive(ctx context.Context, read func() error, decode func() (Size, error)) error {
	var timeout <-chan time.Time
	if call.hasRequest {
		call.releaseReadSlot()
	} else {
		if err := call.awaitReadSlot(ctx); err != nil {
			return err
		}
		timer := time.NewTimer(RequestTimeout)
		defer timer.Stop()
		timeout = timer.C
	}

	done := call.expect(MaxRequestBytes)
	var size Size
	err := readUntil(ctx, timeout, read)
	if err == nil {
		size, err = decode()
	}

	call.mu.Lock()
	defer call.mu.Unlock()
	c := call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	done(size.Wire)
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

// readUntil reads on a goroutine of its own, as a read cannot be interrupted otherwise.
func readUntil(ctx context.Context, timeout <-chan time.Time, read func() error) error {
	done := make(chan error, 1)
	go func() { done <- read() }()
	select {
	case err := <-done:
		return err
	case <-timeout:
		return ErrSlowRequest
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// awaitReadSlot returns when the call has a slot, or needs none.
func (call *Call) awaitReadSlot(ctx context.Context) error {
	conn, c := call.conn, call.conn.controller
	select {
	case conn.readSlots <- struct{}{}:
		call.hasReadSlot = true
		return nil
	default:
	}

	done := call.expect(WindowBytes)
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		done(0)
	}()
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
