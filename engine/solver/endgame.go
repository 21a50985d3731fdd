package solver

import (
	"cmp"
	"math/bits"
	"slices"
)

// The largest endgame that is searched, and the budget for it.
const (
	maxEndgameCells = 64
	endgameSteps    = 10_000_000
)

// A cellSet is a set of an endgame's cells, one bit each.
type cellSet uint64

func (s cellSet) count() int { return bits.OnesCount64(uint64(s)) }
func (s cellSet) first() int { return bits.TrailingZeros64(uint64(s)) }

// An endgame is a position with so few layouts that every line of play can be
// searched. A layout is the set of undecided cells that hold mines.
type endgame struct {
	budget      *budget
	cells       []int                         // the undecided cells
	around      [maxEndgameCells]cellSet      // the neighbours of each
	constraints [maxEndgameCells][]constraint // the clues that touch each

	// layouts is a stack: all the layouts, then the subsets under search.
	layouts []cellSet
	solved  map[subsetKey]int
}

// A constraint is a clue in an endgame.
type constraint struct {
	cells cellSet
	mines int
}

// A subsetKey identifies a subset of the layouts: those that show the same
// numbers as the subset's first layout on all the cells that are open.
type subsetKey struct{ open, first cellSet }

// solveEndgame returns the guess that wins the most layouts with best play. No
// cell of p may be safe.
func solveEndgame(p *position, c *counter, b *budget) int {
	e := newEndgame(p, c, b)
	e.list(0, 0, p.mines)
	k, _ := e.bestGuess(e.layouts, 0)
	return e.cells[k]
}

func newEndgame(p *position, c *counter, b *budget) *endgame {
	e := &endgame{budget: b, solved: make(map[subsetKey]int)}
	// In the sweep's order, a choice that breaks a clue is soon found out.
	for _, l := range c.sweep.layers {
		for _, i := range c.groups[l.group].cells.all() {
			if p.cells[i].fact == undecided {
				e.cells = append(e.cells, int(i))
			}
		}
	}
	for i := range p.all() {
		if p.cells[i].fact == undecided && c.groupOf(i) == nil {
			e.cells = append(e.cells, i)
		}
	}
	for k, i := range e.cells {
		e.around[k] = e.touching(p, i) &^ (1 << k)
	}
	for _, i := range p.clues {
		q := constraint{e.touching(p, i), int(p.cells[i].need)}
		for rest := q.cells; rest != 0; rest &= rest - 1 {
			e.constraints[rest.first()] = append(e.constraints[rest.first()], q)
		}
	}
	return e
}

func (e *endgame) touching(p *position, i int) cellSet {
	var set cellSet
	for k, j := range e.cells {
		set |= cellSet(oneIf(p.touches(i, j))) << k
	}
	return set
}

// list adds every layout that extends placed, a choice for the cells before k,
// with the given number of further mines.
func (e *endgame) list(k int, placed cellSet, mines int) {
	switch {
	case mines < 0 || mines > len(e.cells)-k:
	case k == len(e.cells):
		e.layouts = append(e.layouts, placed)
	case e.budget.spend(4):
		for mine := range 2 {
			if next := placed | cellSet(mine)<<k; e.meetsConstraints(k, next) {
				e.list(k+1, next, mines-mine)
			}
		}
	}
}

// meetsConstraints reports whether the clues of cell k can still be met after a
// choice for the cells up to k.
func (e *endgame) meetsConstraints(k int, placed cellSet) bool {
	for _, q := range e.constraints[k] {
		if need := q.mines - (placed & q.cells).count(); need < 0 || need > (q.cells>>(k+1)).count() {
			return false
		}
	}
	return true
}

// wins returns how many of the layouts best play wins, with the given cells open.
func (e *endgame) wins(layouts []cellSet, open cellSet) int {
	if len(layouts) == 1 {
		return 1
	}
	var risky cellSet
	for _, l := range layouts {
		risky |= l
	}
	all := ^cellSet(0) >> (maxEndgameCells - len(e.cells))
	for free := all &^ risky &^ open; free != 0; free &= free - 1 {
		k := free.first()
		if e.informs(layouts, k) {
			return e.reveal(layouts, open, k, 0)
		}
		open |= 1 << k
	}

	key := subsetKey{open, layouts[0]}
	if wins, ok := e.solved[key]; ok {
		return wins
	}
	_, wins := e.bestGuess(layouts, open)
	e.solved[key] = wins
	return wins
}

// bestGuess returns the cell that wins the most layouts, and how many. Every
// cell that is safe in all of them must be open.
func (e *endgame) bestGuess(layouts []cellSet, open cellSet) (best, wins int) {
	if !e.budget.spend(len(layouts)*len(e.cells)/2 + 64) {
		return 0, 0
	}
	var mines [maxEndgameCells]int
	for _, l := range layouts {
		for ; l != 0; l &= l - 1 {
			mines[l.first()]++
		}
	}
	order := make([]int, 0, maxEndgameCells)
	for k := range e.cells {
		if 0 < mines[k] && mines[k] < len(layouts) {
			order = append(order, k)
		}
	}
	slices.SortStableFunc(order, func(j, k int) int { return cmp.Compare(mines[j], mines[k]) })

	// Any guess wins one layout. If no cell can tell anything, none wins more.
	best, wins = order[0], 1
	for _, k := range order {
		if len(layouts)-mines[k] <= wins {
			break
		}
		if !e.informs(layouts, k) {
			continue
		}
		if n := e.reveal(layouts, open, k, wins); n > wins {
			best, wins = k, n
		}
	}
	return best, wins
}

// informs reports whether cell k, if safe, can show more than one number.
func (e *endgame) informs(layouts []cellSet, k int) bool {
	var numbers uint
	for _, l := range layouts {
		numbers |= uint(^l>>k&1) << (l & e.around[k]).count()
		if numbers&(numbers-1) != 0 {
			return true
		}
	}
	return false
}

// reveal returns how many layouts are won by opening cell k and playing on. It
// gives up, with a low count, once that cannot exceed toBeat.
func (e *endgame) reveal(layouts []cellSet, open cellSet, k, toBeat int) int {
	if !e.budget.spend(2*len(layouts) + 16) {
		return 0
	}
	base := len(e.layouts)
	subsets := e.split(layouts, k)
	wins := len(e.layouts) - base // until a subset shows otherwise
	for _, subset := range &subsets {
		if len(subset) > 0 && wins > toBeat {
			wins -= len(subset) - e.wins(subset, open|1<<k)
		}
	}
	e.layouts = e.layouts[:base]
	return wins
}

// split pushes the layouts in which cell k is safe, and returns them by the
// number that it shows. It keeps their order.
func (e *endgame) split(layouts []cellSet, k int) (subsets [9][]cellSet) {
	var sizes [9]int
	for _, l := range layouts {
		sizes[(l & e.around[k]).count()] += int(^l >> k & 1)
	}
	e.layouts = slices.Grow(e.layouts, len(layouts))
	for number, size := range sizes {
		top := len(e.layouts)
		subsets[number], e.layouts = e.layouts[top:top], e.layouts[:top+size]
	}
	for _, l := range layouts {
		if number := (l & e.around[k]).count(); l>>k&1 == 0 {
			subsets[number] = append(subsets[number], l)
		}
	}
	return subsets
}
