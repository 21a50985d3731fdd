package solver

import (
	"slices"

	"github.com/minesweeper/minesweeper/engine"
)

// A fact is what is known about a cell.
type fact uint8

const (
	offBoard  fact = iota
	undecided      // hidden, and may hold a mine
	safe           // hidden, and proved to hold none
	mined          // hidden, and proved to hold one
	open
)

// A cell is one place in a position. An open cell with undecided neighbours is
// a clue; in every other cell, unknown and need are zero.
type cell struct {
	fact    fact
	unknown directions // the undecided neighbours
	need    int8       // how many of them are mines
	queued  rule       // the work lists that hold this cell
}

// A position is what a player knows: the open numbers, the mine total, and
// what has been deduced from them. It has no room for a layout.
type position struct {
	grid
	cells     []cell
	undecided int   // how many cells are undecided
	mines     int   // how many of those are mines
	clues     []int // every clue, and some cells that no longer are
	safe      []int // the cells that are proved safe and still hidden

	singles, pairs []int // the clues that each rule has yet to look at
}

// newPosition returns a position with every cell undecided.
func newPosition(g grid, mines int) *position {
	p := &position{grid: g, cells: make([]cell, g.size())}
	n := min(g.rows*g.cols/2, 1024) // seldom outgrown
	p.clues, p.singles, p.pairs = make([]int, 0, n), make([]int, 0, n), make([]int, 0, n/2)
	p.reset(mines)
	return p
}

// reset makes every cell undecided.
func (p *position) reset(mines int) {
	for i := range p.all() {
		p.cells[i] = cell{fact: undecided}
	}
	p.undecided, p.mines = p.rows*p.cols, mines
	p.clues, p.safe, p.singles, p.pairs = p.clues[:0], p.safe[:0], p.singles[:0], p.pairs[:0]
}

// copyFrom makes p a copy of from, in the memory that p already has.
func (p *position) copyFrom(from *position) {
	p.grid, p.undecided, p.mines = from.grid, from.undecided, from.mines
	p.cells = append(p.cells[:0], from.cells...)
	p.clues = append(p.clues[:0], from.clues...)
	p.safe = append(p.safe[:0], from.safe...)
	p.singles = append(p.singles[:0], from.singles...)
	p.pairs = append(p.pairs[:0], from.pairs...)
}

// markSafe records that the undecided cell i holds no mine.
func (p *position) markSafe(i int) {
	p.decide(i, safe)
	p.safe = append(p.safe, i)
}

// markMined records that the undecided cell i holds a mine.
func (p *position) markMined(i int) { p.decide(i, mined) }

func (p *position) markIfCertain(i int, mineProbability float64) {
	switch mineProbability {
	case 0:
		p.markSafe(i)
	case 1:
		p.markMined(i)
	}
}

func (p *position) decide(i int, f fact) {
	mines := int8(oneIf(f == mined))
	p.cells[i].fact = f
	p.undecided--
	p.mines -= int(mines)
	for d, step := range &p.around {
		back := directions(0x80) >> d
		if clue := &p.cells[i+step]; clue.unknown&back != 0 {
			clue.unknown &^= back
			clue.need -= mines
			p.enqueue(i + step)
		}
	}
}

// show records the number on cell i, which must be safe or open.
func (p *position) show(i, number int) {
	var unknown directions
	for d, step := range &p.around {
		f := p.cells[i+step].fact
		unknown |= directions(oneIf(f == undecided)) << d
		number -= oneIf(f == mined)
	}
	p.cells[i] = cell{fact: open, unknown: unknown, need: int8(number)}
	if unknown != 0 || number != 0 {
		p.clues = append(p.clues, i)
		p.enqueue(i)
	}
}

// pruneClues drops from p.clues the cells with no undecided neighbour left.
func (p *position) pruneClues() {
	p.clues = slices.DeleteFunc(p.clues, func(i int) bool { return p.cells[i].unknown == 0 })
}

// where returns the directions in which the neighbours of cell i have fact f.
func (p *position) where(i int, f fact) directions {
	var set directions
	for d, step := range &p.around {
		set |= directions(oneIf(p.cells[i+step].fact == f)) << d
	}
	return set
}

// undecidedAmong returns those of cells that are undecided, and reports whether any
// of the others is a mine.
func (p *position) undecidedAmong(cells []engine.Cell) (doubtful []int, anyMined bool) {
	for _, c := range cells {
		i := p.index(c.Row, c.Col)
		if p.cells[i].fact == undecided && !slices.Contains(doubtful, i) {
			doubtful = append(doubtful, i)
		}
		anyMined = anyMined || p.cells[i].fact == mined
	}
	return doubtful, anyMined
}

// supposingSafe returns a copy of p in which some undecided cells are safe.
func (p *position) supposingSafe(cells []int) *position {
	supposed := new(position)
	supposed.copyFrom(p)
	for _, i := range cells {
		supposed.markSafe(i)
	}
	return supposed
}

func pop(stack *[]int) int {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}

// oneIf compiles to no branch, which matters where the condition is a coin toss.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
