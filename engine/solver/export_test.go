package solver

import "context"

// Odds is Analyze without the suggestion, which is most of the work when no cell
// is safe.
func Odds(ctx context.Context, board []string, mines int) (Analysis, error) {
	return AnalyzeWith(ctx, board, mines, Options{SkipSuggestion: true})
}
