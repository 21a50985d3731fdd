package admission

import (
	"container/list"
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// Method is what admission needs to know of an RPC.
type Method struct {
	// Stream tells that it has many replies, and ClientStream that it also has many requests.
	Stream, ClientStream bool
	// Public tells that it needs no token.
	Public bool
	// Health marks the health service, which is public also on a server without tokens.
	Health bool
	// LongLived tells that its work keeps memory through many slots.
	LongLived bool
}

// Header is what is known of a call before its request is read.
type Header struct {
	Method
	// Authorization holds the values of the header of that name.
	Authorization []string
	// Bytes is the memory that the headers take.
	Bytes int
}

// A Canceler is how admission ends a call early.
type Canceler interface {
	// Cancel ends a stream's context, any wait for a request and, if asked to, a write that
	// waits for the caller. It gets a goroutine of its own, perhaps after the call has ended.
	Cancel(cause error, abortWrite bool)
}

// Call is one RPC. It lasts until it has ended and its replies have been written.
type Call struct {
	controller *Controller
	conn       *Conn
	connState  connState // the least that it puts conn in
	canceler   Canceler
	method     Method
	began      time.Duration
	token      *token // nil if it showed none that is valid

	class   *account
	account *account // its flow's once it has a request, and until then its class's
	flow    flowKey
	held    amounts
	keptIn  resource // where kept and unwritten replies are charged
	kept    int      // what Do has left with it

	list     *list.List // nil once it is over
	element  *list.Element
	admitted bool
	replies  int           // only the goroutine that sends them counts them
	cpuTime  time.Duration // of its slots since its latest request or [Release]
	isLong   bool          // some of its work was not short

	cause     atomic.Pointer[error] // why it was refused or cancelled
	ended     atomic.Bool
	usedSlots atomic.Bool   // since the last [Release]
	deadline  atomic.Int64  // of the request that is being read, or 0
	unwritten atomic.Int64  // bytes of replies
	lastWrite atomic.Int64  // when they last shrank, or began to wait
	written   chan struct{} // wakes AwaitWritten
}

type callKey struct{}

// maxPending bounds the calls that are not admitted. Each takes a goroutine, and up to
// [WindowBytes] of its request.
const maxPending = 1024

var errDisplaced = fmt.Errorf("%w: too many calls are waiting for their requests to be read; try again shortly", ErrOverloaded)

// Begin returns a pending call, and a context that carries it to [Do]. The transport must
// end the call, even if [Call.Err] refuses it at once with [ErrBadToken] or [ErrOverloaded].
//
// A pending call counts against no limit but maxPending, so callers that send no request
// keep nobody out: at that limit another gives way.
func (conn *Conn) Begin(ctx context.Context, header Header, canceler Canceler) (context.Context, *Call) {
	c := conn.controller
	call := &Call{controller: c, conn: conn, canceler: canceler, method: header.Method, began: c.now(), keptIn: replyBytes}
	call.token = c.config.Tokens.find(header.Authorization)
	call.class, call.connState = c.public, publicCalls
	if call.token != nil || (c.config.Tokens == nil && !header.Health) {
		call.class, call.connState = c.server, tokenCalls
	}
	call.account = call.class
	if header.LongLived {
		call.keptIn = longLivedBytes
	}
	if header.Stream {
		call.written = make(chan struct{}, 1)
	}
	call.startDeadline()

	c.mu.Lock()
	defer c.mu.Unlock()
	for c.pending[publicCalls].Len()+c.pending[tokenCalls].Len() >= maxPending {
		c.displaceOne()
	}
	call.moveTo(&c.pending[call.connState])
	conn.countCall(call, +1)
	if call.class == c.public && !header.Public {
		call.cause.Store(&ErrBadToken)
	} else if err := call.takeHeaderBytes(header.Bytes); err != nil {
		call.cause.Store(new(err))
	} else if header.Stream && call.class == c.server && c.server.used[streams] < c.config.MaxStreams/2 {
		call.hold(streams, 1) // a backend may open thousands at once, and send their requests after that
		call.moveTo(&c.calls)
	}
	return context.WithValue(ctx, callKey{}, call), call
}

// displaceOne ends a pending call of the class that has most. It weighs each call's age by how many its
// connection has: beside a flood any move soon is the oldest, and beside silent callers a proxy has most.
func (c *Controller) displaceOne() {
	calls := &c.pending[publicCalls]
	if c.pending[tokenCalls].Len() > calls.Len() {
		calls = &c.pending[tokenCalls]
	}
	displaced := calls.Front().Value.(*Call)
	weight := func(call *Call) time.Duration {
		return (c.now() + sweepInterval - call.began) * time.Duration(call.conn.pending)
	}
	for next := calls.Front(); next != nil && displaced.conn.pending <= calls.Len()/2; next = next.Next() {
		if call := next.Value.(*Call); weight(call) > weight(displaced) {
			displaced = call
		}
	}
	displaced.moveTo(&c.calls)
	displaced.cancel(errDisplaced, true)
}

func (call *Call) moveTo(to *list.List) {
	if call.list != nil {
		call.list.Remove(call.element)
	}
	if call.list == &call.controller.pending[call.connState] {
		call.conn.pending--
	}
	call.list = to
	if to != nil {
		call.element = to.PushBack(call)
	}
	if to == &call.controller.pending[call.connState] {
		call.conn.pending++
	}
}

// takeHeaderBytes charges bytes that stay for the whole call, unless they are ordinary.
func (call *Call) takeHeaderBytes(bytes int) error {
	if bytes <= OrdinaryHeaderBytes {
		return nil
	}
	return call.take(headerBytes, call.held[headerBytes]+bytes)
}

// Err returns why admission has refused or cancelled the call, or nil.
func (call *Call) Err() error {
	if cause := call.cause.Load(); cause != nil {
		return *cause
	}
	return nil
}

// cancel is given impatient for a caller that is not worth waiting for, even to tell it so.
func (call *Call) cancel(cause error, impatient bool) {
	abortWrite := impatient && call.unwritten.Load() > 0
	if !call.ended.Load() && (call.Err() == nil || abortWrite) {
		call.cause.CompareAndSwap(nil, new(cause))
		go call.canceler.Cancel(cause, abortWrite)
	}
}

// Failed makes the call pending again, for a transport that may wait to write its error. Any
// made-up game is a flow, so unread errors could otherwise fill their class.
func (call *Call) Failed() {
	call.controller.mu.Lock()
	defer call.controller.unlock()
	call.admitted, call.kept = false, 0
	for _, r := range [...]resource{unaryCalls, healthChecks, streams, requestBytes} {
		call.hold(r, 0)
	}
}

// End tells that the call's handler has returned.
func (call *Call) End() {
	c := call.controller
	c.mu.Lock()
	defer c.unlock()
	call.ended.Store(true)
	if call.held[unaryCalls] > 0 && !call.isLong {
		c.lastShortCall = c.now()
		c.server.limit[longSlots] = max(1, c.cores*3/4)
	}
	call.kept = 0
	call.hold(requestBytes, 0)
	call.settle()
}

// settle charges the call for what it keeps or has not written, and frees everything once
// it is over.
func (call *Call) settle() {
	unwritten := int(call.unwritten.Load())
	switch {
	case call.list == nil:
	case call.ended.Load() && (unwritten == 0 || call.conn.state == closed):
		call.moveTo(nil)
		call.conn.countCall(call, -1)
		for r := range workBytes {
			call.hold(r, 0)
		}
		call.leaveFlow()
	case unwritten > SmallBytes:
		call.hold(call.keptIn, max(call.kept, unwritten))
	default:
		call.hold(call.keptIn, call.kept)
	}
}
