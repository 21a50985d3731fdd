package admission

import "time"

// usage is bytes of memory, by what they are for.
type usage struct {
	requests  int // arriving, or whole and being served
	results   int // made by costly work, or waiting to be written
	temporary int // in use by running work
	unsent    int // the part of results in large replies, which only their reader can free
}

func (u usage) total() int { return u.requests + u.results + u.temporary }

func (u *usage) add(change usage) {
	u.requests += change.requests
	u.results += change.results
	u.temporary += change.temporary
	u.unsent += change.unsent
}

func (u usage) minus(other usage) usage {
	return usage{
		requests:  u.requests - other.requests,
		results:   u.results - other.results,
		temporary: u.temporary - other.temporary,
		unsent:    u.unsent - other.unsent,
	}
}

// charge changes what a connection holds. Requests and small replies cannot wait for
// room, so if they overflow the bound, the connections that hold most are closed.
func (conn *Conn) charge(change usage) {
	if conn.closed {
		return
	}
	c := conn.controller
	if change.unsent < 0 || (change.unsent > 0 && conn.held.unsent == 0) {
		conn.progressed = time.Now()
	}
	conn.held.add(change)
	c.held.add(change)
	for change.total() > 0 && c.held.total() > c.config.Memory {
		if !c.closeLargest(func(other *Conn) int { return other.held.requests + other.held.results }) {
			break
		}
	}
	if change.results < 0 {
		c.startTurns()
	}
}

// workRoom is how much is free for costly work, which leaves a quarter of the bound
// to requests. It does not count running work, whose memory is sure to come back.
// Large replies that wait for their readers count twice, as more of them would serve
// nobody sooner.
func (c *Controller) workRoom() int { return c.config.Memory/4*3 - c.held.results - c.held.unsent }

// overShare reports whether the connection must wait for its own memory to come back.
func (conn *Conn) overShare() bool {
	return conn.held.results > max(conn.controller.workRoom(), SmallBytes)
}

const (
	reclaimInterval = 250 * time.Millisecond
	// A connection that reads nothing is closed after shortPatience if others wait for
	// its memory, and after longPatience if only its own calls do. When nobody has got
	// room for longPatience, even one that reads is closed.
	shortPatience = time.Second
	longPatience  = 5 * time.Second
)

// reclaim closes connections whose memory is wanted and is not coming back. A server has
// no other way to take back a reply that it has queued.
func (c *Controller) reclaim() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.reclaimOne(time.Now()) {
		c.startTurns()
	}
}

func (c *Controller) reclaimOne(now time.Time) (closed bool) {
	unread := func(conn *Conn, patience time.Duration) int {
		if conn.held.unsent == 0 || now.Sub(conn.progressed) < patience {
			return 0
		}
		return conn.held.results
	}
	for _, conn := range c.turns.waiting {
		if !conn.closed && conn.overShare() && unread(conn, longPatience) > 0 {
			c.close(conn)
			return true
		}
	}

	next := c.nextTurn((*Conn).firstTurn)
	if next == nil || next.cost.total() <= c.workRoom() {
		return false
	}
	if c.closeLargest(func(conn *Conn) int { return unread(conn, shortPatience) }) {
		return true
	}
	if now.Sub(next.queued) < longPatience || now.Sub(c.turns.lastRoomGiven) < longPatience {
		return false
	}
	return c.closeLargest(func(conn *Conn) int { return conn.held.results })
}

// closeLargest closes the connection of the greatest size, unless all have none.
func (c *Controller) closeLargest(size func(*Conn) int) (closed bool) {
	var largest *Conn
	most := 0
	for conn := range c.conns {
		if size(conn) > most {
			largest, most = conn, size(conn)
		}
	}
	if largest == nil {
		return false
	}
	c.close(largest)
	return true
}

func (c *Controller) close(conn *Conn) {
	c.config.Log.Warn("closing a connection to free its memory; see --call-memory",
		"requests", conn.held.requests, "replies", conn.held.results)
	c.closed++
	conn.remove()
	// Closing a socket waits for its reader, which may be waiting for this lock.
	go conn.socket.Close() //nolint:errcheck // it is closed either way
}
