package admission

import "fmt"

// A resource is something that calls take and give back.
//
// A call takes memory in the order of this list, so calls cannot wait for each other in a
// circle. [account.fits] has the rule for a call that wants more of what it holds.
type resource int

const (
	unaryCalls resource = iota
	// healthChecks are counted apart, so that a busy server is not taken for a dead one.
	healthChecks
	streams

	headerBytes    // large headers, and the large request of a stream
	requestBytes   // other requests, as they were sent and decoded
	longLivedBytes // what simulations and reviews keep between slots
	replyBytes     // other results, until they have been written

	// These are held only during a slot, and by no flow.
	workBytes
	slots
	longSlots // those of the slots that are not short
	resources
)

var resourceNames = [resources]string{
	unaryCalls:     "calls under way (--max-inflight)",
	healthChecks:   "health checks under way",
	streams:        "open streams (--max-watchers)",
	headerBytes:    "memory for large headers (--call-memory)",
	requestBytes:   "memory for requests (--call-memory)",
	replyBytes:     "memory for replies (--call-memory)",
	longLivedBytes: "memory for simulations and reviews (--call-memory)",
	workBytes:      "memory for work (--call-memory)",
	slots:          "the cores",
	longSlots:      "the cores",
}

// amounts holds how much there is of each resource.
type amounts [resources]int

func (a *amounts) bytes() int {
	return a[headerBytes] + a[requestBytes] + a[longLivedBytes] + a[replyBytes] + a[workBytes]
}

// An account is what a set of calls uses. There are three levels:
//
//   - The server's has all calls. Those with a token form a class with no other limit.
//   - The public one is the class of calls without a token.
//   - A flow is the calls of a class that name one game, or that name none and have one token.
type account struct {
	used   amounts
	limit  *amounts // nil for a flow
	parent *account // nil for the server's
	calls  int      // only a flow counts them, to know when it is over
}

func newAccounts(config Config, cores int) (server, public *account) {
	server = &account{limit: &amounts{
		unaryCalls:     config.MaxCalls,
		healthChecks:   4096,
		streams:        config.MaxStreams,
		headerBytes:    config.Memory / 16,
		requestBytes:   config.Memory / 8,
		longLivedBytes: config.Memory / 8 * 3,
		replyBytes:     config.Memory / 4,
		workBytes:      config.Memory, // less what the other four hold
		slots:          cores,
		longSlots:      cores,
	}}
	public = &account{limit: &amounts{}, parent: server}
	for r, limit := range server.limit {
		public.limit[r] = limit - limit/2
	}
	return server, public
}

func (a *account) add(r resource, change int) {
	for ; a != nil; a = a.parent {
		a.used[r] += change
	}
}

// fits reports whether a call that holds own of a resource may have what it wants.
//
// Whatever is alone fits, however large, or it could never be served. A call may add to
// what it holds unless the others are over the limit. The last to have done so always can
// again, so it ends and frees its memory.
func (a *account) fits(r resource, want *amounts, own int) bool {
	switch {
	case a.used[r] == 0:
		return true
	case a.limit == nil:
		return own > 0 || a.isWithinFlowShare(r)
	case own > 0:
		return a.used[r]-own <= a.limit[r]
	case r == workBytes:
		return a.used.bytes()+want.bytes() <= a.limit[r]
	}
	// Large things leave a quarter of their size free, so that smaller ones still fit.
	return a.used[r]+want[r]+want[r]/4 <= a.limit[r]
}

// isWithinFlowShare compares a flow with what its class has free, so that no number of flows
// can take it all. Alone, a public flow gets a fifth. One with a token leaves only a few
// calls and replies, for other games to move when its own pile up.
func (a *account) isWithinFlowShare(r resource) bool {
	class := a.parent
	free := class.limit[r] - class.used[r]
	if class.parent != nil {
		return a.used[r]*4 < free
	}
	return a.used[r]/16 < free || (r != unaryCalls && r != replyBytes)
}

// A shortage is a resource that an account has too little of. The zero value is none.
type shortage struct {
	account  *account
	resource resource
}

// shortage returns what keeps the call from holding at least want, the narrowest account first.
func (call *Call) shortage(want *amounts) shortage {
	for r := range resources {
		for in := call.account; want[r] > call.held[r] && in != nil; in = in.parent {
			if !in.fits(r, want, call.held[r]) {
				return shortage{in, r}
			}
		}
	}
	return shortage{}
}

// take makes the call hold an amount of a resource, or fails without waiting.
func (call *Call) take(r resource, amount int) error {
	var want amounts
	want[r] = amount
	if s := call.shortage(&want); s.account != nil {
		return call.refuse(s)
	}
	call.hold(r, amount)
	return nil
}

// refuse notes a shortage for the next sweep, and explains it to the caller.
func (call *Call) refuse(s shortage) error {
	call.noteShortage(s)
	who := "this game or caller has its share"
	switch s.account {
	case call.controller.server:
		who = "it is at its limit"
	case call.controller.public:
		who = "calls without a token have their share"
	}
	return fmt.Errorf("%w: %s of %s; try again shortly", ErrOverloaded, who, resourceNames[s.resource])
}

// hold sets how much of a resource the call is charged for, whether or not that fits.
func (call *Call) hold(r resource, amount int) {
	change := amount - call.held[r]
	if change == 0 {
		return
	}
	call.held[r] = amount
	call.account.add(r, change)
	if change < 0 && r >= headerBytes {
		call.controller.freed = true
	}
	if r == replyBytes {
		call.conn.replyBytes += change
	}
}
