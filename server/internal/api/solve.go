package api

import (
	"context"
	"errors"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// slotSizes tells how to reserve for work whose memory follows how tangled a position is,
// not its size, and grows with the time spent.
type slotSizes struct {
	// shortTime is far more than nearly all positions take.
	shortTime time.Duration
	// shortBytes is more than the work allocates in that time.
	shortBytes int
	// longBytes is about the most that it holds before its budget runs out.
	longBytes int
}

var solverSlots = slotSizes{shortTime: 20 * time.Millisecond, shortBytes: 16 << 20, longBytes: 96 << 20}

// run calls step for each index below count, in order. cost leaves out the memory that s reserves.
//
// Steps share short slots with little memory, so that many calls can run at once. A step
// that the end of a slot interrupts must have changed nothing, and is run again. If it had
// that slot to itself, it gets one with no limit on time, and the full memory.
func (s slotSizes) run(ctx context.Context, cost admission.Cost, count int, step func(ctx context.Context, index int) error) error {
	short, long := cost, cost
	short.Spare, long.Spare = s.shortBytes, s.longBytes
	next := 0
	takeSteps := func() error {
		ctx, cancel := context.WithTimeout(ctx, s.shortTime)
		defer cancel()
		for {
			if err := step(ctx, next); err != nil {
				return err
			}
			next++
			if next == count || ctx.Err() != nil {
				return nil
			}
		}
	}
	for next < count {
		first := next
		err := admission.Do(ctx, short, takeSteps)
		interrupted := errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
		if interrupted && next > first {
			continue
		}
		if interrupted {
			err = admission.Do(ctx, long, func() error { return step(ctx, next) })
			next++
		}
		if err != nil {
			return err
		}
	}
	return nil
}
