package solver

import "slices"

// A scenario is a counted position: the real one, or one that might follow it.
type scenario struct {
	p *position
	c *counter

	next *scenario // lends its memory to each scenario that follows this one
}

// fork returns a copy of s to change and count. It lasts until the next fork of s.
func (s *scenario) fork() *scenario {
	if s.next == nil {
		s.next = &scenario{p: new(position), c: new(counter)}
	}
	s.next.p.copyFrom(s.p)
	return s.next
}

// chanceOf counts a fork of s, and returns the share of the layouts of s that
// fit it. That is 0 if none does, or if the budget fails.
func (s *scenario) chanceOf(fork *scenario, b *budget) float64 {
	if fork.c.count(fork.p, b) != nil {
		return 0
	}
	markCertain(fork.p, fork.c)
	return fork.c.layouts.over(s.c.layouts)
}

// open supposes that the hidden cell i is safe and shows a number.
func (s *scenario) open(i, number int) {
	if s.p.cells[i].fact == undecided {
		s.p.markSafe(i)
	}
	k := slices.Index(s.p.safe, i)
	s.p.safe = slices.Delete(s.p.safe, k, k+1)
	s.p.show(i, number)
}

// safety returns the chance that the hidden cell i holds no mine.
func (s *scenario) safety(i int) float64 {
	switch s.p.cells[i].fact {
	case undecided:
		return 1 - s.c.probability(i)
	case mined:
		return 0
	default:
		return 1
	}
}

// undecidedAround counts the undecided neighbours of cell i.
func (s *scenario) undecidedAround(i int) (frontier, interior int) {
	for _, step := range &s.p.around {
		counts := oneIf(s.p.cells[i+step].fact == undecided)
		onFrontier := oneIf(s.c.slotOf[i+step] != 0)
		frontier += counts & onFrontier
		interior += counts &^ onFrontier
	}
	return frontier, interior
}

// isDead reports whether the hidden cell i can show only one number, so that
// opening it tells nothing. It finds the common case: clues that share no cell
// cover exactly the cell's undecided neighbours.
func (s *scenario) isDead(i int) bool {
	if _, interior := s.undecidedAround(i); interior > 0 {
		return false
	}
	const self = window(1) << (windowRadius*8 + windowRadius)
	uncovered := s.p.where(i, undecided).window(0, 0)
	for row := -margin; row <= margin; row++ {
		for col := -margin; col <= margin; col++ {
			covers := s.p.cells[i+row*s.p.stride+col].unknown.window(row, col) &^ self
			if covers&^uncovered == 0 {
				uncovered &^= covers
			}
		}
	}
	return uncovered == 0
}
