package solver_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// dealSizes are the boards that must never end in ErrTooHard, with how many
// seeds to try from each start in a test and in the benchmark.
var dealSizes = []struct {
	spec            engine.Spec
	quick, thorough int
}{
	{engine.Spec{Rows: 9, Cols: 9, Mines: 10}, 50, 1000},
	{engine.Spec{Rows: 9, Cols: 9, Mines: 35}, 50, 1000},
	{engine.Spec{Rows: 16, Cols: 30, Mines: 99}, 20, 1000},
	{engine.Spec{Rows: 16, Cols: 30, Mines: 170}, 20, 1000},
	{engine.Spec{Rows: 100, Cols: 100, Mines: 2000}, 1, 50},
}

func specName(s engine.Spec) string { return fmt.Sprintf("%dx%d-%d", s.Rows, s.Cols, s.Mines) }

// checkDeals deals and clears boards from a corner, an edge and the middle. It
// returns how many.
func checkDeals(tb testing.TB, spec engine.Spec, seeds int) (boards int) {
	tb.Helper()
	for _, start := range []engine.Cell{at(0, 0), at(spec.Rows-1, spec.Cols/2), at(spec.Rows/2, spec.Cols/2)} {
		for seed := range seeds {
			spec.Seed = "board " + strconv.Itoa(seed)
			layout, err := solver.DealNoGuess(tb.Context(), spec, start)
			if err != nil {
				tb.Fatalf("%+v from %v: %v", spec, start, err)
			}
			checkNoGuess(tb, layout, spec, start)
			boards++
		}
	}
	return boards
}

func checkNoGuess(tb testing.TB, layout []string, spec engine.Spec, start engine.Cell) {
	tb.Helper()
	text := picture(layout)
	if len(layout) != spec.Rows || strings.Count(text, "M") != spec.Mines || strings.Count(text, "E") != spec.Rows*spec.Cols-spec.Mines {
		tb.Fatalf("%+v gave\n%s", spec, text)
	}
	game, err := engine.FromLayout(layout)
	if err != nil {
		tb.Fatal(err)
	}
	guesses := play(tb, game, spec.Mines, start)
	if guesses > 0 || game.State() != engine.Won || game.Board()[start.Row][start.Col] != 'B' {
		tb.Fatalf("%+v from %v took %d guesses and ended as\n%s", spec, start, guesses, picture(game.Board()))
	}
}

func TestNoGuessBoardsAreClearedBySafeCells(t *testing.T) {
	for _, size := range dealSizes {
		t.Run(specName(size.spec), func(t *testing.T) { checkDeals(t, size.spec, size.quick) })
	}
}

// hopeless is a spec with no solution: on two rows, no number can tell which
// cell of its column holds a lone mine.
func hopeless(cols int) engine.Spec { return engine.Spec{Rows: 2, Cols: cols, Mines: 1} }

func TestHopelessSpecIsRefused(t *testing.T) {
	_, err := solver.DealNoGuess(t.Context(), hopeless(8), at(0, 0))
	wantError(t, err, solver.ErrTooHard)
}

func TestAnySpecGivesANoGuessBoardOrNone(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(3, 3))
	const specs = 250
	refused := 0
	for seed := range specs {
		spec := engine.Spec{Rows: 1 + rng.IntN(9), Cols: 1 + rng.IntN(9), Seed: strconv.Itoa(seed)}
		spec.Mines = rng.IntN(spec.Rows*spec.Cols - min(3, spec.Rows)*min(3, spec.Cols) + 1)
		start := at(rng.IntN(spec.Rows), rng.IntN(spec.Cols))
		switch layout, err := solver.DealNoGuess(t.Context(), spec, start); {
		case errors.Is(err, solver.ErrTooHard):
			refused++
		case err != nil:
			t.Fatalf("%+v from %v: %v", spec, start, err)
		default:
			checkNoGuess(t, layout, spec, start)
		}
	}
	if refused > specs/5 {
		t.Errorf("%d of %d specs were refused", refused, specs)
	}
}

func TestDealDependsOnSeedAndStartAlone(t *testing.T) {
	deal := func(seed string, promise engine.FirstReveal, start engine.Cell) []string {
		spec := engine.Spec{Rows: 16, Cols: 30, Mines: 170, FirstReveal: promise, Seed: seed}
		layout, err := solver.DealNoGuess(t.Context(), spec, start)
		if err != nil {
			t.Fatal(err)
		}
		return layout
	}
	first := deal("a", engine.FirstRevealDefault, at(8, 15))
	if !slices.Equal(first, deal("a", engine.FirstRevealOpening, at(8, 15))) {
		t.Error("one seed and start gave two boards")
	}
	if slices.Equal(first, deal("b", engine.FirstRevealDefault, at(8, 15))) {
		t.Error("two seeds gave one board")
	}
	if slices.Equal(first, deal("a", engine.FirstRevealDefault, at(8, 16))) {
		t.Error("two starts gave one board")
	}
	secret := deal("", engine.FirstRevealDefault, at(8, 15))
	if slices.Equal(secret, deal("", engine.FirstRevealDefault, at(8, 15))) {
		t.Error("an empty seed gave the same board twice")
	}
}

func wonByStart(t *testing.T, spec engine.Spec, start engine.Cell, grade solver.Difficulty) bool {
	t.Helper()
	layout, err := solver.DealGraded(t.Context(), spec, start, grade)
	wantError(t, err, nil)
	checkNoGuess(t, layout, spec, start)
	return fairGame(t, layout, engine.Rules{}, engine.Move{Action: engine.Reveal, Cell: start}).State() == engine.Won
}

func TestNoGuessBoardsAreNotWonByTheirStart(t *testing.T) {
	t.Parallel()
	for _, mines := range []int{1, 3, 70} {
		for _, grade := range []solver.Difficulty{solver.AnyDifficulty, solver.Easy} {
			for seed := range 50 {
				spec := engine.Spec{Rows: 9, Cols: 9, Mines: mines, Seed: strconv.Itoa(seed)}
				if wonByStart(t, spec, at(4, 4), grade) {
					t.Errorf("%+v gave an %v board that its start wins", spec, grade)
				}
			}
		}
	}
}

func TestASpecThatItsStartAlwaysWinsIsStillDealt(t *testing.T) {
	t.Parallel()
	for _, spec := range []engine.Spec{{Rows: 9, Cols: 9}, {Rows: 2, Cols: 9, Mines: 12}, {Rows: 1, Cols: 9, Mines: 6}} {
		spec.Seed = "always"
		if !wonByStart(t, spec, at(0, 0), solver.AnyDifficulty) {
			t.Errorf("%+v has a board that its start does not win", spec)
		}
	}
}

func TestRepairsDoNotHeapMinesFarFromTheStart(t *testing.T) {
	spec := engine.Spec{Rows: 16, Cols: 30, Mines: 170}
	const boards, farCols = 100, 5
	far := 0
	for seed := range boards {
		spec.Seed = strconv.Itoa(seed)
		layout, err := solver.DealNoGuess(t.Context(), spec, at(8, 0))
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range layout {
			far += strings.Count(line[spec.Cols-farCols:], "M")
		}
	}
	if even := boards * spec.Mines * farCols / spec.Cols; far > even*5/4 {
		t.Errorf("the far columns hold %d mines; an even share is %d", far, even)
	}
}

func TestDealRefusesBadInput(t *testing.T) {
	for _, test := range []struct {
		spec         engine.Spec
		start        engine.Cell
		field, shows string
	}{
		{engine.Spec{Cols: 9}, at(0, 0), "rows", "0"},
		{engine.Spec{Rows: 9, Cols: -1}, at(0, 0), "cols", "-1"},
		{engine.Spec{Rows: 257, Cols: 256}, at(0, 0), "rows", "65536"},
		{engine.Spec{Rows: 9, Cols: 9, Mines: -1}, at(0, 0), "mines", "-1"},
		{engine.Spec{Rows: 9, Cols: 9, Mines: 73}, at(0, 0), "mines", "72"},
		{engine.Spec{Rows: 9, Cols: 9}, at(9, 0), "start.row", "9 is not in the range 0 to 8"},
		{engine.Spec{Rows: 9, Cols: 9}, at(0, -1), "start.col", "-1"},
		{engine.Spec{Rows: 9, Cols: 9, FirstReveal: engine.FirstRevealSafe}, at(0, 0), "first_reveal", "safe"},
		{engine.Spec{Rows: 9, Cols: 9, FirstReveal: engine.FirstRevealUnprotected}, at(0, 0), "first_reveal", "unprotected"},
		{engine.Spec{Rows: 9, Cols: 9, FirstReveal: 9}, at(0, 0), "first_reveal", "9"},
	} {
		_, err := solver.DealNoGuess(t.Context(), test.spec, test.start)
		wantFieldError(t, err, test.field, test.shows)
	}
}

func TestDealStopsWhenCancelled(t *testing.T) {
	_, err := solver.DealNoGuess(cancelAfter(t, 3), hopeless(5000), at(0, 0))
	wantError(t, err, context.Canceled)
}
