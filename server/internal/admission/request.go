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
	// OrdinaryHeaderBytes is how much of its headers a call has for free.
	OrdinaryHeaderBytes = 4 << 10
)

// RequestTimeout is how long a request may take to arrive, once it is being read.
const RequestTimeout = 20 * time.Second

// Reserve waits until the call may take this much memory for its request, to read or to
// decode it. Flow control holds the request back meanwhile, so its time starts afresh.
func (call *Call) Reserve(ctx context.Context, bytes int) error {
	call.deadline.Store(0)
	defer call.startDeadline()
	return call.acquire(ctx, &waiter{want: amounts{requestBytes: bytes}, size: bytes})
}

func (call *Call) startDeadline() { call.deadline.Store(int64(call.controller.now() + RequestTimeout)) }

// Received reports the size of a decoded request, and the ID of the game that it names, if
// any. The first request gets the call admitted, or refused with [ErrOverloaded].
func (call *Call) Received(bytes int, game string) error {
	call.deadline.Store(0)
	c := call.controller
	c.mu.Lock()
	defer c.unlock()
	call.hold(requestBytes, min(bytes, call.held[requestBytes]))
	if call.admitted || call.Err() != nil {
		return call.Err()
	}
	call.joinFlow(game)
	if call.method.Stream && !call.method.ClientStream {
		call.hold(requestBytes, 0) // others wait for that, and a stream may keep its request for good
		if err := call.takeHeaderBytes(bytes); err != nil {
			return err
		}
	}

	kind := unaryCalls
	switch {
	case call.method.Stream:
		kind = streams
	case call.method.Health:
		kind = healthChecks
	}
	if err := call.take(kind, 1); err != nil {
		return err
	}
	call.admitted = true
	call.moveTo(&c.calls)
	return nil
}

// NextRequest reports that a stream is done with its request, and waits for another.
func (call *Call) NextRequest() {
	call.controller.mu.Lock()
	defer call.controller.unlock()
	call.cpuTime = 0
	call.hold(requestBytes, 0)
}

type flowKey struct {
	token *token
	game  string
	class *account
}

// joinFlow makes the call, and all that it holds, part of a flow.
func (call *Call) joinFlow(game string) {
	const maxIDBytes = 256 // a longer one names no game, and must not be kept
	call.flow = flowKey{token: call.token, class: call.class}
	if len(game) <= maxIDBytes {
		call.flow.game = game
	}
	flow := call.controller.flows[call.flow]
	if flow == nil {
		flow = &account{parent: call.class}
		call.controller.flows[call.flow] = flow
	}
	flow.calls++
	for r, amount := range call.held {
		flow.used[r] += amount
	}
	call.account = flow
}

func (call *Call) leaveFlow() {
	if flow := call.account; flow != call.class {
		flow.calls--
		if flow.calls == 0 {
			delete(call.controller.flows, call.flow)
		}
	}
}
