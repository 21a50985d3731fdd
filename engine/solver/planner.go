package solver

import (
	"math"
	"math/bits"
	"slices"
)

// A planner chooses the order in which a sweep takes the groups of one part of
// the frontier. A clue is pending from its first group to its last. The sweep's
// states multiply with the pending clues, so the planner keeps those few.
type planner struct {
	*frontier
	pending []int32 // oldest first
	inUse   uint64  // the fields of the pending clues, a bit each
	queue   []int32
}

// A state is how many mines each pending clue still needs, in one field each.
// The ways to fill the groups so far that lead to one state have the same ways
// to go on, which is what lets a sweep count them without listing them.
type state [2]uint64

// A field is a place in a state. Three bits suffice, since deduction settles
// any clue that needs eight mines.
type field struct{ word, shift uint8 }

const (
	fieldBits     = 3
	fieldsPerWord = 64 / fieldBits
	maxPending    = len(state{}) * fieldsPerWord
)

func (s *state) get(f field) int    { return int(s[f.word&1] >> (f.shift & 63) & (1<<fieldBits - 1)) }
func (s *state) add(f field, n int) { s[f.word&1] += uint64(n) << (f.shift & 63) }

// start returns a group at one end of the part that holds group g: the last
// that a breadth-first search finds.
func (p *planner) start(g int32) int32 {
	p.groups[g].found = true
	p.queue = append(p.queue[:0], g)
	for head := 0; head < len(p.queue); head++ {
		g = p.queue[head]
		for _, c := range p.groups[g].clues.all() {
			for _, n := range p.clues[c].groups.all() {
				if !p.groups[n].found {
					p.groups[n].found = true
					p.queue = append(p.queue, n)
				}
			}
		}
	}
	return g
}

// next returns the group to sweep next, while any clue is pending.
func (p *planner) next() int32 {
	best, bestCost := int32(0), math.MaxInt
	for _, c := range p.pending {
		for _, g := range p.clues[c].groups.all() {
			if p.groups[g].swept {
				continue
			}
			if cost := p.cost(&p.groups[g]); cost < bestCost {
				best, bestCost = g, cost
			}
		}
	}
	return best
}

// cost rates a group as the next step. Starting a clue is bad, and advancing
// one is the better the nearer that brings its end.
func (p *planner) cost(g *group) int {
	const ending, starting = 840, 105 // 840 is a multiple of 1 to 8
	cost := 0
	for _, c := range g.clues.all() {
		if clue := &p.clues[c]; clue.started() {
			cost -= ending / clue.groupsAhead
		} else if clue.groupsAhead > 1 {
			cost += starting
		}
	}
	return cost
}

func (c *clue) started() bool { return c.groupsAhead < int(c.groups.len) }

// A transition is what sweeping one group does to a state.
type transition struct {
	size    int   // the group's cells
	started state // the needs of the clues that start here
	perMine state // 1 in the field of each of the group's clues
	clues   int
	fields  [8]field
	room    [8]int // each clue's cells beyond this group
}

// advance moves the planner past group g and describes the move in x. It reports
// false if a state cannot hold all the pending clues.
func (p *planner) advance(g *group, x *transition) bool {
	g.swept = true
	*x = transition{size: int(g.cells.len), clues: int(g.clues.len)}
	for k, c := range g.clues.all() {
		clue := &p.clues[c]
		if !clue.started() {
			free := bits.TrailingZeros64(^p.inUse)
			if free >= maxPending {
				return false
			}
			p.inUse |= 1 << free
			p.pending = append(p.pending, c)
			clue.field = field{word: uint8(free / fieldsPerWord), shift: uint8(free % fieldsPerWord * fieldBits)}
			x.started.add(clue.field, clue.need)
		}
		clue.groupsAhead--
		clue.cellsAhead -= x.size
		x.perMine.add(clue.field, 1)
		x.fields[k], x.room[k] = clue.field, clue.cellsAhead
	}
	p.pending = slices.DeleteFunc(p.pending, func(c int32) bool {
		clue := &p.clues[c]
		if clue.groupsAhead == 0 {
			p.inUse &^= 1 << (clue.field.word*fieldsPerWord + clue.field.shift/fieldBits)
		}
		return clue.groupsAhead == 0
	})
	return true
}

// choices returns the fewest and the most mines that the group can hold after
// state s, such that every clue can still be met.
func (x *transition) choices(s state) (fewest, most int) {
	s = state{s[0] + x.started[0], s[1] + x.started[1]}
	most = x.size
	for k, f := range x.fields[:x.clues] {
		need := s.get(f)
		fewest, most = max(fewest, need-x.room[k]), min(most, need)
	}
	return fewest, most
}

// after returns the state that follows s when the group holds the given mines.
func (x *transition) after(s state, mines int) state {
	m := uint64(mines)
	return state{s[0] + x.started[0] - m*x.perMine[0], s[1] + x.started[1] - m*x.perMine[1]}
}
