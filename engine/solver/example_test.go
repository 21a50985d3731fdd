package solver_test

import (
	"context"
	"fmt"
	"log"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

func ExampleAnalyze() {
	a, err := solver.Analyze(context.Background(), []string{
		"EEEEE",
		"11211",
		"BBBBB",
	}, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("safe:", a.Safe)
	fmt.Println("mines:", a.CertainMines)
	fmt.Println("next:", a.Suggestion.Cell)
	// Output:
	// safe: [{0 0} {0 2} {0 4}]
	// mines: [{0 1} {0 3}]
	// next: {0 0}
}

func ExampleAnalyze_odds() {
	a, err := solver.Analyze(context.Background(), []string{
		"1EEE",
		"EEEE",
	}, 2)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range a.Frontier {
		fmt.Printf("row %d, column %d: %.2f\n", c.Row, c.Col, c.MineProbability)
	}
	fmt.Printf("the other %d: %.2f\n", a.InteriorCells, a.InteriorProbability)
	// Output:
	// row 0, column 1: 0.33
	// row 1, column 0: 0.33
	// row 1, column 1: 0.33
	// the other 4: 0.25
}

func ExampleDealNoGuess() {
	spec := engine.Spec{Rows: 6, Cols: 12, Mines: 20, Seed: "example"}
	layout, err := solver.DealNoGuess(context.Background(), spec, engine.Cell{Row: 3, Col: 6})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range layout {
		fmt.Println(row)
	}
	// Output:
	// EMEEEMEEEEEE
	// MMEEEMEMEEEM
	// MEEEMEEEEEME
	// MEEEMEEEEMMM
	// EEMMMEEEEEEE
	// EEEEMEEEMEEE
}

func ExamplePlay() {
	// The 1 has its mine on one side or the other, and nothing tells which.
	game, err := engine.FromLayout([]string{"M1E"})
	if err != nil {
		log.Fatal(err)
	}
	if err := game.SetRules(engine.Rules{ForgiveForcedGuesses: true}); err != nil {
		log.Fatal(err)
	}
	guess := engine.Move{Action: engine.Reveal, Cell: engine.Cell{Row: 0, Col: 0}}
	_, minesMoved, err := solver.Play(context.Background(), game, guess)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.State(), game.Board(), minesMoved)
	// Output: won [B1M] true
}
