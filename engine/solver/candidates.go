package solver

import (
	"cmp"
	"slices"
)

const (
	// maxInteriorCandidates keeps the interior, whose cells are all equally safe,
	// from crowding out the frontier.
	maxInteriorCandidates = 18

	stepsPerCandidate = 4
)

// A guess is an undecided cell that might be opened next.
type guess struct {
	cell   int
	safety float64
	// credit is a factor of about 1 for what the look-ahead cannot see: chiefly the
	// part of the risk that would have been run later anyway.
	credit float64
	// rating orders guesses, best first. Each stage of a search replaces it.
	rating float64
}

func sortByRating(guesses []guess) {
	slices.SortStableFunc(guesses, func(x, y guess) int { return cmp.Compare(y.rating, x.rating) })
}

// candidates returns the cells of the frontier and the best n of the interior,
// best first by a rating that needs no count.
func (s *scenario) candidates(n int) []guess {
	guesses := make([]guess, 0, s.c.cells+n)
	interior := make([]guess, 0, n) // the best so far, in order
	for i := range s.p.all() {
		if s.p.cells[i].fact != undecided {
			continue
		}
		g := s.guess(i)
		if s.c.groupOf(i) != nil {
			guesses = append(guesses, g)
			continue
		}
		at := len(interior)
		for at > 0 && interior[at-1].rating < g.rating {
			at--
		}
		if at < n {
			interior = slices.Insert(interior[:min(len(interior), n-1)], at, g)
		}
	}
	guesses = append(guesses, interior...)
	sortByRating(guesses)
	return guesses
}

// guess rates the undecided cell i by its safety and its place. A number decides
// most where it brings in the fewest new cells: in a corner, or beside the
// frontier.
func (s *scenario) guess(i int) guess {
	const perFrontierCell, perInteriorCell = 0.002, 0.006
	frontier, interior := s.undecidedAround(i)
	penalty := float64(perFrontierCell*float64(frontier)) + float64(perInteriorCell*float64(interior))
	safety := 1 - s.c.probability(i)
	return guess{cell: i, safety: safety, credit: 1, rating: safety - penalty}
}

// withoutDead returns up to n of the guesses, in order and in place, leaving out
// dead cells. A dead cell is a risk that buys no number.
func (s *scenario) withoutDead(guesses []guess, n int) []guess {
	living := guesses[:0]
	for _, g := range guesses {
		if len(living) < n && !s.isDead(g.cell) {
			living = append(living, g)
		}
	}
	return living
}
