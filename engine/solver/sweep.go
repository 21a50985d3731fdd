package solver

import (
	"fmt"
	"math/bits"
	"slices"
)

// maxStored limits the edges and weights that a sweep keeps, and so its memory.
const maxStored = 1 << 22

var errTooTangled = fmt.Errorf("%w: the position has too many numbers that depend on each other", ErrTooHard)

// A sweep counts the ways to place mines in each part of a frontier. It takes
// the groups one by one and builds a layered graph: a node for each state, and
// an edge for each number of mines that the next group can hold. A placement is
// a path from a part's first node to its last.
type sweep struct {
	planner
	budget *budget

	layers []layer
	nodes  []node
	edges  []edge
	arena  arena

	states, nextStates []state  // of the last layer's nodes, and the next one's
	table              []int32  // a hash table of indexes into nextStates, plus one
	ahead, behind      []weight // for two layers of the walk back
}

// A node counts the placements that reach one state, by their number of mines.
type node struct {
	fewest, most int32 // the range of those numbers
	offset       int32 // where the counts start among those of its layer
}

// counts returns the node's entries in a slice that covers its layer.
func (n node) counts(layer []weight) []weight { return layer[n.offset:][:n.most-n.fewest+1] }

type edge struct{ from, to, mines int32 }

// A layer is one group's share of the graph.
type layer struct {
	group int32
	edges span
	from  []weight // the counts of the nodes before the group, end to end
}

// A span is a half-open range of indexes.
type span struct{ start, end int }

// A part is a set of groups that shares no clue with the rest of the frontier.
type part struct {
	layers span
	tally  tally
}

// groupWays[n][k] is the number of ways to put k mines in a group of n cells.
var groupWays = func() (ways [9][9]weight) {
	for n := range ways {
		ways[n][0] = one
		for k := 1; k <= n; k++ {
			ways[n][k] = ways[n-1][k-1].plus(ways[n-1][k])
		}
	}
	return ways
}()

// reset readies s for a frontier that has just been built.
func (s *sweep) reset(f *frontier, b *budget) {
	s.frontier, s.budget = f, b
	s.pending, s.inUse = s.pending[:0], 0
	n := len(f.groups)
	s.layers = slices.Grow(s.layers[:0], n)
	s.nodes = slices.Grow(s.nodes[:0], 4*n)
	s.edges = slices.Grow(s.edges[:0], 4*n)
	s.arena.reset(8 * n)
}

// forward counts the placements in the part that holds group g. If there are
// none, or the budget fails, the part's tally is empty.
func (s *sweep) forward(g int32) part {
	firstLayer := len(s.layers)
	s.nodes = append(s.nodes, node{})
	s.states = append(s.states[:0], state{})
	counts := emptyTally.ways

	var x transition
	g = s.start(g)
	for {
		firstEdge := len(s.edges)
		if !s.advance(&s.groups[g], &x) || !s.link(&x) {
			s.budget.err = errTooTangled
			return part{}
		}
		l := layer{group: g, edges: span{firstEdge, len(s.edges)}, from: counts}
		s.layers = append(s.layers, l)

		counts = s.carry(l)
		if s.budget.err != nil || len(counts) == 0 {
			return part{}
		}
		if len(s.pending) == 0 {
			last := s.nodes[len(s.nodes)-1]
			return part{layers: span{firstLayer, len(s.layers)}, tally: tally{fewest: int(last.fewest), ways: counts}}
		}
		g = s.next()
	}
}

// carry returns the counts of the nodes that the newest layer leads to.
func (s *sweep) carry(l layer) []weight {
	total := 0
	for n := len(s.nodes) - len(s.states); n < len(s.nodes); n++ {
		s.nodes[n].offset = int32(total)
		total += int(s.nodes[n].most-s.nodes[n].fewest) + 1
		if !s.hasRoom(total) {
			s.budget.err = errTooTangled
			return nil
		}
	}
	to := s.arena.alloc(total)
	ways := &groupWays[s.groups[l.group].cells.len]
	steps := stepsPerPendingClue * (1 + len(s.pending))
	for _, e := range s.edges[l.edges.start:l.edges.end] {
		counts := s.nodes[e.from].counts(l.from)
		addScaled(to[s.targetOffset(e):], counts, ways[e.mines])
		steps += stepsPerEdge + stepsPerCount*len(counts)
	}
	s.budget.spend(steps)
	return to
}

func (s *sweep) hasRoom(more int) bool { return s.arena.taken+len(s.edges)+more <= maxStored }

// The cost of a layer, with the walk back included.
const (
	stepsPerPendingClue = 8
	stepsPerEdge        = 8
	stepsPerCount       = 3
)

// link adds the edges that leave the last layer's nodes, and the nodes that
// they reach. It reports false if those would take too much memory.
func (s *sweep) link(x *transition) bool {
	firstFrom, firstTo := len(s.nodes)-len(s.states), len(s.nodes)
	mostEdges := len(s.states) * (x.size + 1)
	if !s.hasRoom(mostEdges) {
		return false
	}
	s.nextStates = s.nextStates[:0]
	s.table = zeroed(s.table, 1<<bits.Len(uint(mostEdges+mostEdges/2)))
	for k, before := range s.states {
		from := s.nodes[firstFrom+k]
		fewest, most := x.choices(before)
		for mines := fewest; mines <= most; mines++ {
			reach := node{fewest: from.fewest + int32(mines), most: from.most + int32(mines)}
			to := firstTo + s.intern(x.after(before, mines))
			if to == len(s.nodes) {
				s.nodes = append(s.nodes, reach)
			} else {
				n := &s.nodes[to]
				n.fewest, n.most = min(n.fewest, reach.fewest), max(n.most, reach.most)
			}
			s.edges = append(s.edges, edge{from: int32(firstFrom + k), to: int32(to), mines: int32(mines)})
		}
	}
	s.states, s.nextStates = s.nextStates, s.states
	return true
}

// intern returns the index of st in nextStates, to which it adds st if need be.
func (s *sweep) intern(st state) int {
	const golden = 0x9e3779b97f4a7c15 // Fibonacci hashing
	mask := uint64(len(s.table) - 1)
	for h := (st[0] + st[1]*golden) * golden >> bits.LeadingZeros64(mask); ; h = (h + 1) & mask {
		k := int(s.table[h])
		if k == 0 {
			s.nextStates = append(s.nextStates, st)
			s.table[h] = int32(len(s.nextStates))
			return len(s.nextStates) - 1
		}
		if s.nextStates[k-1] == st {
			return k - 1
		}
	}
}

// targetOffset returns where in the next layer e carries its first count.
func (s *sweep) targetOffset(e edge) int {
	from, to := &s.nodes[e.from], &s.nodes[e.to]
	return int(to.offset + from.fewest + e.mines - to.fewest)
}

// backward sets the probability of each group in a part. For each entry of the
// part's tally, outside holds the ways to complete the board around it.
//
// Walking back, ahead holds the same for each count in a layer. The layouts
// that use an edge are the ways to reach it times the ways to complete it.
func (s *sweep) backward(p part, outside []weight) {
	s.ahead = append(s.ahead[:0], outside...)
	for _, l := range slices.Backward(s.layers[p.layers.start:p.layers.end]) {
		g := &s.groups[l.group]
		size := int(g.cells.len)
		var layouts [9]weight // by the mines in the group
		s.behind = zeroed(s.behind, len(l.from))
		for _, e := range s.edges[l.edges.start:l.edges.end] {
			from := s.nodes[e.from]
			counts := from.counts(l.from)
			ahead := s.ahead[s.targetOffset(e):][:len(counts)]
			addScaled(from.counts(s.behind), ahead, groupWays[size][e.mines])
			layouts[e.mines] = layouts[e.mines].plus(dot(counts, ahead))
		}
		var o odds
		for mines, n := range layouts[:size+1] {
			o.add(n.times(groupWays[size][mines]), mines, size)
		}
		g.probability = o.probability()
		s.ahead, s.behind = s.behind, s.ahead
	}
}
