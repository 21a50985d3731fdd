package solver_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine/solver"
)

// lattice returns a square with a 2 in every other cell of every other row. The
// numbers all depend on each other, and none decides a cell.
func lattice(side int) (board []string, mines int) {
	board = slices.Repeat([]string{strings.Repeat("E", side)}, side)
	for row := 1; row < side; row += 2 {
		board[row] = strings.Repeat("E2", side/2) + "E"
	}
	return board, side * side / 5
}

// islands returns the largest board, with n parts that hold one mine or two:
//
//	E E E E E
//	E 1 E 1 E
//	E E E E E
func islands(n int) []string {
	const side, perRow = 256, 256 / 5
	board := slices.Repeat([]string{strings.Repeat("E", side)}, side)
	for row := 1; n > 0; row, n = row+3, n-perRow {
		line := strings.Repeat("E1E1E", min(n, perRow))
		board[row] = line + board[row][len(line):]
	}
	return board
}

func mustAnalyze(t *testing.T, board []string, mines int) solver.Analysis {
	t.Helper()
	a, err := solver.Analyze(t.Context(), board, mines)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestTangledPositionIsTooHard(t *testing.T) {
	board, mines := lattice(255)
	_, err := solver.Analyze(t.Context(), board, mines)
	wantError(t, err, solver.ErrTooHard)
}

// The probabilities of all cells must add up to the mine total.
func TestOddsOfLargePositionsAddUp(t *testing.T) {
	t.Parallel()
	tangle, tangleMines := lattice(13)
	for _, test := range []struct {
		name  string
		board []string
		mines int
	}{
		{"nothing open", islands(0), solver.MaxCells / 2},
		{"many parts", islands(600), 20_000},
		{"the most parts", islands(4335), 7000},
		{"many parts, few mines", islands(600), 650},
		{"one long part", rows(strings.Repeat("EEE/E2E/", 400) + "EEE"), 600},
		{"one wide part", tangle, tangleMines},
	} {
		a := mustAnalyze(t, test.board, test.mines)
		sum := float64(a.InteriorCells) * a.InteriorProbability
		for _, c := range a.Frontier {
			sum += c.MineProbability
		}
		if !(math.Abs(sum-float64(test.mines)) < 1e-6) || len(a.Safe)+len(a.CertainMines) > 0 {
			t.Errorf("%s: the odds add up to %v of %d mines, with %d safe cells and %d certain mines",
				test.name, sum, test.mines, len(a.Safe), len(a.CertainMines))
		}
	}
}

// With one mine to each island, only 3^n of their 28^n placements fit: a share
// far too small for a float64.
func TestVanishingShareOfLayoutsIsCounted(t *testing.T) {
	const n = 1000
	a := mustAnalyze(t, islands(n), n)
	if want := solver.MaxCells - 2*n - 3*n; len(a.Safe) != want {
		t.Errorf("%d cells are safe, want %d", len(a.Safe), want)
	}
	for _, c := range a.Frontier {
		if between := c.Col%5 == 2; between && !(math.Abs(c.MineProbability-1.0/3) < 1e-9) {
			t.Fatalf("got %+v, want a third", c)
		}
	}
	_, err := solver.Odds(t.Context(), islands(n), n-1)
	wantError(t, err, solver.ErrImpossible)
}
