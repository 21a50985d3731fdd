package solver

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
)

// The mines beside the wall are in rows 2 and 5, in rows 0, 3 and 6, or in rows 1,
// 4 and 7. No number can ever tell the last two apart.
func TestFiftyFiftyAlongAWallIsFree(t *testing.T) {
	var board []string
	for _, wall := range "X211112X" {
		board = append(board, string(wall)+strings.Repeat("E", 20))
	}
	game := counted(t, board, 30)
	b := newBudget(t.Context(), math.MaxInt)
	swaps := game.likelySwaps(defaultStrategy.minFiftyFifty, b)
	free := game.weighFiftyFifties(game.candidates(maxInteriorCandidates), swaps, b)

	for _, row := range []int{0, 1, 3, 4, 6, 7} {
		want := engine.Cell{Row: row, Col: 1}
		if !slices.ContainsFunc(free, func(g guess) bool { return game.p.locate(g.cell) == want }) {
			t.Errorf("%v is not free", want)
		}
	}
	if len(free) != 6 {
		t.Errorf("got %d free guesses, want 6", len(free))
	}
}

func TestOnlyWitnessesTellASwapApart(t *testing.T) {
	t.Parallel()
	pairs, longest := 0, 0
	for _, key := range answerKeys(t) {
		swaps := key.likelySwaps(0, key.budget)
		for _, w := range swaps {
			first, second := key.setOf(w.sides[0]), key.setOf(w.sides[1])
			mines := first | key.setOf(w.witnesses)
			for _, layout := range key.layouts {
				if layout&(mines|second) != mines {
					continue
				}
				pairs++
				longest = max(longest, first.count())
				if !key.lookAlike(layout, layout^first^second) {
					t.Fatalf("swap %v can be told apart in\n%s", w.sides, strings.Join(key.solution, "\n"))
				}
			}
		}
	}
	if pairs == 0 || longest < 3 {
		t.Errorf("got %d pairs of layouts and %d cells a side at most, want swaps that have grown", pairs, longest)
	}
}

func (key answerKey) setOf(cells []int) cellSet {
	var set cellSet
	for _, i := range cells {
		set |= 1 << slices.Index(key.cells, i)
	}
	return set
}

// lookAlike reports whether other fits the position as layout does, and shows the
// same number on each cell that is safe in both.
func (key answerKey) lookAlike(layout, other cellSet) bool {
	for k := range key.cells {
		isSafe := (layout|other)>>k&1 == 0
		if isSafe && (layout&key.around[k]).count() != (other&key.around[k]).count() {
			return false
		}
	}
	return slices.Contains(key.layouts, other)
}
