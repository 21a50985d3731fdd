package solver

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// An answerKey is a stuck position from the end of a real game, small enough for
// the endgame search to say what every guess is worth.
type answerKey struct {
	*trial
	*endgame
}

func answerKeys(t *testing.T) []answerKey {
	t.Helper()
	const games, fewestLayouts, mostLayouts = 500, 10, 200
	safest := ladder()[0].strategy
	var keys []answerKey
	for seed := range games {
		game := newTrial(t, seed)
		for !game.won() {
			layouts := game.c.layouts.over(one)
			if fewestLayouts <= layouts && layouts <= mostLayouts && game.p.undecided <= maxEndgameCells {
				key := answerKey{trial: game.clone()}
				key.endgame = newEndgame(key.p, key.c, newBudget(t.Context(), math.MaxInt))
				key.list(0, 0, key.p.mines)
				keys = append(keys, key)
			}
			if !game.reveal(game.choose(safest)) {
				break
			}
		}
	}
	return keys
}

// counted returns the scenario of a board on which each X is a known mine.
func counted(t *testing.T, board []string, mines int) *scenario {
	t.Helper()
	p, err := parse(board, mines)
	if err != nil {
		t.Fatal(err)
	}
	game := trial{tb: t, scenario: scenario{p: p, c: new(counter)}}
	game.count()
	return &game.scenario
}

// regret returns the share of the layouts that guessing cell i gives away.
func (key answerKey) regret(i int) float64 {
	all := slices.Clone(key.layouts)
	_, best := key.bestGuess(all, 0)
	wins := key.endgame.reveal(all, 0, slices.Index(key.cells, i), 0)
	return float64(best-wins) / float64(len(all))
}

func TestDeadCellShowsOneNumber(t *testing.T) {
	t.Parallel()
	dead := 0
	for _, key := range answerKeys(t) {
		for k, i := range key.cells {
			if !key.isDead(i) {
				continue
			}
			dead++
			if key.informs(key.layouts, k) {
				t.Errorf("%v is living in\n%s", key.p.locate(i), strings.Join(key.solution, "\n"))
			}
		}
	}
	if dead == 0 {
		t.Error("no cell was dead")
	}
}

func TestSureFiftyFiftyIsBestPlayedFirst(t *testing.T) {
	t.Parallel()
	sure, possible := 0, 0
	for _, key := range answerKeys(t) {
		swaps := key.likelySwaps(defaultStrategy.minFiftyFifty, key.budget)
		free := key.weighFiftyFifties(key.candidates(maxInteriorCandidates), swaps, key.budget)
		for _, g := range free {
			if g.safety > 0.5+rounding {
				possible++
				continue
			}
			sure++
			if regret := key.regret(g.cell); regret > 0 {
				t.Errorf("%v gives away %v in\n%s", key.p.locate(g.cell), regret, strings.Join(key.solution, "\n"))
			}
		}
	}
	if sure == 0 || possible == 0 {
		t.Errorf("the free guesses were in %d sure 50/50s and %d possible ones, want some of each", sure, possible)
	}
}

// Endgames are searched in full, but they are the only positions in which the
// look-ahead can be held against the truth.
func TestLookAheadGivesAwayLessThanTheSafestCell(t *testing.T) {
	t.Parallel()
	safest, deep := ladder()[0].strategy, defaultStrategy
	deep.endgameLayouts = 0
	var before, after float64
	for _, key := range answerKeys(t) {
		before += key.regret(key.choose(safest))
		after += key.regret(key.choose(deep))
	}
	if after >= before/2 {
		t.Errorf("the safest cells give away %v games and the look-ahead %v, want under half of that", before, after)
	}
}

// The only mine is beside the 1, which proves 400 cells of the interior safe. They
// must not make a guess look better than its safety.
func TestInteriorThatTheTotalDecidesIsNotReached(t *testing.T) {
	board := []string{"1" + strings.Repeat("E", 201), strings.Repeat("E", 202)}
	game := counted(t, board, 1)
	s := search{root: game, budget: newBudget(t.Context(), math.MaxInt)}
	guesses := game.candidates(1)
	s.rate(guesses)
	if best := guesses[0]; best.rating > best.safety+0.01 {
		t.Errorf("%v is rated %v, want about %v at most", game.p.locate(best.cell), best.rating, best.safety)
	}
}
