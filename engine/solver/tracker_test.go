package solver_test

import (
	"context"
	"math"
	"math/rand/v2"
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
			change, err := game.Reveal(c.Row, c.Col)
			wantError(t, err, nil)
			wantError(t, tracker.Update(at(change.Area.Row, change.Area.Col), game.Region(change.Area)), nil)
		}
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
