package admission

import (
	"context"
	"runtime"
	"time"
)

// SmallBytes is the most that cheap work costs.
const SmallBytes = 32 << 10

const (
	// shortWork is the CPU time, had and expected, under which a call's work is short.
	shortWork = time.Millisecond
	// longSlot is the time after which work that began as short is known not to be.
	longSlot = 10 * time.Millisecond
)

// Cores returns how many cores the process may use, which is how many slots there are.
func Cores() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }

// Cost is the memory that some work takes. Temporary and Kept also tell how long it will
// run, at about a nanosecond a byte.
type Cost struct {
	// Temporary is needed only while the work runs.
	Temporary int
	// Kept is left with the call, until that ends or calls [Release].
	Kept int
	// Spare is temporary too, but most such work needs next to none of it.
	Spare int
}

// Do runs work, and returns its error, that of ctx, or [ErrOverloaded]. Cheap work runs at
// once, and so does any if ctx carries no call. Other work waits for a slot at the CPU and
// for its memory. A slot is never cut short, so split long work into several.
//
// A call may use several slots at once. It keeps the largest Kept of them all.
//
// Do must not be called from work, or under a lock that any work takes. Under a lock that
// other calls wait for, it must keep nothing.
func Do(ctx context.Context, cost Cost, work func() error) error {
	call, ok := ctx.Value(callKey{}).(*Call)
	if !ok || cost.Temporary+cost.Kept+cost.Spare <= SmallBytes {
		return work()
	}
	w := &waiter{want: amounts{workBytes: cost.Temporary + cost.Spare, slots: 1}, size: cost.Temporary + cost.Kept}
	if cost.Kept > SmallBytes {
		w.want[call.keptIn] = cost.Kept
	}
	call.deadline.Store(0) // if the work is to decode a request, that has arrived
	call.usedSlots.Store(true)
	if err := call.acquire(ctx, w); err != nil {
		return err
	}
	defer call.endSlot(w, time.Now())
	return work()
}

func (call *Call) endSlot(w *waiter, began time.Time) {
	took := time.Since(began)
	c := call.controller
	c.mu.Lock()
	defer c.unlock()
	call.cpuTime += took
	call.isLong = call.isLong || w.need >= shortWork || took > longSlot
	for r := workBytes; r < resources; r++ {
		call.class.add(r, -w.want[r])
	}
	c.freed = true
}

// Release gives back what [Do] left with the call in ctx. A stream calls it when it has
// sent what it made, and its next work is then ordered as a new call's is.
func Release(ctx context.Context) {
	call, ok := ctx.Value(callKey{}).(*Call)
	if !ok || !call.usedSlots.Swap(false) {
		return
	}
	call.controller.mu.Lock()
	defer call.controller.unlock()
	call.kept, call.cpuTime = 0, 0
	call.settle()
}

// yield lets other goroutines run, for work that takes no slot. Only a few of a kind yield at
// once, so that the rest wait here and not in the run queue in front of moves.
func (c *Controller) yield(kind connState) {
	c.yielding[kind] <- struct{}{}
	runtime.Gosched()
	<-c.yielding[kind]
}
