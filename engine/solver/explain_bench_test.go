package solver_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// BenchmarkExplain plays expert games without flags, which makes for the longest proofs.
// Wherever the safe cells in hand have run out, it explains the easiest safe cell and the
// last in reading order, or times the choice of a guess.
func BenchmarkExplain(b *testing.B) {
	const games = 100
	bestOfThree := func(call func() error) float64 {
		var times []float64
		for range 3 {
			began := time.Now()
			wantError(b, call(), nil)
			times = append(times, milliseconds(time.Since(began)))
		}
		return slices.Min(times)
	}
	var proofMS, overOdds, guessMS []float64
	advise := func(board []string) []engine.Cell {
		var a solver.Analysis
		oddsMS := bestOfThree(func() (err error) { a, err = solver.Odds(b.Context(), board, expert.Mines); return err })
		if len(a.Safe) == 0 {
			guessMS = append(guessMS, bestOfThree(func() (err error) { a, err = solver.Analyze(b.Context(), board, expert.Mines); return err }))
			return []engine.Cell{a.Suggestion.Cell}
		}
		for _, cell := range []*engine.Cell{nil, &a.Safe[len(a.Safe)-1]} {
			ms := bestOfThree(func() error { _, err := solver.Explain(b.Context(), board, expert.Mines, cell); return err })
			proofMS, overOdds = append(proofMS, ms), append(overOdds, ms/oddsMS)
		}
		return a.Safe
	}
	for b.Loop() {
		for seed := range games {
			spec := expert
			spec.Seed = "game " + strconv.Itoa(seed)
			game, err := engine.New(spec)
			wantError(b, err, nil)
			for moves := []engine.Cell{at(3, 3)}; revealAll(b, game, moves); {
				moves = advise(game.Board())
			}
		}
	}
	b.ReportMetric(float64(len(proofMS)/b.N), "proofs")
	b.ReportMetric(median(proofMS), "median-ms")
	b.ReportMetric(median(overOdds), "median-x-odds")
	b.ReportMetric(slices.Max(proofMS), "slowest-ms")
	b.ReportMetric(slices.Max(proofMS)/slices.Max(guessMS), "slowest-x-slowest-guess")
}
