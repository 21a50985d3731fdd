package solver_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

func mustExplain(tb testing.TB, board []string, mines int, cell *engine.Cell) []solver.Deduction {
	tb.Helper()
	steps, err := solver.Explain(tb.Context(), board, mines, cell)
	if err != nil {
		tb.Fatalf("%v for %v with %d mines in\n%s", err, cell, mines, picture(board))
	}
	return steps
}

// checkAllProofs holds the proof of each hidden cell, and that of the easiest safe
// one, to be sound, complete, minimal and the easiest. It passes them on to visit,
// with the cells that they could have ended on.
func checkAllProofs(t *testing.T, ch *proofChecker, visit func(steps []solver.Deduction, given mineCounts, goals []engine.Cell)) {
	t.Helper()
	least := ch.leastHardness(ch.given(nil))
	check := func(cell *engine.Cell, goals []engine.Cell) {
		t.Helper()
		steps, given, least := mustExplain(t, ch.board, ch.mines, cell), ch.given(cell), least
		if len(goals) == 0 {
			if len(steps) > 0 {
				t.Fatalf("got %+v for %v, which is in doubt with %d mines in\n%s", steps, cell, ch.mines, picture(ch.board))
			}
			return
		}
		ch.check(t, steps, cell)
		if cell != nil && ch.board[cell.Row][cell.Col] == 'F' {
			least = ch.leastHardness(given)
		}
		want := least[slices.MinFunc(goals, func(a, b engine.Cell) int { return least[a] - least[b] })]
		if hardness(steps...) != want {
			t.Fatalf("got %+v for %v, want a hardness of %d with %d mines in\n%s", steps, cell, want, ch.mines, picture(ch.board))
		}
		visit(steps, given, goals)
	}
	var safe []engine.Cell
	for _, c := range ch.hidden {
		switch mine, certain := ch.certain[c]; {
		case !certain:
			check(&c, nil)
		case ch.board[c.Row][c.Col] != 'X':
			check(&c, []engine.Cell{c})
			if mine == 0 {
				safe = append(safe, c)
			}
		}
	}
	check(nil, safe)
}

// markedPosition opens some safe cells of a random layout. It flags some mines and some
// safe cells, and explodes some mines. Hard proofs are likeliest where few cells are open.
func markedPosition(rng *rand.Rand, height, width, hidden int) (board []string, mines int) {
	order := rng.Perm(height * width)
	mined := order[:hidden*(20+rng.IntN(50))/100]
	board = make([]string, height)
	for i := range height * width {
		c, char := at(i/width, i%width), byte(0)
		switch place := slices.Index(order, i); {
		case place < len(mined):
			char = "EEEEEEEE?FFX"[rng.IntN(12)]
		case place < hidden:
			char = "EEEEEEEEEE?F"[rng.IntN(12)]
		default:
			around := slices.DeleteFunc(slices.Clone(mined), func(m int) bool { return !adjacent(c, at(m/width, m%width)) })
			char = "B12345678"[len(around)]
		}
		board[c.Row] += string(char)
	}
	return board, len(mined)
}

func TestProofsMatchBruteForce(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(20, 1))
	var byHardness [mineTotal + 1]int
	for range 1200 {
		height, width := 2+rng.IntN(4), 4+rng.IntN(3)
		board, mines := markedPosition(rng, height, width, min(height*width*2/3, 15))
		odds := newOracle(board, mines).probabilities(board)
		ch := newProofChecker(board, mines, func(c engine.Cell) float64 { return odds[c.Row][c.Col] })
		checkAllProofs(t, ch, func(steps []solver.Deduction, given mineCounts, goals []engine.Cell) {
			byHardness[hardness(steps...)]++
			if hardness(steps...) == 1 && len(steps) > 1 && len(steps) <= 8 && len(steps) != ch.fewestSingles(given, goals) {
				t.Fatalf("%+v is not the shortest proof with %d mines in\n%s", steps, mines, picture(board))
			}
		})
	}
	if t.Log(byHardness); slices.Contains(byHardness[1:], 0) {
		t.Errorf("got %v proofs by hardness, want some of each", byHardness[1:])
	}
}

func TestProofsOfRecordedPositions(t *testing.T) {
	t.Parallel()
	var byHardness [mineTotal + 1]int
	for _, p := range recordedPositions(t) {
		ch := checkerByOdds(t, p.Rows, p.Mines)
		checkAllProofs(t, ch, func(steps []solver.Deduction, _ mineCounts, _ []engine.Cell) { byHardness[hardness(steps...)]++ })
	}
	t.Logf("proofs by hardness: %v", byHardness[1:])
}

// checkerByOdds is for a position that is too large to try every layout of.
func checkerByOdds(tb testing.TB, board []string, mines int) *proofChecker {
	tb.Helper()
	a, err := solver.Odds(tb.Context(), board, mines)
	if err != nil {
		tb.Fatal(err)
	}
	return newProofChecker(board, mines, func(c engine.Cell) float64 {
		switch {
		case slices.Contains(a.Safe, c):
			return 0
		case slices.Contains(a.CertainMines, c):
			return 1
		}
		return 0.5
	})
}
