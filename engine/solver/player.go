package solver

// A player clears a layout by logic, and notes the hardest kind that it needed.
// It turns to harder logic only when the easier is stuck. Whatever follows from
// what is open still follows once more is, so the order of play does not matter.
type player struct {
	numbers []int8    // the mines around each cell of the layout
	known   *position // learns only the numbers that it opens
	counter counter
	needed  Difficulty
}

func newPlayer(g grid, mines int) player {
	return player{numbers: make([]int8, g.size()), known: newPosition(g, mines), needed: Easy}
}

// play opens every cell that the single rule proves safe and, unless limit is
// Easy, the pair rule. It reports whether that wins. The numbers come from a
// layout, so deduction cannot find them broken.
func (pl *player) play(limit Difficulty) (won bool) {
	p := pl.known
	for {
		for len(p.safe) > 0 {
			i := pop(&p.safe)
			p.show(i, int(pl.numbers[i]))
			p.deduceSingles()
		}
		if p.isSettled() {
			return true
		}
		if limit == Easy {
			p.deduceSingles()
		} else {
			pl.needed = max(pl.needed, Medium)
			p.deduce()
		}
		if len(p.safe) == 0 {
			return p.isSettled()
		}
	}
}

// findSafeByCounting reports whether all the numbers and the mine total
// together prove a cell safe. If so, it marks every cell that they decide. A count
// that fails proves nothing.
func (pl *player) findSafeByCounting(b *budget) bool {
	p, c := pl.known, &pl.counter
	if c.count(p, b) != nil || c.lowestProbability() > 0 || !b.spend(len(p.cells)) {
		return false
	}
	pl.needed = Hard
	markInOrder(p, c)
	return true
}

// isSettled reports whether the undecided cells are all safe or all mines.
func (p *position) isSettled() bool { return p.mines == 0 || p.mines == p.undecided }

// lowestProbability returns the lowest chance of a mine in an undecided cell,
// or 1 if there is none.
func (c *counter) lowestProbability() float64 {
	lowest := 1.0
	if c.interiorCells > 0 {
		lowest = c.interiorProbability
	}
	for g := range c.groups {
		lowest = min(lowest, c.groups[g].probability)
	}
	return lowest
}
