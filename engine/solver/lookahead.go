package solver

import (
	"math"
	"slices"
)

const (
	// minCounts is how many counts of a position the budget must pay for, or no
	// look-ahead is tried. That also keeps a tangled count from being held twice.
	minCounts = 10

	// maxDepth is the most cells that one line of play opens.
	maxDepth = 8

	// laterGuesses is how many guesses are tried where a line of play is stuck.
	// Only one would be played, so each is followed as if it were less likely.
	laterGuesses     = 2
	laterGuessWeight = 0.5

	// unlikely is the share of a cell's numbers that a search may leave untried.
	unlikely = 0.005

	// Of two lines that are otherwise alike, the one that reaches more cells of the
	// interior and leaves fewer in doubt wins more often.
	perCellReached, perCellInDoubt = 0.002, 0.0023
)

// lookAheadSteps returns the budget of a look-ahead. It grows with the board, as
// the cost of a count does.
func lookAheadSteps(g *grid) int {
	const perCell, least, most = 20_000, 9_000_000, 25_000_000
	return min(max(perCell*g.rows*g.cols, least), most)
}

// lookAhead narrows down guesses, given best first, to the cell to open. If the
// budget fails, it returns the best so far.
func lookAhead(root *scenario, guesses []guess, rounds []round, b *budget) int {
	if living := root.withoutDead(guesses, rounds[0].guesses); len(living) > 0 {
		guesses = living
	}
	decided := 1 - float64(root.p.undecided)/float64(root.p.rows*root.p.cols)
	for _, r := range rounds {
		guesses = r.shortlist(guesses)
		if len(guesses) == 1 || decided < r.minDecided || b.err != nil {
			break
		}
		s := search{root: root, budget: b, minStake: r.minStake}
		s.rate(guesses)
		guesses = slices.CompactFunc(guesses, areAlike)
	}
	return guesses[0].cell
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
	// minDecided is the share of the board that must be decided, or the round is
	// left out. Depth costs most and gains least on a board that is barely touched.
	minDecided float64
}

// shortlist returns the guesses that a round rates, given them best first.
func (r round) shortlist(guesses []guess) []guess {
	n := 1
	for n < min(len(guesses), r.guesses) && guesses[n].rating >= guesses[0].rating-r.margin {
		n++
	}
	return guesses[:n]
}

// A search rates guesses by expectimax: it averages over the numbers that a cell
// can show, and takes the best move after each. A value is the chance of getting
// back to safe play, adjusted a little for the progress made since the root. So it
// is near 1 where many cells are safe.
type search struct {
	root     *scenario
	budget   *budget
	minStake float64
}

// rate replaces the ratings of guesses, and sorts them. If the budget fails, those
// that it has rated come first.
func (s *search) rate(guesses []guess) {
	for k := range guesses {
		g := &guesses[k]
		value := s.valueOfOpening(s.root, g.cell, line{chance: 1}, 0)
		if s.budget.err != nil {
			guesses = guesses[:k]
			break
		}
		g.rating = value * g.credit
	}
	sortByRating(guesses)
}

// A line is the play that has led from the root to a scenario.
type line struct {
	depth   int
	chance  float64
	reached int     // cells that it has taken out of the interior
	doubt   float64 // how much it has added to the doubt on the frontier
}

// valueOfOpening returns the value of opening the hidden cell i, with its risk.
// It gives up, and returns 0, once it would not exceed toBeat even if all the numbers
// left were worth 1, which few are.
func (s *search) valueOfOpening(from *scenario, i int, l line, toBeat float64) float64 {
	fewest := from.p.where(i, mined).count()
	most := fewest + from.p.where(i, undecided).count()
	safety, doubt := from.safety(i), from.doubt()
	reached := l.reached + from.reach(i)
	sum, seen := 0.0, 0.0
	for number := fewest; number <= most && seen < safety*(1-unlikely); number++ {
		if sum+safety-seen <= toBeat || s.budget.err != nil {
			return 0
		}
		next := from.fork()
		next.open(i, number)
		chance := from.chanceOf(next, s.budget)
		if chance == 0 {
			continue
		}
		longer := line{depth: l.depth + 1, chance: l.chance * chance, reached: reached, doubt: l.doubt + next.doubt() - doubt}
		sum += float64(chance * s.value(next, longer))
		seen += chance
	}
	if seen == 0 {
		return 0
	}
	return float64(sum / seen * safety)
}

// value returns the value of a scenario with the best move made in it.
func (s *search) value(at *scenario, l line) float64 {
	loss, safeCell := at.estimate()
	estimated := 1 - loss + float64(perCellReached*float64(l.reached)) - float64(perCellInDoubt*l.doubt)
	if l.chance*loss < s.minStake || l.depth == maxDepth {
		return estimated
	}
	if safeCell != 0 {
		return s.valueOfOpening(at, safeCell, l, 0)
	}

	s.budget.spend(stepsPerCandidate * at.p.undecided)
	candidates := at.candidates(2 * laterGuesses) // some may be dead
	guesses := at.withoutDead(candidates, laterGuesses)
	if len(guesses) == 0 {
		return estimated
	}
	l.chance *= laterGuessWeight
	best := 0.0
	for _, g := range guesses {
		best = max(best, s.valueOfOpening(at, g.cell, l, best))
	}
	return best
}
