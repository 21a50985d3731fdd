package solver

import (
	"context"
	"flag"
)

// Games sizes the benchmarks that play whole games.
var Games = flag.Int("games", 2000, "games to play for each figure of a benchmark")

// Odds is Analyze without the suggestion, which is most of the work when no cell
// is safe.
func Odds(ctx context.Context, board []string, mines int) (Analysis, error) {
	return AnalyzeWith(ctx, board, mines, Options{SkipSuggestion: true})
}

// SetBudget replaces what is left of the tracker's budget.
func (t *Tracker) SetBudget(steps int) { t.stepsLeft = steps }
