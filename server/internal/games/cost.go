package games

import (
	"context"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// A Scheduler decides when the costly work of the call in ctx may run.
type Scheduler interface {
	// Do runs work once there is memory and a core for it, and cheap work at once.
	Do(ctx context.Context, cost Cost, work func() error) error
	// Solve runs steps that use the solver, in order. It may interrupt one through its
	// context, and then runs it again.
	Solve(ctx context.Context, count int, step func(ctx context.Context) error) error
}

// Cost is the memory that some work takes.
type Cost struct {
	// Temporary is needed only while the work runs.
	Temporary int
	// Kept stays with the call.
	Kept int
}

// smallBytes is the most that a call renders or holds without asking the scheduler.
const smallBytes = 16 << 10

// renderCost is the cost of a reply with the whole board, at any version. The call
// keeps the text, and then its encoded copy as well.
func renderCost(spec engine.Spec) Cost {
	return Cost{Temporary: gamelog.ReplayBytes(spec), Kept: 2 * gamelog.TextBytes(spec.Rows, spec.Cols)}
}

// loadCost is the cost of bringing a board into memory. The call keeps memory for the
// game, which the cache cannot evict while the call uses it, and for a reply about it.
func loadCost(spec engine.Spec) Cost {
	cost := renderCost(spec)
	cost.Kept += gamelog.BoardBytes(spec)
	return cost
}
