package solver_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strconv"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// Seeds give the same boards in every release, so never change a hash here. Each
// covers the boards of the first few seeds, and which of those seeds get ErrTooHard.
func TestGoldenNoGuessBoards(t *testing.T) {
	t.Parallel()
	for _, golden := range []struct {
		rows, cols, mines int
		grade             solver.Difficulty
		seeds             int
		hash              string
	}{
		{9, 9, 10, solver.AnyDifficulty, 20, "9ac0d41d1918f74a"},
		{9, 9, 10, solver.Easy, 20, "1aa2c846a385fea3"},
		{9, 9, 10, solver.Medium, 20, "14745deb3014618f"},
		{9, 9, 10, solver.Hard, 20, "b09667c17bab91da"},
		{16, 16, 40, solver.Hard, 20, "80a549c399b45f37"},
		{16, 30, 99, solver.AnyDifficulty, 20, "1d1ac48890678b40"},
		{16, 30, 99, solver.Easy, 20, "ee83393d5b470952"},
		{16, 30, 99, solver.Medium, 20, "bf5c7a41e7dcf82d"},
		{16, 30, 99, solver.Hard, 20, "7cf320beba62e712"},

		// Dense boards need many repairs, and breaches of walls of mines.
		{9, 9, 35, solver.AnyDifficulty, 20, "e912bf464ed5bb5c"},
		{16, 30, 170, solver.AnyDifficulty, 10, "1a0595acc828d75a"},
		{16, 30, 170, solver.Easy, 10, "799a03613e9ecdee"},
		{16, 30, 170, solver.Medium, 10, "610364d9634da36e"},
		{16, 30, 170, solver.Hard, 10, "edbc95f6fc9d0493"},
		{16, 30, 240, solver.AnyDifficulty, 3, "61db65bac2f8f872"},

		// Large hard boards use all the counts of a pass.
		{100, 100, 2000, solver.AnyDifficulty, 2, "9f8e7582159ec9bf"},
		{100, 100, 2000, solver.Easy, 2, "da8e87836d5e9951"},
		{100, 100, 2000, solver.Medium, 2, "5401380f57bbd213"},
		{100, 100, 2000, solver.Hard, 2, "5513723bc33e05b0"},
		{256, 256, 13000, solver.AnyDifficulty, 1, "cbee088a5edf7197"},
		{256, 256, 13000, solver.Hard, 1, "128e7151c2651373"},

		// Sparse mines are clustered by the share of the budget that is spent, so these
		// change if any step is charged differently.
		{9, 9, 4, solver.Hard, 5, "2e2e4008a383b62b"},
		{50, 50, 50, solver.Medium, 5, "69623fa9c017632f"},
		{50, 50, 100, solver.Hard, 5, "336cce5339fe9ea2"},
		{100, 100, 400, solver.Hard, 2, "70dab9f08d4f05a2"},

		// These have no board.
		{2, 8, 1, solver.AnyDifficulty, 1, "37517e5f3dc66819"},
		{5, 5, 1, solver.Hard, 1, "37517e5f3dc66819"},
	} {
		spec := engine.Spec{Rows: golden.rows, Cols: golden.cols, Mines: golden.mines}
		t.Run(specName(spec)+"/"+golden.grade.String(), func(t *testing.T) {
			t.Parallel()
			hash := sha256.New()
			for seed := range golden.seeds {
				spec.Seed = "golden " + strconv.Itoa(seed)
				layout, err := solver.DealGraded(t.Context(), spec, at(seed%spec.Rows, 3*seed%spec.Cols), golden.grade)
				if !errors.Is(err, solver.ErrTooHard) {
					wantError(t, err, nil)
				}
				fmt.Fprintln(hash, layout)
			}
			if got := fmt.Sprintf("%.8x", hash.Sum(nil)); got != golden.hash {
				t.Errorf("the boards hash to %s, want %s", got, golden.hash)
			}
		})
	}
}
