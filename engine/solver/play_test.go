package solver_test

import (
	"strconv"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// play reveals start, then plays the game to its end by the solver's advice:
// every safe cell, or failing that the suggestion. It returns the guesses made.
func play(tb testing.TB, game *engine.Game, mines int, start engine.Cell) (guesses int) {
	tb.Helper()
	for moves := []engine.Cell{start}; ; {
		for _, c := range moves {
			if _, err := game.Reveal(c.Row, c.Col); err != nil {
				tb.Fatal(err)
			}
			if game.State() != engine.Playing {
				return guesses
			}
		}
		a, err := solver.Analyze(tb.Context(), game.Board(), mines)
		if err != nil {
			tb.Fatalf("%v in\n%s", err, picture(game.Board()))
		}
		moves = a.Safe
		if len(moves) == 0 {
			moves = append(moves, a.Suggestion.Cell)
			guesses++
		}
	}
}

// wins plays one game for each of the seeds "game 0", "game 1" and so on. They
// are for reporting: tune the solver on others.
func wins(tb testing.TB, spec engine.Spec, start engine.Cell, games int) (won int) {
	tb.Helper()
	for seed := range games {
		spec.Seed = "game " + strconv.Itoa(seed)
		game, err := engine.New(spec)
		if err != nil {
			tb.Fatal(err)
		}
		play(tb, game, spec.Mines, start)
		if game.State() == engine.Won {
			won++
		}
	}
	return won
}
