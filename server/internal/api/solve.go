package api

import (
	"context"
	"errors"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// The solver's memory follows how tangled a position is, not its size, and it grows with
// the time spent. Nearly all positions take far less than quickSolveTime.
const (
	quickSolveTime = 5 * time.Millisecond
	// quickSolveBytes is more than the solver allocates in that time.
	quickSolveBytes = 8 << 20
	// solveBytes is about the most that it holds before its budget runs out.
	solveBytes = 96 << 20
)

// solve runs an analysis in its turn, and leaves kept bytes with the call. It first gives
// work a short time and little memory, so that many can run at once. If that is not enough,
// it runs work again from the start.
func solve(ctx context.Context, kept int, work func(context.Context) error) error {
	err := admission.Do(ctx, admission.Cost{Temporary: quickSolveBytes, Kept: kept}, func() error {
		quick, cancel := context.WithTimeout(ctx, quickSolveTime)
		defer cancel()
		return work(quick)
	})
	if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return err
	}
	admission.Release(ctx)
	return admission.Do(ctx, admission.Cost{Temporary: solveBytes, Kept: kept}, func() error { return work(ctx) })
}

// solveEach calls work for each index below count, in order, and leaves kept bytes with
// the call. A turn takes as many as fit in quickSolveTime. Work that its end interrupts
// is run again in the next, or in a long turn of its own if it had the whole of that time.
func solveEach(ctx context.Context, kept, count int, work func(ctx context.Context, index int) error) error {
	next := 0
	quickTurn := func() error {
		quick, cancel := context.WithTimeout(ctx, quickSolveTime)
		defer cancel()
		for ; next < count && quick.Err() == nil; next++ {
			if err := work(quick, next); err != nil {
				return err
			}
		}
		return nil
	}
	for next < count {
		first := next
		err := admission.Do(ctx, admission.Cost{Temporary: quickSolveBytes, Kept: kept}, quickTurn)
		if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if next > first {
			continue
		}
		err = admission.Do(ctx, admission.Cost{Temporary: solveBytes, Kept: kept}, func() error { return work(ctx, next) })
		if err != nil {
			return err
		}
		next++
	}
	return nil
}
