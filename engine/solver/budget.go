package solver

import "context"

// stepsPerPoll is the work between two looks at the context: about a
// millisecond.
const stepsPerPoll = 1 << 16

// A budget limits the work of one call. A step is about one pass through an
// inner loop, a few nanoseconds.
//
// Once it has failed, every spend fails, so the work soon ends without passing an
// error up. What that work returns is void: check err before using it.
type budget struct {
	ctx      context.Context
	left     int
	nextPoll int   // the value of left at which to look at ctx again
	err      error // matches ErrTooHard or the error of ctx
}

func newBudget(ctx context.Context, steps int) *budget {
	return &budget{ctx: ctx, left: steps, nextPoll: steps}
}

// spend takes steps from the budget, and reports whether work may go on. It fails
// once they have run out, or soon after the context has ended.
func (b *budget) spend(steps int) bool {
	if b.err != nil {
		return false
	}
	b.left -= steps
	return b.left > b.nextPoll || b.poll()
}

func (b *budget) poll() bool {
	b.err = b.ctx.Err()
	if b.err == nil && b.left < 0 {
		b.err = ErrTooHard
	}
	b.nextPoll = max(b.left-stepsPerPoll, 0)
	return b.err == nil
}
