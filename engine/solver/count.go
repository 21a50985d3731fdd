package solver

import (
	"cmp"
	"fmt"
	"slices"
)

// A counter counts the layouts that fit a position, and finds each cell's chance
// of a mine. Its memory is reused from one position to the next.
type counter struct {
	frontier
	layouts             weight
	interiorCells       int // undecided cells that touch no clue
	interiorProbability float64
	steps               int // what the count took from its budget

	sweep sweep
	parts []part
	joins []join
	arena arena
}

// A tally counts placements by their number of mines: ways[k] of them have
// fewest + k.
type tally struct {
	fewest int
	ways   []weight
}

// emptyTally is the tally of no cells at all.
var emptyTally = tally{ways: []weight{one}}

// A join is the tally of a run of parts, as a node of a balanced binary tree.
// Joining part by part would take memory quadratic in the frontier.
type join struct {
	tally
	left, right int // the halves, in counter.joins; unset for a single part
}

// An impossibleError says why no layout fits a position. Looking ahead meets
// many, so the message is built only when it is asked for.
type impossibleError struct {
	p    *position
	clue int // one of the clues that contradict each other; 0 if the mine total is at fault
}

func (e impossibleError) Unwrap() error { return ErrImpossible }

func (e impossibleError) Error() string {
	if e.clue == 0 {
		return fmt.Sprintf("%v: the mine total is too high or too low for the board", ErrImpossible)
	}
	at := e.p.locate(e.clue)
	return fmt.Sprintf("%v: the numbers at and near row %d, column %d cannot be met", ErrImpossible, at.Row, at.Col)
}

// count deduces what it can in p, and counts the rest. The steps that it spends
// decide which hard board a seed gives, so they must never change.
func (c *counter) count(p *position, b *budget) error {
	stepsBefore := b.left
	if broken, ok := p.deduce(); !ok {
		return impossibleError{p: p, clue: broken}
	}
	c.build(p)
	c.interiorCells = p.undecided - c.cells
	if !b.spend(len(p.cells)/16 + 16*c.cells + p.mines) {
		return b.err
	}
	if err := c.sweepParts(p, b); err != nil {
		return err
	}

	c.joins = slices.Grow(c.joins[:0], 2*len(c.parts))
	c.arena.reset(16 * len(c.parts))
	root := c.join(c.parts, b)
	if b.err != nil {
		return b.err
	}
	outside := c.countInterior(c.joins[root].tally, p.mines)
	if c.layouts.isZero() {
		return impossibleError{p: p}
	}
	c.distribute(c.parts, root, outside, b)
	c.steps = stepsBefore - b.left
	return b.err
}

// probability returns the chance of a mine in the undecided cell i.
func (c *counter) probability(i int) float64 {
	if g := c.groupOf(i); g != nil {
		return g.probability
	}
	return c.interiorProbability
}

// markCertain records in p the safe cells and the mines that c has proved by
// counting. c stays true of the cells that are still undecided.
func markCertain(p *position, c *counter) {
	for k := range c.groups {
		g := &c.groups[k]
		for _, i := range g.cells.all() {
			p.markIfCertain(int(i), g.probability)
		}
	}
	if c.interiorIsCertain() {
		markInOrder(p, c)
	}
}

// markInOrder is markCertain in reading order, which takes a pass over the board.
func markInOrder(p *position, c *counter) {
	for i := range p.all() {
		if p.cells[i].fact == undecided {
			p.markIfCertain(i, c.probability(i))
		}
	}
}

func (c *counter) interiorIsCertain() bool {
	return c.interiorCells > 0 && (c.interiorProbability == 0 || c.interiorProbability == 1)
}

// sweepParts splits the frontier into parts and tallies each.
func (c *counter) sweepParts(p *position, b *budget) error {
	c.sweep.reset(&c.frontier, b)
	c.parts = c.parts[:0]
	for g := range c.groups {
		if c.groups[g].swept {
			continue
		}
		part := c.sweep.forward(int32(g))
		if len(part.tally.ways) == 0 {
			return cmp.Or[error](b.err, impossibleError{p: p, clue: c.clues[c.groups[g].clues.items[0]].cell})
		}
		c.parts = append(c.parts, part)
	}
	return nil
}

// join tallies parts together, and returns the index of the result in c.joins.
func (c *counter) join(parts []part, b *budget) int {
	var j join
	switch len(parts) {
	case 0:
		j.tally = emptyTally
	case 1:
		j.tally = parts[0].tally
	default:
		j.left = c.join(parts[:len(parts)/2], b)
		j.right = c.join(parts[len(parts)/2:], b)
		j.tally = c.convolve(c.joins[j.left].tally, c.joins[j.right].tally, b)
	}
	c.joins = append(c.joins, j)
	return len(c.joins) - 1
}

// convolve tallies the pairs of one placement from x and one from y.
func (c *counter) convolve(x, y tally, b *budget) tally {
	both := tally{fewest: x.fewest + y.fewest, ways: c.arena.alloc(len(x.ways) + len(y.ways) - 1)}
	for k, ways := range x.ways {
		if !b.spend(len(y.ways)) {
			break
		}
		addScaled(both.ways[k:], y.ways, ways)
	}
	return both
}

// countInterior returns, for each entry of the frontier's tally, the ways to put
// the remaining mines in the interior. It sets c.layouts and the interior's odds.
func (c *counter) countInterior(t tally, mines int) []weight {
	n := c.interiorCells
	fills := c.arena.alloc(len(t.ways))
	var ways weight
	var o odds
	for k := range fills {
		left := mines - t.fewest - k
		if left < 0 || left > n {
			continue
		}
		if ways.isZero() {
			ways = binomial(n, left)
		} else {
			ways = ways.scaled(left+1, n-left)
		}
		fills[k] = ways
		o.add(ways.times(t.ways[k]), left, n)
	}
	c.layouts, c.interiorProbability = dot(t.ways, fills), o.probability()
	return fills
}

// distribute hands down the tree, to each part, the ways to complete the board
// outside it, and so sets the probability of every group.
func (c *counter) distribute(parts []part, at int, outside []weight, b *budget) {
	switch {
	case len(parts) == 1:
		c.sweep.backward(parts[0], outside)
	case len(parts) > 1 && b.err == nil:
		j, half := c.joins[at], len(parts)/2
		outsideLeft := c.marginalize(outside, c.joins[j.right].ways, b)
		outsideRight := c.marginalize(outside, c.joins[j.left].ways, b)
		c.distribute(parts[:half], j.left, outsideLeft, b)
		c.distribute(parts[half:], j.right, outsideRight, b)
	}
}

// marginalize turns the ways to complete the board outside two halves into the
// ways to complete it outside one, given the tally of the other.
func (c *counter) marginalize(outside, other []weight, b *budget) []weight {
	ways := c.arena.alloc(len(outside) - len(other) + 1)
	for k := range ways {
		if !b.spend(len(other)) {
			break
		}
		ways[k] = dot(other, outside[k:])
	}
	return ways
}
