package admission

import (
	"container/list"
	"slices"
	"time"
)

const (
	sweepInterval = 250 * time.Millisecond
	// patience is how long a connection may take no reply while others lack what its replies
	// hold, how long work waits for memory that may be kept for good, and how long after a
	// short call some cores are left to the next.
	patience = time.Second
	// maxWait is for all other work. Memory that has not come back by then never will.
	maxWait = 2 * StallTimeout
)

// sweep applies every time limit, so that no call needs a timer of its own.
func (c *Controller) sweep() {
	c.mu.Lock()
	defer c.unlock()
	c.clock.Add(int64(sweepInterval))
	for _, w := range slices.Clone(c.queue) {
		s := w.call.shortage(&w.want)
		if waited := c.now() - w.since; waited > maxWait || (waited > patience && s.resource == longLivedBytes) {
			c.dequeue(w, w.call.refuse(s))
		}
		w.call.noteShortage(s)
	}
	c.checkCalls()
	clear(c.shortages)
	if c.now()-c.lastShortCall > patience {
		c.server.limit[longSlots], c.freed = c.cores, true
	}
}

// noteShortage remembers until the next sweep that the call's connection lacked something.
// If several did, the map holds nil.
func (call *Call) noteShortage(s shortage) {
	by := call.conn
	if earlier, noted := call.controller.shortages[s]; noted && earlier != by {
		by = nil
	}
	call.controller.shortages[s] = by
}

// checkCalls closes at most one connection, the stuck one with most replies, as that may
// be enough. gRPC has no other way to take back a reply that is queued.
func (c *Controller) checkCalls() {
	var stuck *Conn
	for _, calls := range []*list.List{&c.pending[publicCalls], &c.pending[tokenCalls], &c.calls} {
		for next := calls.Front(); next != nil; {
			call := next.Value.(*Call)
			next = next.Next() // before the call leaves the list
			isStuck := call.check(c.now())
			if isStuck && (stuck == nil || call.conn.replyBytes > stuck.replyBytes) && call.holdsUpOthers() {
				stuck = call.conn
			}
		}
	}
	if stuck != nil {
		c.config.Log.Warn("closing a connection whose unread replies hold up other callers", "bytes", stuck.replyBytes)
		stuck.close()
	}
}

// check ends the call if it must, and reports whether its reply is stuck.
func (call *Call) check(now time.Duration) (isStuck bool) {
	c, conn := call.controller, call.conn
	var unread time.Duration
	if call.unwritten.Load() > 0 && conn.state != closed {
		unread = now - time.Duration(call.lastWrite.Load())
	}
	switch deadline := time.Duration(call.deadline.Load()); {
	case conn.state == closed:
		call.settle()
	case unread > StallTimeout:
		call.cancel(ErrStalled, true)
	case deadline > 0 && now > deadline:
		call.cancel(ErrSlowRequest, true)
	case call.method.Stream && call.token != nil && call.token.revoked.Load():
		call.cancel(ErrBadToken, false)
	case call.method.Stream && c.stopping && (!call.method.Health || now > c.stopped+sweepInterval):
		call.cancel(ErrStopping, false) // a watcher of health has had time to hear of the stop
	}
	// A connection that takes other replies may be a proxy's, with other callers on it.
	return unread > StallTimeout || min(unread, now-time.Duration(conn.lastWrite.Load())) > patience
}

// holdsUpOthers reports whether the call holds what another connection has lacked since the
// last sweep. A simulation is never taken to: its memory would be held if it were read, too.
func (call *Call) holdsUpOthers() bool {
	if call.method.Stream && call.method.LongLived {
		return false
	}
	for in := call.account; in != nil; in = in.parent {
		for r := range workBytes {
			if by, lacked := call.controller.shortages[shortage{in, r}]; lacked && by != call.conn && call.held[r] > 0 {
				return true
			}
		}
	}
	return false
}
