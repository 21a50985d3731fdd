package solver

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
)

// A variant is a strategy under comparison.
type variant struct {
	name string
	strategy
}

// ladder builds defaultStrategy up one idea at a time. To try a new idea, add a
// rung at the end.
func ladder() []variant {
	s := strategy{minFiftyFifty: math.Inf(1), rounds: []round{{guesses: 1}}}
	rungs := []variant{{name: "safest", strategy: s}}
	s.endgameLayouts = defaultStrategy.endgameLayouts
	rungs = append(rungs, variant{name: "endgame", strategy: s})
	s.rounds = defaultStrategy.rounds[:1]
	rungs = append(rungs, variant{name: "one-move", strategy: s})
	s.minFiftyFifty = defaultStrategy.minFiftyFifty
	rungs = append(rungs, variant{name: "fifty-fifties", strategy: s})
	s.rounds = defaultStrategy.rounds[:3]
	rungs = append(rungs, variant{name: "deep", strategy: s})
	s.interiorSurcharge = defaultStrategy.interiorSurcharge
	rungs = append(rungs, variant{name: "interior-surcharge", strategy: s})
	return append(rungs, variant{name: "deeper", strategy: defaultStrategy})
}

// BenchmarkStrategies plays each rung of the ladder against the one before it, on
// the same expert boards, half from a safe corner and half from an opening. It
// reports the gain in points of win rate, and the half-width of its 95 %
// confidence interval. The seeds are for tuning: BenchmarkWinRate has others.
func BenchmarkStrategies(b *testing.B) {
	rungs := ladder()
	for k := 1; k < len(rungs); k++ {
		b.Run(rungs[k].name, func(b *testing.B) {
			var gain, margin float64
			for b.Loop() {
				gain, margin = compare(b, rungs[k-1].strategy, rungs[k].strategy, *Games)
			}
			b.ReportMetric(100*gain, "%gained")
			b.ReportMetric(100*margin, "±%")
		})
	}
}

// BenchmarkGuess times the choice of every guess in expert games, without the odds
// that come before it.
func BenchmarkGuess(b *testing.B) {
	var times []time.Duration
	for b.Loop() {
		for seed := range *Games {
			t := newTrial(b, seed)
			for alive := true; alive && !t.won(); {
				began := time.Now()
				i := t.choose(defaultStrategy)
				times = append(times, time.Since(began))
				alive = t.reveal(i)
			}
		}
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "slowest-ms")
}

func TestComparisonFavoursNeitherSide(t *testing.T) {
	t.Parallel()
	const games = 40
	rungs := ladder()
	x, y := rungs[0].strategy, rungs[2].strategy
	if gain, _ := compare(t, y, y, games); gain != 0 {
		t.Errorf("a strategy gains %v on itself", gain)
	}
	gain, _ := compare(t, x, y, games)
	loss, _ := compare(t, y, x, games)
	if gain == 0 || gain != -loss {
		t.Errorf("got %v one way and %v the other", gain, loss)
	}
}

// compare returns how much more often after wins than before does.
func compare(tb testing.TB, before, after strategy, games int) (gain, margin float64) {
	tb.Helper()
	var sum, squares float64
	for seed := range games {
		d := newTrial(tb, seed).difference(before, after)
		sum += d
		squares += d * d
	}
	n := float64(games)
	gain = sum / n
	return gain, 1.96 * math.Sqrt((squares/n-gain*gain)/n)
}

// A trial plays one board on the solver's own position, which is far quicker than
// through Analyze.
type trial struct {
	tb       testing.TB
	solution []string
	scenario
}

// newTrial deals a board and plays it up to its first guess.
func newTrial(tb testing.TB, seed int) *trial {
	tb.Helper()
	spec := engine.Spec{Rows: 16, Cols: 30, Mines: 99, Seed: "tuning " + strconv.Itoa(seed), FirstReveal: engine.FirstRevealSafe}
	var start engine.Cell
	if seed%2 == 1 {
		spec.FirstReveal, start = engine.FirstRevealOpening, engine.Cell{Row: 3, Col: 3}
	}
	game, err := engine.Deal(spec, start)
	if err != nil {
		tb.Fatal(err)
	}
	p := newPosition(newGrid(spec.Rows, spec.Cols), spec.Mines)
	t := &trial{tb: tb, solution: game.Solution(), scenario: scenario{p: p, c: new(counter)}}
	t.reveal(p.index(start.Row, start.Col))
	return t
}

// difference returns the score of after less that of before. They share the game
// until they first guess differently.
func (t *trial) difference(before, after strategy) float64 {
	for !t.won() {
		ours, theirs := t.choose(before), t.choose(after)
		if ours != theirs {
			return t.clone().score(after, theirs) - t.score(before, ours)
		}
		if !t.reveal(ours) {
			break
		}
	}
	return 0
}

// score guesses cell i and plays on. It returns 1 for a win and 0 for a loss, less
// the luck of each guess. Luck averages zero, so taking it out leaves the mean as
// it is and narrows the spread.
func (t *trial) score(s strategy, i int) float64 {
	const worthOfSurviving = 0.6 // any value is unbiased; one near the truth is best
	luck := 0.0
	for {
		luck -= worthOfSurviving * t.safety(i)
		if !t.reveal(i) {
			return -luck
		}
		luck += worthOfSurviving
		if t.won() {
			return 1 - luck
		}
		i = t.choose(s)
	}
}

// reveal opens cell i, and then every cell that is proved safe. It reports false
// if i is a mine.
func (t *trial) reveal(i int) bool {
	if t.number(i) < 0 {
		return false
	}
	t.p.markSafe(i)
	for len(t.p.safe) > 0 {
		for len(t.p.safe) > 0 {
			next := pop(&t.p.safe)
			t.p.show(next, t.number(next))
			t.p.deduce()
		}
		t.count()
	}
	return true
}

// number returns what cell i shows, or -1 for a mine.
func (t *trial) number(i int) int {
	at := t.p.locate(i)
	return slices.Index([]byte("B12345678"), t.solution[at.Row][at.Col])
}

func (t *trial) won() bool { return t.p.undecided == 0 }

func (t *trial) count() {
	if err := t.c.count(t.p, newBudget(t.tb.Context(), oddsSteps)); err != nil {
		t.tb.Fatal(err)
	}
	markCertain(t.p, t.c)
}

func (t *trial) choose(s strategy) int {
	return s.choose(t.tb.Context(), t.p, t.c)
}

func (t *trial) clone() *trial {
	twin := &trial{tb: t.tb, solution: t.solution, scenario: scenario{p: new(position), c: new(counter)}}
	twin.p.copyFrom(t.p)
	twin.count()
	return twin
}
