package solver

import (
	"math"
	"slices"
)

// minCounts is how many counts of a position the budget must pay for, or no
// look-ahead is tried. That also keeps a tangled count from being held twice.
const minCounts = 10

// lookAheadSteps returns the budget of a look-ahead. It grows with the board, as
// the cost of a count does.
func lookAheadSteps(g *grid) int {
	const perCell, least, most = 20_000, 9_000_000, 25_000_000
	return min(max(perCell*g.rows*g.cols, least), most)
}

// lookAhead narrows down guesses, given best first, to the cell to open. With an
// error, it returns the best so far.
func lookAhead(root *scenario, guesses []guess, rounds []round, b *budget) (int, error) {
	if living := root.withoutDead(guesses, rounds[0].guesses); len(living) > 0 {
		guesses = living
	}
	s := newSearch(root, b)
	for _, r := range rounds {
		guesses = r.shortlist(guesses)
		if len(guesses) == 1 {
			break
		}
		if err := s.rate(guesses, r.minStake); err != nil {
			return guesses[0].cell, err
		}
		guesses = slices.CompactFunc(guesses, areAlike)
	}
	return guesses[0].cell, nil
}

// areAlike reports whether two rated guesses tie. Those are nearly always mirror
// images, such as two untouched corners, so one can stand for both.
func areAlike(x, y guess) bool {
	return math.Abs(x.rating-y.rating) < rounding
}

// A round is one pass of the look-ahead, over the best guesses of the last.
type round struct {
	// guesses is the most that are rated, and margin how far below the best
	// rating they may be.
	guesses int
	margin  float64
	// minStake sets the depth. A line of play is followed while its chance times
	// its estimated loss is at least this.
	minStake float64
}

// shortlist returns the guesses that a round rates, given them best first.
func (r round) shortlist(guesses []guess) []guess {
	n := 1
	for n < min(len(guesses), r.guesses) && guesses[n].rating >= guesses[0].rating-r.margin {
		n++
	}
	return guesses[:n]
}
