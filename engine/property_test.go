package engine_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/minesweeper/minesweeper/engine"
)

func TestAgreesWithNaiveRules(t *testing.T) {
	t.Parallel()
	for _, cols := range []int{1, 2, 3, 9, 62, 63, 64, 65, 66, 127, 128, 129, 193} {
		t.Run(fmt.Sprint(cols, " columns"), func(t *testing.T) {
			for seed := range uint64(60) {
				random := rand.New(rand.NewPCG(seed, uint64(cols)))
				playBoth(t, random, randomMidGame(random, 1+random.IntN(8), cols), 50)
			}
		})
	}
}

// These boards span many of the flood's bands, or have rows longer than one band.
func TestLargeBoardsAgreeWithNaiveRules(t *testing.T) {
	t.Parallel()
	for _, size := range [][2]int{{300, 5}, {70, 130}, {4, 4200}, {3, 8300}} {
		for seed, density := range []float64{0.005, 0.07} {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			playBoth(t, random, randomLayout(random, size[0], size[1], density), 16)
		}
	}
}

func TestWindingFloodsAgreeWithNaiveRules(t *testing.T) {
	for name, layout := range map[string][]string{"spiral": spiral(150), "comb": comb(150)} {
		game, oracle := fromLayout(t, layout...), newNaive(layout)
		play(t, game, "reveal 1,1")
		oracle.open(engine.Cell{Row: 1, Col: 1})
		if game.SafeCellsLeft() > 150 || !slices.Equal(game.Layout(), oracle.layout()) {
			t.Errorf("%s: got %q, want %q", name, game.Layout(), oracle.layout())
		}
	}
}

func randomLayout(random *rand.Rand, rows, cols int, density float64) []string {
	return drawLayout(rows, cols, func(_, _ int) bool { return random.Float64() < density })
}

func drawLayout(rows, cols int, mine func(row, col int) bool) []string {
	layout := make([]string, rows)
	for row := range layout {
		text := slices.Repeat([]byte{'E'}, cols)
		for col := range text {
			if mine(row, col) {
				text[col] = 'M'
			}
		}
		layout[row] = string(text)
	}
	return layout
}

// randomMidGame returns a layout in which any safe cell may be open, even a blank
// whose neighbours are not.
func randomMidGame(random *rand.Rand, rows, cols int) []string {
	n := newNaive(randomLayout(random, rows, cols, []float64{0, 0.01, 0.05, 0.15, 0.4, 0.85}[random.IntN(6)]))
	openShare := []float64{0, 0, 0.1, 0.6}[random.IntN(4)]
	for c := range n.all() {
		if !n.mine(c) && random.Float64() < openShare {
			n.shown[c.Row][c.Col] = n.number(c)
		}
	}
	return n.layout()
}

// randomMove begins with marks, to stand in the floods' way, and seldom ends the game.
func randomMove(random *rand.Rand, n *naive, turn int) engine.Move {
	m := engine.Move{Cell: engine.Cell{Row: random.IntN(len(n.shown)), Col: random.IntN(len(n.shown[0]))}}
	switch {
	case turn < 10 || n.mine(m.Cell) && random.IntN(20) >= 3*n.livesLeft()-2:
		m.Action = []engine.Action{engine.Flag, engine.Flag, engine.Question, engine.Unmark}[random.IntN(4)]
	case random.IntN(60) == 0:
		m.Action = engine.Resign
	default:
		m.Action = []engine.Action{engine.Reveal, engine.Reveal, engine.Chord, engine.Chord, engine.Flag}[random.IntN(5)]
	}
	return m
}

func playBoth(t *testing.T, random *rand.Rand, layout []string, mostMoves int) {
	t.Helper()
	game, oracle := fromLayout(t, layout...), newNaive(layout)
	oracle.rules = engine.Rules{Lives: []int{0, 0, 1, 2, 3, 30}[random.IntN(6)], KeepMinesHidden: random.IntN(4) == 0}
	if err := game.SetRules(oracle.rules); err != nil {
		t.Fatal(err)
	}
	game = game.Clone()
	type facts struct {
		Change                   engine.Change
		Board, Patch             []string
		State                    engine.State
		SafeCellsLeft, MinesLeft int
		LivesLeft, MinesExploded int
	}
	var moves []engine.Move
	for before := oracle.board(); len(moves) < mostMoves && oracle.state == engine.Playing; {
		m := randomMove(random, oracle, len(moves))
		moves = append(moves, m)
		change, err := game.Play(m)
		if err != nil {
			t.Fatal(err)
		}
		outcome, after := oracle.play(m), oracle.board()
		area := changedArea(before, after)
		want := facts{
			Change: engine.Change{Outcome: outcome, Area: area}, Board: after, Patch: cut(after, area), State: oracle.state,
			SafeCellsLeft: oracle.safeCellsLeft(), MinesLeft: oracle.minesLeft(),
			LivesLeft: oracle.livesLeft(), MinesExploded: count(oracle.all(), oracle.exploded),
		}
		got := facts{
			Change: change, Board: game.Board(), Patch: game.Region(area), State: game.State(),
			SafeCellsLeft: game.SafeCellsLeft(), MinesLeft: game.MinesLeft(),
			LivesLeft: game.LivesLeft(), MinesExploded: game.MinesExploded(),
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("%q after %v (-want +got):\n%s", layout, moves, diff)
		}
		before = after
	}
	if !slices.Equal(game.Solution(), oracle.solution()) || !slices.Equal(game.Layout(), oracle.layout()) {
		t.Fatalf("%q after %v: got %q, %q; want %q, %q", layout, moves, game.Solution(), game.Layout(), oracle.solution(), oracle.layout())
	}
	if want := oracle.stats(); game.Stats() != want || game.BBBV() != want.BBBV {
		t.Fatalf("%q after %v: got %+v and 3BV %d, want %+v", layout, moves, game.Stats(), game.BBBV(), want)
	}
}

func changedArea(before, after []string) engine.Rect {
	top, left, bottom, right := len(after), len(after[0]), -1, -1
	for row := range after {
		for col := range len(after[row]) {
			if before[row][col] != after[row][col] {
				top, left, bottom, right = min(top, row), min(left, col), max(bottom, row), max(right, col)
			}
		}
	}
	if bottom < 0 {
		return engine.Rect{}
	}
	return engine.Rect{Row: top, Col: left, Rows: bottom - top + 1, Cols: right - left + 1}
}

func cut(board []string, area engine.Rect) (rows []string) {
	for _, row := range board[area.Row:][:area.Rows] {
		rows = append(rows, row[area.Col:][:area.Cols])
	}
	return rows
}

func FuzzFromLayout(f *testing.F) {
	for _, layout := range []string{"EEM/.*E", "B1E1B/B1M1B/B111B", "E/EE", "2M", "É", "", "MMM/M8M/MMM"} {
		f.Add(layout, uint64(1))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		rows := strings.Split(text, "/")
		game, err := engine.FromLayout(rows)
		if err != nil {
			if bad, ok := errors.AsType[*engine.FieldError](err); !ok || bad.Field != "layout" {
				t.Fatalf("got %v, want a FieldError on layout", err)
			}
			return
		}
		if got, want := strings.Join(game.Layout(), "/"), strings.NewReplacer(".", "E", "*", "M").Replace(text); got != want {
			t.Fatalf("Layout() = %q, want %q", got, want)
		}
		playBoth(t, rand.New(rand.NewPCG(seed, 0)), game.Layout(), 50)
	})
}
