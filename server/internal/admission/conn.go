package admission

import (
	"container/list"
	"io"
	"sync/atomic"
)

// A connState tells how readily a connection is closed in favour of a new one. Those
// that come first go first, and among them the one that has been in its state longest.
type connState int

const (
	inLargeHeaders connState = iota
	idle
	publicCalls
	tokenCalls // it is never closed for a newcomer
	closed
)

const maxInLargeHeaders = 64

// Conn is one connection. It has no budget, since a caller can open a thousand, and a
// proxy puts a thousand callers on one.
type Conn struct {
	controller *Controller
	socket     io.Closer
	state      connState
	element    *list.Element // in the list of its state

	calls      [closed]int // by the state that they put it in
	pending    int         // those in the controller's pending lists
	replyBytes int         // what its calls hold, or wait for
	bytesRead  uint        // only the socket's reader counts them
	// lastWrite is when its caller last took any reply, by the controller's clock.
	lastWrite atomic.Int64
}

// Open registers a connection. At the limit it closes another, or fails with
// [ErrOverloaded]. Closing socket must end the connection's calls.
func (c *Controller) Open(socket io.Closer) (*Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for state := inLargeHeaders; c.openConns >= c.config.MaxConns; state++ {
		if state == tokenCalls {
			return nil, ErrOverloaded
		}
		if oldest := c.conns[state].Front(); oldest != nil {
			oldest.Value.(*Conn).close()
		}
	}
	c.openConns++
	conn := &Conn{controller: c, socket: socket, state: idle}
	conn.element = c.conns[idle].PushBack(conn)
	return conn, nil
}

func (conn *Conn) setState(state connState) {
	c := conn.controller
	if conn.state == state || conn.state == closed {
		return
	}
	c.conns[conn.state].Remove(conn.element)
	conn.state = state
	if state == closed {
		c.openConns--
	} else {
		conn.element = c.conns[state].PushBack(conn)
	}
}

// countCall is given 1 when a call begins, and -1 when nothing is left of it.
func (conn *Conn) countCall(call *Call, change int) {
	conn.calls[call.connState] += change
	state := tokenCalls
	for state > idle && conn.calls[state] == 0 {
		state--
	}
	conn.setState(state)
}

// InLargeHeaders reports that the connection has sent [OrdinaryHeaderBytes] of a request's
// headers, and that more are to be read. Parsed HTTP/1.1 headers take up to 18 times their
// size before there is a call to charge, so only a few connections may be in that state.
func (conn *Conn) InLargeHeaders() (crowded bool) {
	conn.controller.mu.Lock()
	defer conn.controller.mu.Unlock()
	if conn.state == idle {
		conn.setState(inLargeHeaders)
	}
	large := &conn.controller.conns[inLargeHeaders]
	if large.Len() > maxInLargeHeaders {
		large.Front().Value.(*Conn).close()
	}
	return large.Len() == maxInLargeHeaders
}

// CountRead yields after each KiB of the socket, so that a flood of calls waits in the kernel.
func (conn *Conn) CountRead(bytes int) {
	conn.bytesRead += uint(bytes)
	if conn.bytesRead%1024 < uint(bytes) {
		conn.controller.yield(idle)
	}
}

// SocketClosed reports the connection's end. The next sweep frees its unwritten replies.
func (conn *Conn) SocketClosed() {
	conn.controller.mu.Lock()
	defer conn.controller.mu.Unlock()
	conn.setState(closed)
}

func (conn *Conn) close() {
	conn.controller.closedConns++
	conn.setState(closed)
	// Closing a socket waits for its reader, which may be waiting for the lock.
	go conn.socket.Close() //nolint:errcheck // it is closed either way
}
