package api

import (
	"context"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/games"
)

// Scheduler implements [games.Scheduler] with the admission of the call in ctx.
type Scheduler struct{}

// Do implements [games.Scheduler].
func (Scheduler) Do(ctx context.Context, cost games.Cost, work func() error) error {
	return admission.Do(ctx, admission.Cost{Temporary: cost.Temporary, Kept: cost.Kept}, work)
}

// Solve implements [games.Scheduler].
func (Scheduler) Solve(ctx context.Context, count int, step func(context.Context) error) error {
	return solverSlots.run(ctx, admission.Cost{}, count, func(ctx context.Context, _ int) error { return step(ctx) })
}
