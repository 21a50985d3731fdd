package admission

import (
	"container/list"
	"fmt"
	"io"
	"time"
)

// Conn is one caller's connection. The controller's lock guards its fields.
type Conn struct {
	controller *Controller
	socket     io.Closer
	closed     bool
	open       [kinds]int
	held       usage
	// progressed is when the connection last ended a turn, took part of a large reply, or
	// got one while it had none to read.
	progressed time.Time
	// roomGiven is when one of its first turns last began.
	roomGiven time.Time

	inbound inbound
	// readSlots has an item for each request that is being read. See [Call.Receive].
	readSlots chan struct{}

	// firstTurns holds the waiting turns of calls that need room, and laterTurns
	// those of calls that have it from an earlier turn.
	firstTurns, laterTurns list.List
	// cpuTime orders the connections that wait for a turn. See [scheduler].
	cpuTime time.Duration
}

// Open registers a connection, or fails with [ErrOverloaded]. The controller closes
// socket if it needs the connection's memory. That must not block, and must end the
// connection's calls.
//
// copies is how many times its size a request takes while the transport reads it.
func (c *Controller) Open(socket io.Closer, copies int) (*Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.conns) >= c.config.MaxConns {
		return nil, fmt.Errorf("%w: it has its limit of %d connections", ErrOverloaded, c.config.MaxConns)
	}
	slots := min(max(c.config.Memory/4/(copies*MaxRequestBytes), 1), maxReadSlots)
	conn := &Conn{
		controller: c,
		socket:     socket,
		inbound:    inbound{copies: copies, laterReads: map[*Call]int{}},
		readSlots:  make(chan struct{}, slots),
	}
	c.conns[conn] = struct{}{}
	return conn, nil
}

// count changes the number of calls that have a place.
func (conn *Conn) count(kind kind, change int) {
	if !conn.closed {
		conn.open[kind] += change
		conn.controller.open[kind] += change
	}
}

// ChargeGoroutine charges the connection for a goroutine that serves it outside any call.
func (conn *Conn) ChargeGoroutine() (release func()) {
	charge := func(bytes int) {
		conn.controller.mu.Lock()
		defer conn.controller.mu.Unlock()
		conn.charge(usage{requests: bytes})
	}
	charge(callBytes)
	return func() { charge(-callBytes) }
}

// SocketClosed frees all the places and memory that are charged to the
// connection, since a transport drops its queued replies without a word.
func (conn *Conn) SocketClosed() {
	c := conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	conn.remove()
	c.startTurns()
}

func (conn *Conn) remove() {
	if conn.closed {
		return
	}
	for kind := range kinds {
		conn.count(kind, -conn.open[kind])
	}
	conn.closed = true
	c := conn.controller
	// Work that is running keeps its memory until it returns.
	c.held.add(usage{requests: -conn.held.requests, results: -conn.held.results, unsent: -conn.held.unsent})
	delete(c.conns, conn)
}
