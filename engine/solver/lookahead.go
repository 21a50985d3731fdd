package solver

import (
	"cmp"
	"errors"
	"slices"
)

const (
	// lookAheadSteps is the budget. When it runs out, the best guess so far stands.
	lookAheadSteps = 40_000_000

	maxCandidates         = 24
	maxInteriorCandidates = 8

	// progressBonus is what a next move that is proved safe is worth, beyond
	// one that is all but safe.
	progressBonus = 0.02

	// negligible is a share of a chance that is put down to rounding.
	negligible = 1e-9
)

// A guess is an undecided cell and its chance of being safe.
type guess struct {
	cell   int
	safety float64
}

// A rater tries out guesses.
type rater struct {
	now     *position
	counter *counter
	budget  *budget

	// The position after a guess has shown some number, and its counter.
	next        position
	nextCounter counter
}

// lookAhead returns the guess that is likeliest to survive both itself and the
// move after it. The idea is from Tu and others, "Exploring Efficient Strategies
// for Minesweeper", 2017.
func lookAhead(p *position, c *counter, b *budget) (int, error) {
	s := rater{now: p, counter: c, budget: b}
	candidates := s.candidates()
	best, bestScore := candidates[0].cell, 0.0
	for _, g := range candidates {
		switch score, err := s.score(g, bestScore); {
		case errors.Is(err, ErrTooHard):
			return best, nil
		case err != nil:
			return 0, err
		case score > bestScore:
			best, bestScore = g.cell, score
		}
	}
	return best, nil
}

// candidates returns the guesses worth a closer look, safest first.
func (s *rater) candidates() []guess {
	guesses := make([]guess, 0, s.counter.cells+maxInteriorCandidates)
	type rankedCell struct{ cell, rank int }
	interior := make([]rankedCell, 0, maxInteriorCandidates+1) // the best so far, in order
	for i := range s.now.all() {
		if s.now.cells[i].fact != undecided {
			continue
		}
		if g := s.counter.groupOf(i); g != nil {
			guesses = append(guesses, guess{i, 1 - g.probability})
			continue
		}
		rank, at := s.rank(i), len(interior)
		for at > 0 && interior[at-1].rank > rank {
			at--
		}
		if at < maxInteriorCandidates {
			interior = slices.Insert(interior[:min(len(interior), maxInteriorCandidates-1)], at, rankedCell{i, rank})
		}
	}
	for _, r := range interior {
		guesses = append(guesses, guess{r.cell, 1 - s.counter.interiorProbability})
	}
	slices.SortStableFunc(guesses, func(x, y guess) int { return cmp.Compare(y.safety, x.safety) })
	return guesses[:min(len(guesses), maxCandidates)]
}

// rank orders the cells of the interior, which are all equally safe; lower is
// better. A number decides most where it brings in the fewest new cells: in a
// corner, or beside the frontier.
func (s *rater) rank(i int) int {
	const frontierCell, interiorCell = 1, 9
	rank := 0
	for n := range s.now.neighbours(i, s.now.where(i, undecided)) {
		if s.counter.groupOf(n) != nil {
			rank += frontierCell
		} else {
			rank += interiorCell
		}
	}
	return rank
}

// score sums, over the numbers that a guess can show, the chance of the number
// times the outlook after it. It is 0 if the guess cannot beat toBeat, or if it
// can show only one number, since that is risk for no news.
func (s *rater) score(g guess, toBeat float64) (float64, error) {
	fewest := s.now.where(g.cell, mined).count()
	most := fewest + s.now.where(g.cell, undecided).count()
	score, unseen := 0.0, g.safety
	for number := fewest; number <= most && unseen > negligible; number++ {
		if score+float64(unseen*(1+progressBonus)) <= toBeat {
			return 0, nil
		}
		chance, err := s.suppose(g.cell, number)
		if err != nil || chance > g.safety*(1-negligible) {
			return 0, err
		}
		if chance > 0 {
			score += float64(chance * s.outlook())
			unseen -= chance
		}
	}
	return score, nil
}

// suppose makes s.next the position in which cell i shows a number, and returns
// the chance of that.
func (s *rater) suppose(i, number int) (float64, error) {
	s.next.copyFrom(s.now)
	s.next.decide(i, safe, 0)
	s.next.show(i, number)
	switch err := s.nextCounter.count(&s.next, s.budget); {
	case errors.Is(err, ErrImpossible):
		return 0, nil
	case err != nil:
		return 0, err
	}
	return s.nextCounter.layouts.over(s.counter.layouts), nil
}

// outlook rates s.next by the safety of its safest move.
func (s *rater) outlook() float64 {
	c := &s.nextCounter
	risk := 1.0
	if c.interiorCells > 0 {
		risk = c.interiorProbability
	}
	for g := range c.groups {
		risk = min(risk, c.groups[g].probability)
	}
	if won := risk == 1; won || risk == 0 || len(s.next.safe) > 0 {
		return 1 + progressBonus
	}
	return 1 - risk
}
