package solver

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/minesweeper/minesweeper/engine"
)

// margin is the width of the frame around a board. It is how far apart two
// clues can be and still share a cell, so no rule has to test for an edge.
const margin = 2

// A grid numbers the cells of a framed board in reading order. One strip of
// frame serves as the right side of a row and the left side of the next.
type grid struct {
	rows, cols int
	stride     int
	around     [8]int // from a cell to its neighbours, in reading order
}

func newGrid(rows, cols int) grid {
	s := cols + margin
	return grid{rows: rows, cols: cols, stride: s, around: [8]int{-s - 1, -s, -s + 1, -1, 1, s - 1, s, s + 1}}
}

// size is the length of a slice that holds the board and its frame.
func (g *grid) size() int { return (g.rows+2*margin)*g.stride + margin }

func (g *grid) index(row, col int) int { return (row+margin)*g.stride + col + margin }

func (g *grid) locate(i int) engine.Cell {
	i -= g.index(0, 0)
	return engine.Cell{Row: i / g.stride, Col: i % g.stride}
}

// all yields the cells of the board in reading order.
func (g *grid) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for row := range g.rows {
			first := g.index(row, 0)
			for i := first; i < first+g.cols; i++ {
				if !yield(i) {
					return
				}
			}
		}
	}
}

// neighbours yields the cells that lie in the given directions from cell i.
func (g *grid) neighbours(i int, set directions) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; set != 0; set &= set - 1 {
			if !yield(i + g.around[bits.TrailingZeros8(uint8(set))]) {
				return
			}
		}
	}
}

// touches reports whether two cells of the board are neighbours, or the same.
func (g *grid) touches(i, j int) bool {
	d := max(i-j, j-i)
	return d <= 1 || g.stride-1 <= d && d <= g.stride+1
}

func (g *grid) isCorner(i int) bool {
	at := g.locate(i)
	return (at.Row == 0 || at.Row == g.rows-1) && (at.Col == 0 || at.Col == g.cols-1)
}

// nearest returns the one of some cells that lies nearest to c in a straight line,
// and the first in reading order among equals.
func (g *grid) nearest(c engine.Cell, cells []int) engine.Cell {
	distance := func(i int) int64 {
		at := g.locate(i)
		rows, cols := int64(at.Row-c.Row), int64(at.Col-c.Col) // a square may not fit 32 bits
		return rows*rows + cols*cols
	}
	return g.locate(slices.MinFunc(cells, func(i, j int) int { return cmp.Or(cmp.Compare(distance(i), distance(j)), i-j) }))
}

// layout returns rows of M for the mined cells and E for the others, as
// [engine.FromLayout] takes them.
func (g *grid) layout(mined []bool) []string {
	text := make([]byte, 0, g.rows*g.cols)
	for i := range g.all() {
		text = append(text, "EM"[oneIf(mined[i])])
	}
	rows, rest := make([]string, g.rows), string(text)
	for row := range rows {
		rows[row], rest = rest[:g.cols], rest[g.cols:]
	}
	return rows
}

// directions is a set of a cell's neighbours, one bit each:
//
//	0 1 2
//	3 . 4
//	5 6 7
//
// Direction d is opposite to 7 - d.
type directions uint8

func (set directions) count() int { return bits.OnesCount8(uint8(set)) }
