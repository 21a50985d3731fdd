package solver_test

import (
	"context"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

func mustExplain(tb testing.TB, board []string, mines int, cell *engine.Cell) []solver.Deduction {
	tb.Helper()
	steps, err := solver.Explain(tb.Context(), board, mines, cell)
	if err != nil {
		tb.Fatalf("%v for %v with %d mines in\n%s", err, cell, mines, picture(board))
	}
	return steps
}

// checkAllProofs holds the proof of each hidden cell, and that of the easiest safe
// one, to be sound, complete, minimal and the easiest. It passes them on to visit,
// with the cells that they could have ended on.
func checkAllProofs(t *testing.T, ch *proofChecker, visit func(steps []solver.Deduction, given mineCounts, goals []engine.Cell)) {
	t.Helper()
	least := ch.leastHardness(nil)
	check := func(cell *engine.Cell, goals []engine.Cell) {
		t.Helper()
		steps, given, least := mustExplain(t, ch.board, ch.mines, cell), ch.given(cell), least
		if len(goals) == 0 {
			if len(steps) > 0 {
				t.Fatalf("got %+v for %v, which is in doubt with %d mines in\n%s", steps, cell, ch.mines, picture(ch.board))
			}
			return
		}
		ch.check(t, steps, cell)
		if cell != nil && ch.board[cell.Row][cell.Col] == 'F' {
			least = ch.leastHardness(cell)
		}
		want := least[slices.MinFunc(goals, func(a, b engine.Cell) int { return least[a] - least[b] })]
		if hardness(steps...) != want {
			t.Fatalf("got %+v for %v, want a hardness of %d with %d mines in\n%s", steps, cell, want, ch.mines, picture(ch.board))
		}
		visit(steps, given, goals)
	}
	var safe []engine.Cell
	for _, c := range ch.hidden {
		switch mine, certain := ch.certain[c]; {
		case !certain && touchesOpen(ch.board, c), !certain && c == ch.hidden[0]:
			check(&c, nil)
		case certain && ch.board[c.Row][c.Col] != 'X':
			check(&c, []engine.Cell{c})
			if mine == 0 {
				safe = append(safe, c)
			}
		}
	}
	check(nil, safe)
}

// markedPosition opens some safe cells of a random layout. It flags some mines and some
// safe cells, and explodes some mines.
func markedPosition(rng *rand.Rand, height, width, hidden int) (board []string, mines int) {
	order := rng.Perm(height * width)
	mined := order[:hidden*(20+rng.IntN(50))/100]
	board = make([]string, height)
	for i := range height * width {
		c, char := at(i/width, i%width), byte(0)
		switch place := slices.Index(order, i); {
		case place < len(mined):
			char = "EEEEEEEE?FFX"[rng.IntN(12)]
		case place < hidden:
			char = "EEEEEEEEEE?F"[rng.IntN(12)]
		default:
			around := slices.DeleteFunc(slices.Clone(mined), func(m int) bool { return !adjacent(c, at(m/width, m%width)) })
			char = "B12345678"[len(around)]
		}
		board[c.Row] += string(char)
	}
	return board, len(mined)
}

func TestProofsMatchBruteForce(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(20, 1))
	for range 300 {
		height, width := 2+rng.IntN(4), 4+rng.IntN(3)
		board, mines := markedPosition(rng, height, width, min(height*width*2/3, 15))
		odds := newOracle(board, mines).probabilities(board)
		ch := newProofChecker(board, mines, func(c engine.Cell) float64 { return odds[c.Row][c.Col] })
		checkAllProofs(t, ch, func(steps []solver.Deduction, given mineCounts, goals []engine.Cell) {
			// The search for the shortest proof may give up on a long one.
			if hardness(steps...) == 1 && len(steps) > 1 {
				if fewest := ch.fewestSingles(given, goals); fewest <= 7 && len(steps) != fewest {
					t.Fatalf("got %+v, want %d steps with %d mines in\n%s", steps, fewest, mines, picture(board))
				}
			}
		})
	}
}

// Steps of four or more numbers are too rare on the smallest boards.
func TestProofsOfEveryHardness(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(20, 5))
	var byHardness [mineTotal + 1]int
	for range 25 {
		board, mines := markedPosition(rng, 10, 10, 60)
		checkAllProofs(t, checkerByOdds(t, board, mines), func(steps []solver.Deduction, _ mineCounts, _ []engine.Cell) {
			byHardness[hardness(steps...)]++
		})
	}
	if slices.Contains(byHardness[1:], 0) {
		t.Errorf("got %v proofs by hardness, want some of each", byHardness[1:])
	}
}

// Here, dropping numbers from all that are linked leaves more than the fewest that will do.
func TestProofsOfFourAndFiveNumbersAreSearchedFor(t *testing.T) {
	t.Parallel()
	for board, mines := range map[string]int{
		"1111F?E/2E1?243/E43E?F?/EEEEF3E/35E534E/EEEEEFE": 16,
		"FFXEEEB/E53E33E/F3E3EEE/24FE332/F4EEEE1/EEE22F1": 15,
	} {
		checkAllProofs(t, checkerByOdds(t, rows(board), mines), func([]solver.Deduction, mineCounts, []engine.Cell) {})
	}
}

func TestProofsOfRecordedPositions(t *testing.T) {
	t.Parallel()
	for _, p := range recordedPositions(t) {
		checkAllProofs(t, checkerByOdds(t, p.Rows, p.Mines), func([]solver.Deduction, mineCounts, []engine.Cell) {})
	}
}

// checkerByOdds is for a position that is too large to try every layout of.
func checkerByOdds(tb testing.TB, board []string, mines int) *proofChecker {
	tb.Helper()
	a, err := solver.Odds(tb.Context(), board, mines)
	if err != nil {
		tb.Fatal(err)
	}
	return newProofChecker(board, mines, func(c engine.Cell) float64 {
		switch {
		case slices.Contains(a.Safe, c):
			return 0
		case slices.Contains(a.CertainMines, c):
			return 1
		}
		return 0.5
	})
}

// revealAll reveals cells, and reports whether the game goes on.
func revealAll(tb testing.TB, game *engine.Game, cells []engine.Cell) bool {
	tb.Helper()
	for _, c := range cells {
		_, err := game.Reveal(c.Row, c.Col)
		if wantError(tb, err, nil); game.State() != engine.Playing {
			return false
		}
	}
	return true
}

func TestHardBoardsAreClearedByProofsAlone(t *testing.T) {
	t.Parallel()
	for seed, spec := range append(slices.Repeat([]engine.Spec{{Rows: 9, Cols: 9, Mines: 18}}, 20), expert, expert) {
		spec.Seed = "proofs " + strconv.Itoa(seed/2)
		layout, err := solver.DealGraded(t.Context(), spec, at(4, 4), solver.Hard)
		wantError(t, err, nil)
		game, err := engine.FromLayout(layout)
		wantError(t, err, nil)
		placesFlags, hardest := seed%2 == 1, 0
		for moves := []engine.Cell{at(4, 4)}; revealAll(t, game, moves); {
			steps := mustExplain(t, game.Board(), spec.Mines, nil)
			checkerByOdds(t, game.Board(), spec.Mines).check(t, steps, nil)
			moves, hardest = steps[len(steps)-1].Safe, max(hardest, hardness(steps...))
			for _, step := range steps {
				if !placesFlags {
					break
				}
				for _, c := range step.Mines {
					_, err := game.Flag(c.Row, c.Col)
					wantError(t, err, nil)
				}
			}
		}
		if game.State() != engine.Won || hardest < 3 {
			t.Errorf("ended as %v with a hardness of %d on\n%s", game.State(), hardest, picture(layout))
		}
	}
}

func TestExplainRefusesBadQuestions(t *testing.T) {
	explain := func(board string, mines int, cell engine.Cell) error {
		_, err := solver.Explain(t.Context(), rows(board), mines, &cell)
		return err
	}
	wantFieldError(t, explain("1EE", 1, at(0, 0)), "cell", "row 0, column 0 is open")
	wantFieldError(t, explain("1EE", 1, at(-1, 1)), "cell.row", "-1")
	wantFieldError(t, explain("1EE", 1, at(0, 3)), "cell.col", "3")
	wantFieldError(t, explain("1E/E", 1, at(0, 1)), "board", "row 1")
	wantFieldError(t, explain("1EE", 4, at(0, 1)), "mines", "4")
	// The cell has an easy proof, but the position has no layout.
	wantError(t, explain("1EE2", 1, at(0, 1)), solver.ErrImpossible)
	wantError(t, explain("1EE", 3, at(0, 1)), solver.ErrImpossible)
}

// longChains are the largest boards on which each step needs the one before.
var longChains = []struct {
	board        []string
	mines        int
	cell         engine.Cell
	steps, level int
}{
	{[]string{strings.Repeat("1E", 32768)}, 16384, at(0, 65535), 32768, 1},
	{[]string{strings.Repeat("1", 32766), strings.Repeat("E", 32766)}, 10922, at(1, 32765), 10922, 2},
}

func TestLongChainsFitTheBudget(t *testing.T) {
	t.Parallel()
	for _, test := range longChains {
		steps := mustExplain(t, test.board, test.mines, &test.cell)
		if len(steps) != test.steps || hardness(steps...) != test.level || !slices.Contains(steps[len(steps)-1].Safe, test.cell) {
			t.Errorf("got %d steps that end with %+v, want %d", len(steps), steps[len(steps)-1], test.steps)
		}
	}
}

func TestExplainOnTheLargestSquare(t *testing.T) {
	t.Parallel()
	steps := mustExplain(t, islands(3), 3, nil)
	if want := solver.MaxCells - 3*10; len(steps) != 1 || len(steps[0].Safe) < want || len(steps[0].Text) > 300 {
		t.Errorf("got %d steps, the first with %d safe cells and the text %q", len(steps), len(steps[0].Safe), steps[0].Text)
	}
	board, mines := lattice(255)
	_, err := solver.Explain(t.Context(), board, mines, nil)
	wantError(t, err, solver.ErrTooHard)
}

func TestExplainStopsWhenCancelled(t *testing.T) {
	t.Parallel()
	chain := longChains[0]
	for _, polls := range []int{0, 30, 300} {
		ctx := cancelAfter(t, polls)
		_, err := solver.Explain(ctx, chain.board, chain.mines, &chain.cell)
		if wantError(t, err, context.Canceled); ctx.polls != -1 {
			t.Errorf("looked at the context %d more times", -1-ctx.polls)
		}
	}
}

// Wherever the budget runs out, the result is ErrTooHard and never a part of a proof.
func TestEveryStageHeedsTheBudget(t *testing.T) {
	t.Parallel()
	for _, test := range wordings {
		want := mustExplain(t, rows(test.board), test.mines, &test.cell)
		for steps := 0; ; steps += 40 + steps/100 {
			got, err := solver.ExplainWithin(t.Context(), rows(test.board), test.mines, &test.cell, steps)
			if err == nil && reflect.DeepEqual(got, want) {
				break
			}
			wantError(t, err, solver.ErrTooHard)
		}
	}
}
