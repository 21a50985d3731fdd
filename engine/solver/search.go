package solver

import (
	"math"
	"slices"
)

const (
	// maxDepth is the most cells that one line of play opens.
	maxDepth = 6

	// laterGuesses is how many guesses are tried where a line of play is stuck.
	// Only one would be played, so each gets only a part of the effort.
	laterGuesses     = 3
	laterGuessEffort = 0.25

	// unlikely is the share of a cell's numbers that a search may leave untried.
	unlikely = 0.005

	// perCellInDoubt is what an even chance on the frontier costs. Of two lines
	// that are otherwise alike, the one that leaves less in doubt wins more often.
	perCellInDoubt = 0.002
)

// A search rates guesses by expectimax: it averages over the numbers that a cell
// can show, and takes the best move after each. A value is the chance of getting
// back to safe play, so it is near 1 where many cells are safe.
type search struct {
	root      *scenario
	rootDoubt float64
	budget    *budget
	// outcomes is a transposition table. Lines that open the same cells in another
	// order share an entry, as do the rounds of a look-ahead.
	outcomes map[shown]outcome
}

// shown is the set of cells that a line of play has opened, with their numbers.
type shown [maxDepth]int32

// with returns the set in which cell i also shows a number. s must not be full.
func (s shown) with(i, number int) shown {
	s[0] = int32(i<<4 | number) // free places hold 0, so they sort first
	slices.Sort(s[:])
	return s
}

func (s shown) isFull() bool { return s[0] != 0 }

// A line is the play that has led from the root to a scenario.
type line struct {
	shown shown
	// chance is the share of the root's layouts that fit the line.
	chance float64
	// effort sets the depth. The line is followed while its effort times its chance
	// times its estimated loss is at least 1.
	effort float64
}

// An outcome is what a search has found out about a line.
type outcome struct {
	chance, value float64
	// maxEffort is the most effort for which value stands.
	maxEffort float64
}

func newSearch(root *scenario, b *budget) *search {
	return &search{root: root, rootDoubt: root.doubt(), budget: b, outcomes: make(map[shown]outcome)}
}

// rate replaces the ratings of guesses, and sorts them. After an error, those
// that it has rated come first.
func (s *search) rate(guesses []guess, minStake float64) error {
	for k := range guesses {
		g := &guesses[k]
		value, err := s.valueOfOpening(s.root, g.cell, line{chance: 1, effort: 1 / minStake}, 0)
		if err != nil {
			sortByRating(guesses[:k])
			return err
		}
		g.rating = value * g.credit
	}
	sortByRating(guesses)
	return nil
}

// valueOfOpening returns the value of opening the hidden cell i, with its risk.
// It gives up, and returns 0, once the value is out of reach of toBeat.
func (s *search) valueOfOpening(from *scenario, i int, l line, toBeat float64) (float64, error) {
	fewest := from.p.where(i, mined).count()
	most := fewest + from.p.where(i, undecided).count()
	safety := from.safety(i)
	sum, seen := 0.0, 0.0
	for number := fewest; number <= most && seen < safety*(1-unlikely); number++ {
		if sum+safety-seen <= toBeat {
			return 0, nil
		}
		o, err := s.follow(from, i, number, l)
		if err != nil {
			return 0, err
		}
		chance := o.chance / l.chance
		sum += float64(chance * o.value)
		seen += chance
	}
	if seen == 0 {
		return 0, nil
	}
	return float64(sum / seen * safety), nil
}

// follow returns the outcome of l if cell i is opened next and shows a number.
func (s *search) follow(from *scenario, i, number int, l line) (outcome, error) {
	l.shown = l.shown.with(i, number)
	known, ok := s.outcomes[l.shown]
	if ok && l.effort <= known.maxEffort {
		return known, nil
	}

	next := from.fork()
	next.open(i, number)
	chance, err := from.chanceOf(next, s.budget)
	if err != nil {
		return outcome{}, err
	}
	l.chance *= chance
	o, err := s.outcomeOf(next, l)
	if err != nil {
		return outcome{}, err
	}
	s.outcomes[l.shown] = o
	return o, nil
}

// outcomeOf estimates the scenario that l has led to, or searches it if enough is
// at stake.
func (s *search) outcomeOf(at *scenario, l line) (outcome, error) {
	if l.chance == 0 {
		return outcome{maxEffort: math.Inf(1)}, nil
	}
	loss, safeCell := at.estimate()
	stake := l.chance * loss
	if l.effort*stake < 1 || l.shown.isFull() {
		value := 1 - loss - float64(perCellInDoubt*(at.doubt()-s.rootDoubt))
		return outcome{chance: l.chance, value: value, maxEffort: 1 / stake}, nil
	}

	o := outcome{chance: l.chance, maxEffort: l.effort}
	var err error
	if safeCell != 0 {
		o.value, err = s.valueOfOpening(at, safeCell, l, 0)
	} else {
		o.value, err = s.valueOfGuessing(at, l, loss)
	}
	return o, err
}

// valueOfGuessing returns the value of the best guess in a scenario with no living
// safe cell.
func (s *search) valueOfGuessing(at *scenario, l line, loss float64) (float64, error) {
	if err := s.budget.spend(stepsPerCandidate * at.p.undecided); err != nil {
		return 0, err
	}
	guesses := at.withoutDead(at.candidates(), laterGuesses)
	if len(guesses) == 0 {
		return 1 - loss, nil
	}
	l.effort *= laterGuessEffort
	best := 0.0
	for _, g := range guesses {
		value, err := s.valueOfOpening(at, g.cell, l, best)
		if err != nil {
			return 0, err
		}
		best = max(best, value)
	}
	return best, nil
}
