package admission

import (
	"context"
	"time"
)

// StallTimeout is how long a stream may take nothing of what is queued for it.
const StallTimeout = 30 * time.Second

const (
	// queueBytes is how much an open stream may leave queued. It is not charged, since
	// the limit on streams bounds it.
	queueBytes = 16 << 10
	// messageBytes is about what a transport spends on each queued message.
	messageBytes = 256
)

// Queued reports a reply that is about to be handed to the transport.
func (call *Call) Queued(bytes int) {
	call.mu.Lock()
	defer call.mu.Unlock()
	call.queued += bytes + messageBytes
	call.charge()
}

// Progressed reports that a part of a large reply has been written.
func (call *Call) Progressed() {
	call.mu.Lock()
	defer call.mu.Unlock()
	call.wake()
	c := call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	call.conn.progressed = time.Now()
}

// Written reports that a queued reply has been written or dropped.
func (call *Call) Written(bytes int) {
	call.mu.Lock()
	defer call.mu.Unlock()
	call.queued -= bytes + messageBytes
	call.charge()
	if call.queued <= queueBytes/2 {
		call.wake()
	}
}

// Dropped reports that the transport holds none of the call's replies any more, whether
// or not it has reported each as written.
func (call *Call) Dropped() {
	call.mu.Lock()
	defer call.mu.Unlock()
	if call.queued > 0 {
		call.queued = 0
		call.charge()
	}
}

func (call *Call) wake() {
	if call.written != nil {
		close(call.written)
		call.written = nil
	}
}

// AwaitWritten returns when little is left queued, or fails with [ErrStalled]. A stream
// calls it after each reply, which bounds what a reader that lags can hold.
func (call *Call) AwaitWritten(ctx context.Context) error {
	for {
		written, queued := call.backlog()
		if written == nil {
			return nil
		}
		stalled := time.NewTimer(StallTimeout)
		select {
		case <-written:
			stalled.Stop()
		case <-stalled.C:
			if _, left := call.backlog(); left == queued {
				return ErrStalled
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// backlog returns the queued bytes and, if they are too many, a channel to wait on.
func (call *Call) backlog() (written <-chan struct{}, queued int) {
	call.mu.Lock()
	defer call.mu.Unlock()
	if call.queued <= queueBytes {
		return nil, call.queued
	}
	call.written = make(chan struct{})
	return call.written, call.queued
}
