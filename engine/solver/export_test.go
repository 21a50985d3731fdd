package solver

import "context"

// Odds is Analyze without the suggestion, which is most of the work when no cell
// is safe.
func Odds(ctx context.Context, board []string, mines int) (Analysis, error) {
	p, c, err := parseAndCount(ctx, board, mines)
	if err != nil {
		return Analysis{}, err
	}
	return report(p, c, mines), nil
}
