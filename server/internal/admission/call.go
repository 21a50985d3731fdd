package admission

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// A kind tells which limit a call counts against.
type kind int

const (
	unary kind = iota
	stream
	healthUnary
	healthStream
	kinds
)

func (k kind) isStream() bool { return k == stream || k == healthStream }

// Header is what is known of a call before its request is read.
type Header struct {
	Stream bool
	// Health checks are counted apart, so that a busy server is not taken for a dead one.
	Health bool
	// Public tells that the call needs no token.
	Public bool
	// Authorization holds the values of the header of that name.
	Authorization []string
	// Bytes is what the transport keeps for as long as a stream lasts, such as its headers.
	Bytes int
}

func (h Header) kind() kind {
	switch {
	case h.Health && h.Stream:
		return healthStream
	case h.Health:
		return healthUnary
	case h.Stream:
		return stream
	}
	return unary
}

// Call is one admitted RPC.
type Call struct {
	conn *Conn
	kind kind

	// These belong to the goroutine that receives.
	headerBytes int
	hasRequest  bool // the first one has arrived
	hasReadSlot bool

	// mu guards the fields below, which the transport's writer changes too.
	mu       sync.Mutex
	request  int  // the bytes of the latest request
	kept     int  // what Do left with the call
	queued   int  // the bytes of replies that are not yet written
	tookTurn bool // some of its work was costly
	ended    bool
	hasPlace bool          // it counts against the limit of its kind
	charged  usage         // what conn holds for it
	written  chan struct{} // wakes AwaitWritten
}

type callKey struct{}

var errOverShare = fmt.Errorf("%w: this connection holds its share of the memory for calls (--call-memory); try again shortly", ErrOverloaded)

// Admit begins a call, or fails with [ErrBadToken] or [ErrOverloaded]. The context
// that it returns carries the call to [Do]. The caller ends the call.
func (conn *Conn) Admit(ctx context.Context, header Header) (context.Context, *Call, error) {
	c := conn.controller
	if !header.Public && !c.config.Tokens.accept(header.Authorization) {
		return ctx, nil, ErrBadToken
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := conn.checkCount(header.kind()); err != nil {
		return ctx, nil, err
	}
	if conn.held.requests+conn.held.results > c.config.Memory-c.held.total()+SmallBytes {
		return ctx, nil, errOverShare
	}
	call := &Call{conn: conn, kind: header.kind(), headerBytes: header.Bytes}
	return context.WithValue(ctx, callKey{}, call), call, nil
}

var kindNames = [kinds]string{
	unary:        "calls under way (--max-inflight)",
	stream:       "open streams (--max-watchers)",
	healthUnary:  "health checks under way (--max-inflight)",
	healthStream: "health streams (--max-watchers)",
}

// checkCount fails if there is no place for one more call.
func (conn *Conn) checkCount(kind kind) error {
	c := conn.controller
	limit := c.config.MaxCalls
	allowed := limit
	switch {
	case kind.isStream():
		limit = c.config.MaxStreams
		allowed = limit
	case conn.open[kind] < limit/128:
		// One connection may take every place, so those with few calls have places beyond.
		allowed = 2 * limit
	}
	if c.open[kind] >= allowed {
		return fmt.Errorf("%w: it has its limit of %d %s; try again shortly", ErrOverloaded, limit, kindNames[kind])
	}
	return nil
}

// End gives back the call's place and memory. Replies that are not yet written stay
// charged until they are, and a stream keeps its place that long.
func (call *Call) End() {
	call.releaseReadSlot()
	call.mu.Lock()
	defer call.mu.Unlock()
	call.ended = true

	c := call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	if call.kind == unary && call.hasPlace && !call.tookTurn {
		c.turns.cheapCalls.record(call.conn, time.Now())
	}
	call.chargeLocked()
}

// takePlace counts the call against the limit of its kind. It needs both locks.
func (call *Call) takePlace() error {
	if err := call.conn.checkCount(call.kind); err != nil {
		return err
	}
	call.hasPlace = true
	call.conn.count(call.kind, +1)
	return nil
}

// needsPlace reports whether a call that has a place goes on needing it. An unread unary
// reply does not, or a caller that reads nothing could keep all others from moving.
func (call *Call) needsPlace() bool {
	return !call.ended || (call.kind.isStream() && call.queued > 0)
}

const (
	// callBytes is about what a call's goroutines and stream take. While a call has
	// a place, the limits on counts bound that. Before and after, it is charged.
	callBytes = 16 << 10
	// ordinaryRequestBytes is what callBytes includes for headers and a request.
	ordinaryRequestBytes = 1 << 10
)

// usage returns what the call should be charged.
func (call *Call) usage() (u usage) {
	switch {
	case call.needsPlace():
		u.results = max(0, call.queued-queueBytes)
	case call.queued > 0:
		u.results = call.queued + callBytes/4 // its goroutine is gone
	}
	if call.queued > SmallBytes {
		u.unsent = u.results
	}
	if !call.ended {
		u.requests = max(0, call.request-ordinaryRequestBytes)
		u.results = max(u.results, call.kept)
	}
	return u
}

// charge brings the connection's account up to date. It needs the call's lock, and
// takes the controller's only if there may be a change.
func (call *Call) charge() {
	if !call.ended && call.usage() == call.charged {
		return
	}
	c := call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	call.chargeLocked()
}

func (call *Call) chargeLocked() {
	if call.hasPlace && !call.needsPlace() {
		call.hasPlace = false
		call.conn.count(call.kind, -1)
	}
	before := call.charged
	call.charged = call.usage()
	change := call.charged.minus(before)
	call.conn.inbound.received += change.requests
	call.conn.charge(change)
}
