package admission

import (
	"container/list"
	"context"
	"slices"
	"time"
)

// SmallBytes is the most that cheap work costs.
const SmallBytes = 32 << 10

// Cost is the memory that some work takes.
type Cost struct {
	// Temporary is needed only while the work runs.
	Temporary int
	// Kept is left with the call, until that ends or calls [Release].
	Kept int
}

func (c Cost) total() int { return c.Temporary + c.Kept }

// Do runs work, and returns its error, that of ctx, or [ErrOverloaded].
// Cheap work runs at once, and so
// does any if ctx carries no call. Other work waits for a turn at the CPU and for room.
// A turn is never cut short, so split long work into several.
//
// A call that still keeps memory from an earlier turn does not wait for room again, and
// then keeps the larger amount.
//
// Do must not be called from work, or under a lock that any work takes.
func Do(ctx context.Context, cost Cost, work func() error) error {
	if cost.total() <= SmallBytes {
		return work()
	}
	call, ok := ctx.Value(callKey{}).(*Call)
	if !ok {
		return work()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	t := call.queueTurn(cost)
	defer t.end()
	if err := t.wait(ctx); err != nil {
		return err
	}
	t.begin()
	return work()
}

// Release gives back what [Do] left with the call in ctx. A stream calls it when it has
// sent what it made.
func Release(ctx context.Context) {
	call, ok := ctx.Value(callKey{}).(*Call)
	if !ok {
		return
	}
	call.mu.Lock()
	defer call.mu.Unlock()
	call.kept = 0
	call.charge()
}

// A scheduler gives the next turn to the waiting connection that has had the least CPU
// time. A connection that is new or was idle starts at the scheduler's own count, so it
// goes soon but has no credit to spend. This is start-time fair queueing.
type scheduler struct {
	waiting       []*Conn // those with a turn in a queue, oldest first
	running       int
	cpuTime       time.Duration // what a connection that always waited would have had
	lastRoomGiven time.Time
	cheapCalls    recentCalls
}

// A turn is one piece of costly work.
type turn struct {
	call *Call
	// cost leaves out what the call keeps already, and kept does not.
	cost   Cost
	kept   int
	queued time.Time
	start  chan struct{} // closed when the turn may begin
	began  time.Time

	// These tell where the turn waits. queue is nil once it may begin.
	queue   *list.List
	element *list.Element
}

func (call *Call) queueTurn(cost Cost) *turn {
	call.mu.Lock()
	defer call.mu.Unlock()
	conn, c := call.conn, call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()

	// Under a very small bound, work is charged less than it takes, or it could never run.
	most := c.config.Memory / 2
	kept := min(max(cost.Kept, call.kept), most)
	cost = Cost{Temporary: min(cost.Temporary, most-kept), Kept: kept - call.kept}
	t := &turn{call: call, cost: cost, kept: kept, queued: time.Now(), start: make(chan struct{}), queue: &conn.firstTurns}
	if call.kept > 0 {
		t.queue = &conn.laterTurns
	}
	if !conn.hasWaitingTurns() {
		conn.cpuTime = max(conn.cpuTime, c.turns.cpuTime)
		c.turns.waiting = append(c.turns.waiting, conn)
	}
	t.element = t.queue.PushBack(t)
	call.tookTurn = true
	c.startTurns()
	return t
}

// wait returns when the turn may begin, or when it is not worth waiting for.
func (t *turn) wait(ctx context.Context) error {
	checks := time.Tick(longPatience)
	for {
		select {
		case <-t.start:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-checks:
			if t.isBlockedByOwnCalls() {
				return errOverShare
			}
		}
	}
}

// isBlockedByOwnCalls reports whether the turn waits for memory that other calls on its
// connection keep and may never give back, as simulations do.
func (t *turn) isBlockedByOwnCalls() bool {
	conn, c := t.call.conn, t.call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	return t.queue == &conn.firstTurns && conn.firstTurn() == nil && conn.held.unsent == 0 && time.Since(conn.roomGiven) >= longPatience
}

func (conn *Conn) hasWaitingTurns() bool { return conn.firstTurns.Len()+conn.laterTurns.Len() > 0 }

func (t *turn) leaveQueue() {
	t.queue.Remove(t.element)
	t.queue = nil
	if conn := t.call.conn; !conn.hasWaitingTurns() {
		turns := &conn.controller.turns
		turns.waiting = slices.DeleteFunc(turns.waiting, func(other *Conn) bool { return other == conn })
	}
}

// begin moves the memory that startTurns set aside to the call's own account.
func (t *turn) begin() {
	call, c := t.call, t.call.conn.controller
	call.mu.Lock()
	defer call.mu.Unlock()
	c.mu.Lock()
	defer c.mu.Unlock()
	t.began = time.Now()
	c.held.temporary -= t.cost.Kept
	t.cost.Kept = 0
	call.kept = t.kept
	call.chargeLocked()
}

func (t *turn) end() {
	conn, c := t.call.conn, t.call.conn.controller
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.queue != nil {
		t.leaveQueue()
	} else {
		c.turns.running--
		c.held.temporary -= t.cost.total()
	}
	if !t.began.IsZero() {
		conn.progressed = time.Now()
		took := conn.progressed.Sub(t.began)
		conn.cpuTime += took
		// Without this, a stream of new connections would always be ahead of the others.
		c.turns.cpuTime += took / time.Duration(1+len(c.turns.waiting))
	}
	c.startTurns()
}

// startTurns starts all the turns that may begin.
func (c *Controller) startTurns() {
	for len(c.turns.waiting) > 0 && c.turns.running < c.cores {
		t := c.nextTurn((*Conn).oldestTurn)
		if t != nil && !c.fits(t) {
			// Other first turns wait behind it, or a large one would never fit. Later
			// turns go on, because they end in giving memory back.
			t = c.nextTurn((*Conn).laterTurn)
		}
		if t == nil || !c.fits(t) || c.turns.running >= c.coresFor(t.call.conn) {
			return
		}
		conn := t.call.conn
		if t.queue == &conn.firstTurns {
			conn.roomGiven = time.Now()
			c.turns.lastRoomGiven = conn.roomGiven
		}
		// A later turn may run without room. If all of it were charged, the overflow
		// would cost other callers their connections.
		t.cost.Temporary = min(t.cost.Temporary, max(0, c.workRoom()-t.cost.Kept))
		t.leaveQueue()
		c.turns.running++
		c.turns.cpuTime = max(c.turns.cpuTime, conn.cpuTime)
		c.held.temporary += t.cost.total()
		close(t.start)
	}
}

func (c *Controller) fits(t *turn) bool {
	if t.cost.total() <= c.workRoom()-c.held.temporary {
		return true
	}
	isLater := t.queue == &t.call.conn.laterTurns
	return isLater && (t.cost.total() == 0 || c.turns.running == 0)
}

// nextTurn returns the turn that is due among those that the connections offer. The
// one that has waited longest wins a tie.
func (c *Controller) nextTurn(offer func(*Conn) *turn) *turn {
	var next *turn
	for _, conn := range c.turns.waiting {
		if conn.closed || (next != nil && conn.cpuTime >= next.call.conn.cpuTime) {
			continue
		}
		if t := offer(conn); t != nil {
			next = t
		}
	}
	return next
}

// firstTurn offers none that would keep much while the connection is over its share.
func (conn *Conn) firstTurn() *turn {
	t := front(&conn.firstTurns)
	if t != nil && t.cost.Kept > SmallBytes && conn.overShare() {
		return nil
	}
	return t
}

func (conn *Conn) laterTurn() *turn { return front(&conn.laterTurns) }

func (conn *Conn) oldestTurn() *turn {
	first, later := conn.firstTurn(), conn.laterTurn()
	if first == nil || (later != nil && later.queued.Before(first.queued)) {
		return later
	}
	return first
}

func front(queue *list.List) *turn {
	if queue.Len() == 0 {
		return nil
	}
	return queue.Front().Value.(*turn)
}

// coresFor returns how many turns may run when one is conn's. While other connections
// make cheap calls, a quarter of the cores, and at least one of several, is left to them.
func (c *Controller) coresFor(conn *Conn) int {
	if time.Since(c.turns.cheapCalls.latestExcept(conn)) > time.Second {
		return c.cores
	}
	return max(1, c.cores*3/4)
}

// recentCalls remembers the times of the latest calls of the last two connections.
type recentCalls struct {
	conn           *Conn
	latest, others time.Time
}

func (r *recentCalls) record(conn *Conn, now time.Time) {
	if conn != r.conn {
		r.conn, r.others = conn, r.latest
	}
	r.latest = now
}

func (r *recentCalls) latestExcept(conn *Conn) time.Time {
	if conn == r.conn {
		return r.others
	}
	return r.latest
}
