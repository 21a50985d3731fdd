package solver_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// checkAgainstOracle reports whether any layout fits the position.
func checkAgainstOracle(t *testing.T, board []string, mines int) (possible bool) {
	t.Helper()
	o := newOracle(board, mines)
	a, err := solver.Analyze(t.Context(), board, mines)
	if len(o.layouts) == 0 {
		if !errors.Is(err, solver.ErrImpossible) {
			t.Fatalf("got %v, want ErrImpossible, for %d mines in\n%s", err, mines, picture(board))
		}
		return false
	}
	if err != nil {
		t.Fatalf("%v, for %d mines in\n%s", err, mines, picture(board))
	}
	checkOdds(t, board, a, o.probabilities(board), 1e-12)
	return true
}

func TestOddsMatchBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		board, mines := randomPosition(rng, 1+rng.IntN(4), 1+rng.IntN(7), 15)
		if !checkAgainstOracle(t, board, mines) {
			t.Fatalf("the oracle finds no layout for %d mines in\n%s", mines, picture(board))
		}
	}
}

func TestDamagedPositionsMatchBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	outcomes := map[bool]int{}
	for range 3000 {
		height, width := 1+rng.IntN(4), 1+rng.IntN(6)
		board, mines := randomPosition(rng, height, width, 14)
		if rng.IntN(2) == 0 {
			mines = min(max(mines+rng.IntN(5)-2, 0), height*width)
		} else {
			row, col := rng.IntN(height), rng.IntN(width)
			board[row] = board[row][:col] + string("B1122334XX"[rng.IntN(10)]) + board[row][col+1:]
		}
		outcomes[checkAgainstOracle(t, board, mines)]++
	}
	if outcomes[true] < 500 || outcomes[false] < 500 {
		t.Errorf("%d positions were possible and %d were not; want plenty of each", outcomes[true], outcomes[false])
	}
}

func TestAnExplodedMineIsAlwaysAMine(t *testing.T) {
	a, err := solver.Analyze(t.Context(), rows("X1E"), 1)
	wantError(t, err, nil)
	if !slices.Equal(a.CertainMines, []engine.Cell{at(0, 0)}) || *a.Suggestion != (solver.CellOdds{Cell: at(0, 2)}) {
		t.Errorf("got the mines %v and the suggestion %+v", a.CertainMines, *a.Suggestion)
	}
}

func FuzzAnalyze(f *testing.F) {
	f.Add("B1E1B/B1E1B/B111B/BBBBB", 1)
	f.Add("EEEE/E23E/EF?E", 4)
	f.Add("1E/E3", 2)
	f.Add("E8/é", -1)
	f.Fuzz(func(t *testing.T, text string, mines int) {
		board := rows(text)
		_, err := solver.Odds(t.Context(), board, mines)
		var bad *engine.FieldError
		if !errors.As(err, &bad) && len(text) <= 200 && len(hiddenCells(board)) <= 14 {
			checkAgainstOracle(t, board, mines)
		}
	})
}

func TestImpossiblePositionsNameTheCause(t *testing.T) {
	for _, test := range []struct {
		board string
		mines int
		cause string
	}{
		{"BBB/BB1", 0, "row 1, column 2"},
		{"EEE/EE4", 3, "row 1, column 2"},
		{"1E/EE", 2, "mine total"},
		{"1EEE/EEEE", 0, "mine total"},
	} {
		_, err := solver.Analyze(t.Context(), rows(test.board), test.mines)
		if wantError(t, err, solver.ErrImpossible); !strings.Contains(err.Error(), test.cause) {
			t.Errorf("%s: %q does not mention %q", test.board, err, test.cause)
		}
	}
}

func TestAnalyzeRefusesBadInput(t *testing.T) {
	for _, test := range []struct {
		board        []string
		mines        int
		field, shows string
	}{
		{nil, 0, "board", "at least one row"},
		{rows("/"), 0, "board", "at least one row"},
		{rows("EE/E"), 0, "board", "row 1"},
		{rows("EE/EEE"), 0, "board", "row 1"},
		{rows("EE/E9"), 0, "board", "'9' at row 1, column 1"},
		{rows("EE/é"), 0, "board", "'é' at row 1, column 0"},
		{slices.Repeat([]string{strings.Repeat("E", 256)}, 257), 0, "board", "65536"},
		{rows("EE"), -1, "mines", "-1"},
		{rows("EE"), 3, "mines", "0 to 2"},
	} {
		_, err := solver.Analyze(t.Context(), test.board, test.mines)
		wantFieldError(t, err, test.field, test.shows)
	}
}

// Wherever a cancellation lands, the call fails with it and gives no answer.
func TestAnalyzeStopsWhenCancelled(t *testing.T) {
	for name, test := range map[string]struct {
		board []string
		mines int
	}{
		"joining parts": {islands(1000), 1000},
		"endgame":       {rows("EEEE/EEEE/EEEE"), 4},
		"looking ahead": {rows(strings.Repeat("EEE/E2E/", 30) + "EEE"), 45},
	} {
		ctx := cancelAfter(t, math.MaxInt)
		if _, err := solver.Analyze(ctx, test.board, test.mines); err != nil {
			t.Fatal(err)
		}
		polls := math.MaxInt - ctx.polls
		if polls < 4 {
			t.Errorf("%s: the context was polled only %d times", name, polls)
		}
		for after := 0; after < polls; after += 1 + polls/16 {
			_, err := solver.Analyze(cancelAfter(t, after), test.board, test.mines)
			wantError(t, err, context.Canceled)
		}
	}
}
