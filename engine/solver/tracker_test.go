package solver_test

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// riskByAnalysis works out a reveal's risk afresh.
func riskByAnalysis(t *testing.T, board []string, mines int, target engine.Cell) solver.Risk {
	t.Helper()
	a, err := solver.AnalyzeWith(t.Context(), board, mines, solver.Options{SkipSuggestion: true})
	wantError(t, err, nil)
	risk := solver.Risk{MineProbability: a.InteriorProbability, LowestProbability: 1}
	if a.InteriorCells > 0 {
		risk.LowestProbability = a.InteriorProbability
	}
	for _, odds := range a.Frontier {
		risk.LowestProbability = min(risk.LowestProbability, odds.MineProbability)
		if odds.Cell == target {
			risk.MineProbability = odds.MineProbability
		}
	}
	return risk
}

// closeTo allows for rounding, which never yields 0 or 1.
func closeTo(got, want float64) bool {
	return math.Abs(got-want) <= 1e-12 && (got == 0) == (want == 0) && (got == 1) == (want == 1)
}

func TestTrackerMatchesAnalysisOfEachPosition(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for seed := range 300 {
		spec := engine.Spec{Rows: 1 + rng.IntN(9), Cols: 2 + rng.IntN(9), FirstReveal: engine.FirstRevealUnprotected, Seed: strconv.Itoa(seed)}
		spec.Mines = rng.IntN(spec.Rows*spec.Cols/3 + 1)
		game, err := engine.New(spec)
		wantError(t, err, nil)
		wantError(t, game.SetRules(engine.Rules{Lives: 100}), nil)
		tracker, err := solver.NewTracker(game.Board(), spec.Mines)
		wantError(t, err, nil)

		for _, k := range rng.Perm(spec.Rows * spec.Cols) {
			board, c := game.Board(), at(k/spec.Cols, k%spec.Cols)
			if game.State() != engine.Playing || board[c.Row][c.Col] != 'E' {
				continue
			}
			got, err := tracker.Risk(t.Context(), []engine.Cell{c})
			wantError(t, err, nil)
			want := riskByAnalysis(t, board, spec.Mines, c)
			if !closeTo(got.MineProbability, want.MineProbability) || !closeTo(got.LowestProbability, want.LowestProbability) {
				t.Fatalf("%v has risk %+v, want %+v, with %d mines in\n%s", c, got, want, spec.Mines, picture(board))
			}
			if needless := want.MineProbability > 0 && want.LowestProbability == 0; needless != (got.SafeCell != nil) ||
				needless && (isOpen(board[got.SafeCell.Row][got.SafeCell.Col]) || riskByAnalysis(t, board, spec.Mines, *got.SafeCell).MineProbability > 0) {
				t.Fatalf("%v has the safe cell %v, with %d mines in\n%s", c, got.SafeCell, spec.Mines, picture(board))
			}
			change, err := game.Reveal(c.Row, c.Col)
			wantError(t, err, nil)
			wantError(t, tracker.Update(at(change.Area.Row, change.Area.Col), game.Region(change.Area)), nil)
		}
	}
}

func TestAChordRisksAnyOfItsCells(t *testing.T) {
	game := fairGame(t, rows("MEM/E2E/EEE"), engine.Rules{}, moveAt(engine.Flag, 2, 0), moveAt(engine.Flag, 2, 2))
	tracker, err := solver.NewTracker(game.Board(), 2)
	wantError(t, err, nil)
	risk, err := tracker.Risk(t.Context(), game.Targets(moveAt(engine.Chord, 1, 1)))
	wantError(t, err, nil)
	if !closeTo(risk.MineProbability, 27.0/28) || !closeTo(risk.LowestProbability, 0.25) || risk.SafeCell != nil {
		t.Errorf("got %+v, want a risk of 27/28, and 1/4 at the lowest", risk)
	}
}

func TestRisksAndSafeCellsMatchBruteForce(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(9, 9))
	withSafeCell := 0
	for range 3000 {
		board, mines := randomPosition(rng, 1+rng.IntN(4), 1+rng.IntN(7), 12)
		o := newOracle(board, mines)
		from := at(rng.IntN(len(board)), rng.IntN(len(board[0])))
		cells := slices.DeleteFunc(hiddenCells(board), func(engine.Cell) bool { return rng.IntN(4) > 0 })
		if slices.Contains(o.hidden, from) {
			cells = append(cells, from) // only a chord is made at a cell that it does not open
		}
		hits := slices.DeleteFunc(slices.Clone(o.layouts), func(l uint) bool { return l&o.set(cells) == 0 })

		want := solver.Risk{MineProbability: float64(len(hits)) / float64(len(o.layouts))}
		probabilities, nearest := o.probabilities(board), math.MaxInt
		for _, c := range o.hidden {
			down, across := c.Row-from.Row, c.Col-from.Col
			if d := down*down + across*across; len(hits) > 0 && probabilities[c.Row][c.Col] == 0 && d < nearest {
				want.SafeCell, nearest = &c, d
			}
		}
		tracker, err := solver.NewTracker(board, mines)
		wantError(t, err, nil)
		got, err := tracker.Risk(t.Context(), append([]engine.Cell{from}, cells...))
		wantError(t, err, nil)
		if !closeTo(got.MineProbability, want.MineProbability) || !reflect.DeepEqual(got.SafeCell, want.SafeCell) {
			t.Fatalf("%v from %v: got %v and %v, want %v and %v, with %d mines in\n%s",
				cells, from, got.MineProbability, got.SafeCell, want.MineProbability, want.SafeCell, mines, picture(board))
		}
		if got.SafeCell != nil {
			withSafeCell++
		}
	}
	if withSafeCell < 200 {
		t.Errorf("only %d risks had a safe cell", withSafeCell)
	}
}

func TestTrackerBudgetCoversTheGameAndIgnoresCancelledCalls(t *testing.T) {
	answers := func(interrupt bool) (answered int) {
		tracker, err := solver.NewTracker(islands(300), 450)
		wantError(t, err, nil)
		tracker.SetBudget(2_000_000)
		cells := hiddenCells(islands(300))[:1]
		for ; answered < 1000; answered++ {
			if interrupt {
				_, err = tracker.Risk(cancelAfter(t, 1), cells)
				if err == nil {
					t.Fatal("the count was too short to be cancelled")
				}
				if answered == 0 {
					wantError(t, err, context.Canceled)
				}
			}
			if _, err = tracker.Risk(t.Context(), cells); err != nil {
				break
			}
		}
		wantError(t, err, solver.ErrTooHard)
		return answered
	}
	if plain, interrupted := answers(false), answers(true); plain < 2 || interrupted != plain {
		t.Errorf("the budget paid for %d counts, and for %d between cancelled ones", plain, interrupted)
	}
}

func TestTrackerRefusesBadInput(t *testing.T) {
	_, err := solver.NewTracker(rows("EE/E"), 1)
	wantFieldError(t, err, "board", "row 1")

	tracker, err := solver.NewTracker(rows("1EEE"), 1)
	wantError(t, err, nil)
	wantFieldError(t, tracker.Update(at(0, 3), rows("EE")), "col", "4 is not")
	wantFieldError(t, tracker.Update(at(-1, 0), rows("E/E")), "row", "-1")
	wantFieldError(t, tracker.Update(at(0, 0), rows("9")), "board", "'9'")
	_, err = tracker.Risk(t.Context(), []engine.Cell{at(1, 0)})
	wantFieldError(t, err, "row", "1 is not")
	wantError(t, tracker.Update(at(0, 1), rows("B")), solver.ErrImpossible)
}
