package solver_test

import (
	"context"
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// Each benchmark does a fixed amount of work in one iteration, so run them with
// -benchtime 1x.

var expert = engine.Spec{Rows: 16, Cols: 30, Mines: 99}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// BenchmarkOdds compares the solver with the times recorded for two others, which
// are for the odds alone. A ratio is their time over ours, so higher is better.
func BenchmarkOdds(b *testing.B) {
	b.Run("alone", func(b *testing.B) { benchmarkPositions(b, solver.Odds) })
	b.Run("with-suggestion", func(b *testing.B) { benchmarkPositions(b, solver.Analyze) })
}

func benchmarkPositions(b *testing.B, analyze func(context.Context, []string, int) (solver.Analysis, error)) {
	const rounds = 101
	positions := recordedPositions(b)
	times := make([][]float64, len(positions))
	for b.Loop() {
		for range rounds {
			for k, p := range positions {
				began := time.Now()
				if _, err := analyze(b.Context(), p.Rows, p.Mines); err != nil {
					b.Fatal(err)
				}
				times[k] = append(times[k], milliseconds(time.Since(began)))
			}
		}
	}

	var expertMS, expertRatios []float64
	slowestMS, worstRatio := 0.0, math.Inf(1)
	for k, p := range positions {
		ms := median(times[k])
		slowestMS, worstRatio = max(slowestMS, ms), min(worstRatio, p.JSMinesweeperMS/ms)
		if len(p.Rows) == expert.Rows && len(p.Rows[0]) == expert.Cols && p.Mines == expert.Mines {
			expertMS, expertRatios = append(expertMS, ms), append(expertRatios, p.ToollibMS/ms)
		}
	}
	b.ReportMetric(median(expertMS), "median-expert-ms")
	b.ReportMetric(median(expertRatios), "median-expert-x-toollib")
	b.ReportMetric(slowestMS, "slowest-ms")
	b.ReportMetric(worstRatio, "worst-x-jsminesweeper")
}

// BenchmarkWinRate plays games by Analyze alone, on one goroutine, and reports the
// share won with the half-width of its 95 % confidence interval. The time a game
// includes the engine's. The flag -games sets how many are played by each rule.
func BenchmarkWinRate(b *testing.B) {
	for _, level := range []struct {
		name    string
		spec    engine.Spec
		opening engine.Cell
	}{
		{name: "beginner", spec: engine.Spec{Rows: 9, Cols: 9, Mines: 10}, opening: at(2, 2)},
		{name: "intermediate", spec: engine.Spec{Rows: 16, Cols: 16, Mines: 40}, opening: at(2, 2)},
		{name: "expert", spec: expert, opening: at(3, 3)},
	} {
		b.Run(level.name+"/safe", func(b *testing.B) {
			benchmarkWins(b, level.spec, engine.FirstRevealSafe, at(0, 0))
		})
		b.Run(level.name+"/opening", func(b *testing.B) {
			benchmarkWins(b, level.spec, engine.FirstRevealOpening, level.opening)
		})
	}
}

func benchmarkWins(b *testing.B, spec engine.Spec, promise engine.FirstReveal, start engine.Cell) {
	spec.FirstReveal = promise
	games := float64(*solver.Games)
	var won float64
	for b.Loop() {
		won = float64(wins(b, spec, start, *solver.Games)) / games
	}
	b.ReportMetric(100*won, "%won")
	b.ReportMetric(196*math.Sqrt(won*(1-won)/games), "±%")
	b.ReportMetric(milliseconds(b.Elapsed())/float64(b.N)/games, "ms/game")
}

// BenchmarkDealNoGuess reports the mean time to deal a board from its middle.
func BenchmarkDealNoGuess(b *testing.B) {
	for _, size := range dealSizes {
		b.Run(specName(size.spec), func(b *testing.B) {
			spec := size.spec
			for b.Loop() {
				for seed := range size.thorough {
					spec.Seed = "board " + strconv.Itoa(seed)
					if _, err := solver.DealNoGuess(b.Context(), spec, at(spec.Rows/2, spec.Cols/2)); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(milliseconds(b.Elapsed())/float64(b.N*size.thorough), "ms/board")
		})
	}
}

// BenchmarkClearNoGuess is TestNoGuessBoardsAreClearedBySafeCells with many more
// seeds. It fails on the first ErrTooHard or guess.
func BenchmarkClearNoGuess(b *testing.B) {
	for _, size := range dealSizes {
		b.Run(specName(size.spec), func(b *testing.B) {
			var boards int
			for b.Loop() {
				boards = checkDeals(b, size.spec, size.thorough)
			}
			b.ReportMetric(float64(boards), "boards-cleared")
		})
	}
}

// BenchmarkTooHard reports how long it takes to use up each budget.
func BenchmarkTooHard(b *testing.B) {
	b.Run("deal", func(b *testing.B) {
		for b.Loop() {
			_, err := solver.DealNoGuess(b.Context(), hopeless(5000), at(0, 0))
			wantError(b, err, solver.ErrTooHard)
		}
	})
	b.Run("odds", func(b *testing.B) {
		board, mines := lattice(255)
		b.ReportAllocs()
		for b.Loop() {
			_, err := solver.Odds(b.Context(), board, mines)
			wantError(b, err, solver.ErrTooHard)
		}
	})
}
