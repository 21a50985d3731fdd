package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
)

func TestBitmapsAreInReadingOrderLowestBitFirst(t *testing.T) {
	game, err := engine.FromLayout([]string{"B1MEE", "E1EEB"})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := game.Flag(1, 3); err != nil {
		t.Fatal(err)
	}
	want := engine.Bitmaps{Mines: []byte{0b100, 0}, Open: []byte{0b1000011, 0b10}, Flags: []byte{0, 1}}
	if got := game.Bitmaps(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %08b, want %08b", got, want)
	}
}

func TestAGameFromBitmapsPlaysOnAsItsOriginal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rules := engine.Rules{Lives: 1000}
	describe := func(g *engine.Game) string {
		return fmt.Sprint(g.Board(), g.Dealt(), g.Mines(), g.MinesLeft(), g.SafeCellsLeft(), g.LivesLeft(), g.Stats())
	}
	for _, cols := range []int{2, 7, 63, 64, 65, 128, 131} {
		spec := engine.Spec{Rows: 5, Cols: cols, Mines: cols - 2, Seed: "bitmaps"}
		game, err := engine.New(spec)
		if err := errors.Join(err, game.SetRules(rules)); err != nil {
			t.Fatal(err)
		}
		for i := 0; i < 100 && game.State() == engine.Playing; i++ {
			restored, err := engine.FromBitmaps(spec, game.Bitmaps())
			if err := errors.Join(err, restored.SetRules(rules)); err != nil {
				t.Fatal(err)
			}
			move := engine.Move{Action: engine.Reveal + engine.Action(random.IntN(5))}
			move.Row, move.Col = random.IntN(spec.Rows), random.IntN(cols)
			want, _ := game.Play(move)
			got, _ := restored.Play(move)
			if got != want || describe(restored) != describe(game) {
				t.Fatalf("after %v: got %v %s, want %v %s", move, got, describe(restored), want, describe(game))
			}
		}
	}
}

func TestBitmapsThatDoNotFitAreRefused(t *testing.T) {
	for want, cells := range map[string]engine.Bitmaps{
		"layout: a bitmap of 1 bytes does not fit 3 x 3 cells": {Mines: []byte{1, 0}, Flags: []byte{1}},
		"layout: has open cells, but no bitmap of mines":       {Open: []byte{1, 0}},
	} {
		if _, err := engine.FromBitmaps(engine.Spec{Rows: 3, Cols: 3}, cells); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
