package solver_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// eachFairMove plays expert games soundly, and shows observe each move before it is made.
func eachFairMove(b *testing.B, games int, observe func(game *engine.Game, move engine.Move, guess bool)) {
	for seed := range games {
		spec := expert
		spec.Seed = strconv.Itoa(seed)
		game := dealFair(b, spec, fair)
		playSoundly(b, game, func(move engine.Move, guess bool) { observe(game, move, guess) })
	}
}

func microsecondsOf(work func()) float64 {
	began := time.Now()
	work()
	return 1000 * milliseconds(time.Since(began))
}

// BenchmarkFairMove reports what the fair rules cost over whole expert games.
func BenchmarkFairMove(b *testing.B) {
	var stands, solves []float64
	for b.Loop() {
		eachFairMove(b, 100, func(game *engine.Game, move engine.Move, _ bool) {
			var stood bool
			stands = append(stands, microsecondsOf(func() { stood = solver.Stands(game, move) }))
			if !stood {
				solves = append(solves, timePlay(b, game, move).microseconds)
			}
		})
	}
	b.ReportMetric(100-100*float64(len(solves))/float64(len(stands)), "%stand")
	b.ReportMetric(median(stands), "median-stands-µs")
	b.ReportMetric(median(solves), "median-other-play-µs")
}

type timedPlay struct {
	microseconds float64
	minesMoved   bool
}

// timePlay plays a move on a copy of game.
func timePlay(b *testing.B, game *engine.Game, move engine.Move) (result timedPlay) {
	game = game.Clone()
	var err error
	result.microseconds = microsecondsOf(func() { _, result.minesMoved, err = solver.Play(b.Context(), game, move) })
	wantError(b, err, nil)
	return result
}

// BenchmarkLayAnew compares the whole of a forgiven move that lays the mines anew with
// the odds alone of its position.
func BenchmarkLayAnew(b *testing.B) {
	var times, ratios []float64
	for b.Loop() {
		eachFairMove(b, 300, func(game *engine.Game, move engine.Move, guess bool) {
			if !guess {
				return
			}
			board := game.Board()
			var err error
			odds := microsecondsOf(func() { _, err = solver.Odds(b.Context(), board, game.Mines()) })
			wantError(b, err, nil)
			if played := timePlay(b, game, move); played.minesMoved {
				times, ratios = append(times, played.microseconds), append(ratios, played.microseconds/odds)
			}
		})
	}
	b.ReportMetric(float64(len(times)), "moves")
	b.ReportMetric(median(times), "median-µs")
	b.ReportMetric(median(ratios), "median-x-odds")
}
