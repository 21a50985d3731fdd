package solver_test

import (
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

func rows(board string) []string { return strings.Split(board, "/") }

func picture(board []string) string { return strings.Join(board, "\n") }

func at(row, col int) engine.Cell { return engine.Cell{Row: row, Col: col} }

func isOpen(char byte) bool { return char == 'B' || '1' <= char && char <= '8' }

func cellsOf(board []string) iter.Seq2[engine.Cell, byte] {
	return func(yield func(engine.Cell, byte) bool) {
		for row, line := range board {
			for col := range len(line) {
				if !yield(at(row, col), line[col]) {
					return
				}
			}
		}
	}
}

func hiddenCells(board []string) []engine.Cell {
	var hidden []engine.Cell
	for c, char := range cellsOf(board) {
		if !isOpen(char) {
			hidden = append(hidden, c)
		}
	}
	return hidden
}

func adjacent(a, b engine.Cell) bool {
	return max(a.Row-b.Row, b.Row-a.Row, a.Col-b.Col, b.Col-a.Col) == 1
}

func touchesOpen(board []string, c engine.Cell) bool {
	for _, line := range board[max(c.Row-1, 0):min(c.Row+2, len(board))] {
		if strings.ContainsAny(line[max(c.Col-1, 0):min(c.Col+2, len(line))], "B12345678") {
			return true
		}
	}
	return false
}

// An oracle knows a small position by trying every layout.
type oracle struct {
	hidden  []engine.Cell
	layouts []uint // those that fit; bit k is a mine in hidden[k]
}

func newOracle(board []string, mines int) oracle {
	o := oracle{hidden: hiddenCells(board)}
	for layout := range uint(1) << len(o.hidden) {
		if bits.OnesCount(layout) == mines {
			o.layouts = append(o.layouts, layout)
		}
	}
	for c, char := range cellsOf(board) {
		if char == 'X' {
			k := slices.Index(o.hidden, c)
			o.layouts = slices.DeleteFunc(o.layouts, func(l uint) bool { return l>>k&1 == 0 })
		}
		if isOpen(char) {
			around, number := o.around(c), strings.IndexByte("B12345678", char)
			o.layouts = slices.DeleteFunc(o.layouts, func(l uint) bool { return bits.OnesCount(l&around) != number })
		}
	}
	return o
}

func (o oracle) around(c engine.Cell) uint {
	var set uint
	for k, h := range o.hidden {
		if adjacent(c, h) {
			set |= 1 << k
		}
	}
	return set
}

func (o oracle) probabilities(board []string) [][]float64 {
	grid := make([][]float64, len(board))
	for row := range grid {
		grid[row] = make([]float64, len(board[row]))
	}
	for k, c := range o.hidden {
		mined := 0
		for _, l := range o.layouts {
			mined += int(l >> k & 1)
		}
		grid[c.Row][c.Col] = float64(mined) / float64(len(o.layouts))
	}
	return grid
}

// winsAfter returns how many layouts best play wins if it opens hidden[k] next.
func (o oracle) winsAfter(layouts []uint, opened uint, k int) int {
	var byNumber [9][]uint
	around := o.around(o.hidden[k])
	for _, l := range layouts {
		if number := bits.OnesCount(l & around); l>>k&1 == 0 {
			byNumber[number] = append(byNumber[number], l)
		}
	}
	wins := 0
	for _, subset := range byNumber {
		wins += o.wins(subset, opened|1<<k)
	}
	return wins
}

func (o oracle) wins(layouts []uint, opened uint) int {
	if len(layouts) <= 1 {
		return len(layouts)
	}
	best := 0
	for k := range o.hidden {
		if opened>>k&1 == 0 {
			best = max(best, o.winsAfter(layouts, opened, k))
		}
	}
	return best
}

// randomPosition shows some safe cells of a random layout, and hides the rest
// of it. It shows more where that would leave over maxHidden cells hidden.
func randomPosition(rng *rand.Rand, height, width, maxHidden int) (board []string, mines int) {
	order := rng.Perm(height * width)
	hidden := order[:1+rng.IntN(min(len(order), maxHidden))]
	mined := hidden[:rng.IntN(len(hidden)+1)]
	for row := range height {
		line := make([]byte, width)
		for col := range line {
			number := 0
			for _, m := range mined {
				if adjacent(at(row, col), at(m/width, m%width)) {
					number++
				}
			}
			line[col] = "B12345678"[number]
			switch {
			case slices.Contains(mined, row*width+col):
				line[col] = "EEEEF?MXW"[rng.IntN(9)]
			case slices.Contains(hidden, row*width+col):
				line[col] = "EEEEF?MEW"[rng.IntN(9)]
			}
		}
		board = append(board, string(line))
	}
	return board, len(mined)
}

// checkOdds holds every field of an analysis against each hidden cell's true
// probability.
func checkOdds(t *testing.T, board []string, a solver.Analysis, want [][]float64, tolerance float64) {
	t.Helper()
	var safe, certain []engine.Cell
	frontier, interior, guesses := a.Frontier, 0, 0
	for c, char := range cellsOf(board) {
		if isOpen(char) {
			continue
		}
		got := a.InteriorProbability
		switch {
		case !touchesOpen(board, c) && char == 'X':
			got = 1 // it is known, so it is no part of the interior
		case !touchesOpen(board, c):
			interior++
		case len(frontier) == 0 || frontier[0].Cell != c:
			t.Fatalf("%v is not in its place in the frontier of\n%s", c, picture(board))
		default:
			got, frontier = frontier[0].MineProbability, frontier[1:]
		}
		p := want[c.Row][c.Col]
		if !(math.Abs(got-p) <= tolerance) {
			t.Fatalf("%v has probability %v, want %v, in\n%s", c, got, p, picture(board))
		}
		if p == 0 {
			safe = append(safe, c)
		}
		if p == 1 {
			certain = append(certain, c)
		} else {
			guesses++
		}
	}
	if len(frontier) > 0 || a.InteriorCells != interior || !slices.Equal(a.Safe, safe) || !slices.Equal(a.CertainMines, certain) {
		t.Fatalf("got %+v\nwant safe %v, mines %v and %d interior cells in\n%s", a, safe, certain, interior, picture(board))
	}

	s := a.Suggestion
	if (s == nil) != (guesses == 0) {
		t.Fatalf("suggestion %v with %d cells that may be safe in\n%s", s, guesses, picture(board))
	}
	if s == nil {
		return
	}
	p := want[s.Row][s.Col]
	if isOpen(board[s.Row][s.Col]) || p == 1 || len(safe) > 0 && p > 0 || math.Abs(s.MineProbability-p) > tolerance {
		t.Fatalf("suggestion %+v has true probability %v in\n%s", *s, p, picture(board))
	}
}
