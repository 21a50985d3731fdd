package api

import (
	"context"
	"errors"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// The solver's memory follows how tangled a position is, not its size, and it grows with
// the time spent. Nearly all positions take far less than shortTurn.
const (
	shortTurn = 20 * time.Millisecond
	// shortTurnBytes is more than the solver allocates in that time.
	shortTurnBytes = 16 << 20
	// solverBytes is about the most that it holds before its budget runs out.
	solverBytes = 96 << 20
)

// solveInTurns calls step for each index below count, in order. cost leaves out the
// solver's own memory.
//
// Steps share short turns with little memory, so that many calls can run at once. A step
// that the end of a turn interrupts must have changed nothing, and is run again. If it had
// that turn to itself, it gets one with no limit on time, and the solver's full memory.
func solveInTurns(ctx context.Context, cost admission.Cost, count int, step func(ctx context.Context, index int) error) error {
	short := admission.Cost{Temporary: cost.Temporary + shortTurnBytes, Kept: cost.Kept}
	long := admission.Cost{Temporary: cost.Temporary + solverBytes, Kept: cost.Kept}
	next := 0
	takeSteps := func() error {
		ctx, cancel := context.WithTimeout(ctx, shortTurn)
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
