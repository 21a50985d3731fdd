package admission

import (
	"context"
	"slices"
	"time"
)

// A waiter is a call's wish for memory, and perhaps for a slot. Whenever the controller's
// lock is free, no waiter in the queue fits.
type waiter struct {
	call *Call
	want amounts
	// size is the bytes that the work will go through.
	size int
	// need is the CPU time that the call has had, and that this work is expected to take.
	need  time.Duration
	since time.Duration
	done  chan error // gets nil when the wish is granted
}

// maxQueuedStreams keeps the queue short enough to search, when one move sends every watcher there.
const maxQueuedStreams = 2048

// acquire waits until the call has what w wants.
func (call *Call) acquire(ctx context.Context, w *waiter) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c := call.controller
	if call.method.Stream && !call.keepsMemory() { // the queue may be full of those that wait for what it keeps
		select {
		case c.queuedStreams[call.connState] <- struct{}{}:
			defer func() { <-c.queuedStreams[call.connState] }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	w.call, w.done = call, make(chan error, 1)
	c.enqueue(w)
	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		c.mu.Lock()
		c.dequeue(w, ctx.Err())
		c.mu.Unlock()
		return <-w.done // it may have been granted first
	}
}

func (call *Call) keepsMemory() bool {
	call.controller.mu.Lock()
	defer call.controller.mu.Unlock()
	return call.kept > 0 || call.held[requestBytes] > 0
}

// enqueue refuses work that would wait while much of its class's limit on calls is taken,
// long work first. So those that wait can never keep moves out.
func (c *Controller) enqueue(w *waiter) {
	c.mu.Lock()
	defer c.mu.Unlock()
	call := w.call
	w.need, w.since = call.cpuTime+time.Duration(w.size), c.now()
	mostOthers := call.class.limit[unaryCalls] / 4 * 3
	if w.need >= shortWork {
		w.want[longSlots] = w.want[slots]
		mostOthers = call.class.limit[unaryCalls] / 2
	}
	switch {
	case call.shortage(&w.want).account == nil:
		w.grant()
		w.done <- nil
	case call.held[unaryCalls] > 0 && call.class.used[unaryCalls]-1 > mostOthers:
		w.done <- call.refuse(shortage{call.class, unaryCalls})
	default:
		c.queue = append(c.queue, w)
		call.conn.replyBytes += w.want[replyBytes]
	}
}

// grant charges a slot to the class, since background work may still use it when the call is over.
func (w *waiter) grant() {
	call := w.call
	for r := workBytes; r < resources; r++ {
		call.class.add(r, w.want[r])
	}
	if !call.ended.Load() {
		call.hold(requestBytes, max(call.held[requestBytes], w.want[requestBytes]))
		call.kept = max(call.kept, w.want[call.keptIn])
		call.settle()
	}
}

// dequeue gives w its result, unless it has left the queue already.
func (c *Controller) dequeue(w *waiter, result error) {
	if i := slices.Index(c.queue, w); i >= 0 {
		c.queue = slices.Delete(c.queue, i, i+1)
		w.call.conn.replyBytes -= w.want[replyBytes]
		w.done <- result
	}
}

// unlock releases the lock, after it has given what was freed to those who wait.
func (c *Controller) unlock() {
	defer c.mu.Unlock()
	for c.freed {
		next := c.nextWaiter()
		c.freed = next != nil
		if next != nil {
			c.grants++
			next.grant()
			c.dequeue(next, nil)
		}
	}
}

// nextWaiter returns the waiter that is due among those that fit, or nil. Every eighth
// time that is the oldest, so that none starves.
func (c *Controller) nextWaiter() (next *waiter) {
	for _, w := range c.queue {
		if (next == nil || w.goesBefore(next)) && w.call.shortage(&w.want).account == nil {
			next = w
			if c.grants%8 == 7 {
				break
			}
		}
	}
	return next
}

// goesBefore puts short work first, then calls with a token, then the least need. The other
// replies of its connection count as need, since they leave through the same socket.
func (w *waiter) goesBefore(other *waiter) bool {
	if short := w.need < shortWork; short != (other.need < shortWork) {
		return short
	}
	if w.call.class != other.call.class {
		return w.call.class.parent == nil
	}
	return w.need+time.Duration(w.call.conn.replyBytes) < other.need+time.Duration(other.call.conn.replyBytes)
}
