package solver

import (
	"math/rand/v2"
	"slices"
)

// A sampler draws one of the layouts that a counter has counted, each with the same
// chance. It retraces the count from its end, and takes each choice with a chance in
// proportion to the layouts behind it. That is less work than the count, and cannot fail.
type sampler struct {
	*counter
	rng   *rand.Rand
	mined []bool
}

// sample returns a random layout that fits p, which c has just counted.
func (c *counter) sample(p *position, rng *rand.Rand) []string {
	s := sampler{counter: c, rng: rng, mined: make([]bool, len(p.cells))}
	interior := make([]int32, 0, c.interiorCells)
	for i := range p.all() {
		s.mined[i] = p.cells[i].fact == mined
		if p.cells[i].fact == undecided && c.groupOf(i) == nil {
			interior = append(interior, int32(i))
		}
	}

	root := len(c.joins) - 1
	all := c.joins[root].tally
	choice, onFrontier := reservoir{rng: rng}, 0
	for k, outside := range c.countInterior(all, p.mines) {
		if choice.offer(all.ways[k].times(outside)) {
			onFrontier = all.fewest + k
		}
	}
	s.fillParts(c.parts, root, onFrontier)
	s.fillCells(interior, p.mines-onFrontier)
	return p.layout(s.mined)
}

// fillParts shares mines between the two halves of parts, whose join has index at.
func (s *sampler) fillParts(parts []part, at, mines int) {
	switch len(parts) {
	case 0:
		return
	case 1:
		s.fillPart(parts[0], mines)
		return
	}
	j, half := s.joins[at], len(parts)/2
	left, right := s.joins[j.left].tally, s.joins[j.right].tally
	choice, inLeft := reservoir{rng: s.rng}, 0
	for k, ways := range left.ways {
		if choice.offer(ways.times(right.with(mines - left.fewest - k))) {
			inLeft = left.fewest + k
		}
	}
	s.fillParts(parts[:half], j.left, inLeft)
	s.fillParts(parts[half:], j.right, mines-inLeft)
}

// fillPart walks a part's graph from its last node back to its first, along a path
// that places exactly the given mines.
func (s *sampler) fillPart(p part, mines int) {
	layers := s.sweep.layers[p.layers.start:p.layers.end]
	at := s.sweep.edges[layers[len(layers)-1].edges.start].to
	for _, l := range slices.Backward(layers) {
		cells := s.groups[l.group].cells
		choice, taken := reservoir{rng: s.rng}, edge{}
		for _, e := range s.sweep.edges[l.edges.start:l.edges.end] {
			if e.to != at {
				continue
			}
			from := s.sweep.nodes[e.from]
			before := tally{fewest: int(from.fewest), ways: from.counts(l.from)}
			if choice.offer(before.with(mines - int(e.mines)).times(groupWays[cells.len][e.mines])) {
				taken = e
			}
		}
		s.fillCells(cells.all(), int(taken.mines))
		at, mines = taken.from, mines-int(taken.mines)
	}
}

// fillCells puts mines on that many of cells, and overwrites the list.
func (s *sampler) fillCells(cells []int32, mines int) {
	for placed := range mines {
		k := placed + s.rng.IntN(len(cells)-placed)
		s.mined[cells[k]] = true
		cells[k] = cells[placed]
	}
}

// with returns how many of the placements have the given number of mines.
func (t tally) with(mines int) weight {
	if k := mines - t.fewest; 0 <= k && k < len(t.ways) {
		return t.ways[k]
	}
	return weight{}
}

// A reservoir chooses among options that are offered one at a time, each with a
// chance in proportion to its weight.
type reservoir struct {
	rng   *rand.Rand
	total weight
}

// offer reports whether an option replaces the one chosen so far.
func (r *reservoir) offer(w weight) bool {
	r.total = r.total.plus(w)
	return !w.isZero() && r.rng.Float64() < w.over(r.total)
}
