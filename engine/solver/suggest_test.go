package solver_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
)

func TestEndgameSuggestionWinsTheMostLayouts(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	riskier := 0
	for searched := 0; searched < 1000; {
		board, mines := randomPosition(rng, 1+rng.IntN(3), 2+rng.IntN(4), 8)
		a := mustAnalyze(t, board, mines)
		if a.Suggestion == nil || len(a.Safe) > 0 {
			continue
		}
		searched++
		o := newOracle(board, mines)
		got, want := o.winsAfter(o.layouts, 0, slices.Index(o.hidden, a.Suggestion.Cell)), o.wins(o.layouts, 0)
		if got != want {
			t.Fatalf("%v wins %d layouts and the best cell %d, with %d mines in\n%s", a.Suggestion.Cell, got, want, mines, picture(board))
		}
		odds := o.probabilities(board)
		if slices.ContainsFunc(o.hidden, func(c engine.Cell) bool { return odds[c.Row][c.Col] < a.Suggestion.MineProbability-1e-9 }) {
			riskier++
		}
	}
	if riskier == 0 {
		t.Error("the safest cell was always best, so these positions prove little")
	}
}

// The two cells above the 3 and the 6 hold one mine, and the far side of the
// board is much safer. With a row above them, a number may yet tell which.
func TestOnlyAnUnavoidableEvenRiskComesFirst(t *testing.T) {
	for corner, unavoidable := range map[string]bool{
		"EEM/36M/MMM/24M":     true,
		"EEE/EEM/36M/MMM/24M": false,
	} {
		board := rows(corner)
		for row := range board {
			board[row] += strings.Repeat("E", 20)
		}
		if s := mustAnalyze(t, board, 16).Suggestion; (s.MineProbability > 0.4) != unavoidable {
			t.Errorf("got %+v in\n%s", *s, picture(board))
		}
	}
}

func TestFirstGuessIsACorner(t *testing.T) {
	a := mustAnalyze(t, slices.Repeat([]string{strings.Repeat("E", 30)}, 16), 99)
	if c := a.Suggestion.Cell; c.Row%15 != 0 || c.Col%29 != 0 {
		t.Errorf("got %v", c)
	}
}

// The floor is three standard errors below the rate that BenchmarkWinRate finds.
func TestSuggestionsWinExpertGames(t *testing.T) {
	t.Parallel()
	const games, floor = 150, 64
	if won := wins(t, expert, at(3, 3), games); won < floor {
		t.Errorf("won %d of %d games, want at least %d", won, games, floor)
	}
}
