package admission

import (
	"context"
	"time"
)

// StallTimeout is how long a caller may take nothing of what is queued for it.
const StallTimeout = 30 * time.Second

const (
	// backlogBytes is how much a stream may leave unwritten, and go on.
	backlogBytes = 16 << 10
	// messageBytes is about what a transport spends on each queued message.
	messageBytes = 256
	burstReplies = 16
)

// Queued reports a reply that is about to be handed to the transport. A small one is not
// charged, since the limit on calls or streams bounds it, and so it takes no lock.
func (call *Call) Queued(bytes int) {
	c := call.controller
	if call.unwritten.Load() == 0 {
		call.lastWrite.Store(c.clock.Load())
	}
	unwritten := call.unwritten.Add(int64(bytes + messageBytes))
	if unwritten <= SmallBytes && call.admitted {
		return
	}
	c.mu.Lock()
	defer c.unlock()
	if !call.admitted && call.list == &c.calls {
		call.moveTo(&c.pending[call.connState]) // it was displaced or has failed, and now waits to say so
	}
	call.settle()
}

// PartWritten reports that a part of a large reply has been written.
func (call *Call) PartWritten() {
	now := call.controller.clock.Load()
	call.lastWrite.Store(now)
	call.conn.lastWrite.Store(now)
}

// Written reports that a queued reply has been written or dropped.
func (call *Call) Written(bytes int) {
	call.PartWritten()
	size := int64(bytes + messageBytes)
	left := call.unwritten.Add(-size)
	if left+size > SmallBytes || call.ended.Load() {
		call.controller.mu.Lock()
		call.settle()
		call.controller.unlock()
	}
	if left <= backlogBytes/2 && left+size > backlogBytes/2 {
		select {
		case call.written <- struct{}{}:
		default:
		}
	}
}

// AwaitWritten returns when little is left unwritten, or the call has been cancelled. A
// stream calls it after each reply, which bounds what a reader that lags can hold.
//
// Sending takes no slot. Instead a stream yields after each burst.
func (call *Call) AwaitWritten(ctx context.Context) error {
	call.replies++
	if call.replies%burstReplies == 0 {
		call.controller.yield(call.connState)
	}
	for call.unwritten.Load() > backlogBytes {
		select {
		case <-call.written:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return call.Err()
}
