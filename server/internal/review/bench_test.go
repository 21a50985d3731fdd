//go:build unix

package review

import (
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// A wonGame has the board before each of its moves, which are all reveals.
type wonGame struct {
	layout    []string
	moves     []engine.Move
	positions [][]string
	log       *gamelog.Log
}

// winExpert plays the solver's advice, one cell at a time. Like a person, it takes
// the safe cell nearest to its last move. It returns nil if it loses.
func winExpert(b *testing.B, seed int) *wonGame {
	last := engine.Cell{Row: 3, Col: 3}
	game, err := engine.Deal(engine.Spec{Rows: 16, Cols: 30, Mines: 99, Seed: strconv.Itoa(seed)}, last)
	must(b, err)
	won := &wonGame{layout: game.Layout()}
	distance := func(c engine.Cell) int {
		return (c.Row-last.Row)*(c.Row-last.Row) + (c.Col-last.Col)*(c.Col-last.Col)
	}
	for {
		won.positions = append(won.positions, game.Board())
		won.moves = append(won.moves, reveal(last.Row, last.Col))
		_, err := game.Reveal(last.Row, last.Col)
		must(b, err)
		switch game.State() {
		case engine.Won:
			won.log = logOf(b, won.layout, won.moves, onePlayer)
			return won
		case engine.Lost:
			return nil
		}
		a, err := solver.Analyze(b.Context(), game.Board(), game.Mines())
		must(b, err)
		if len(a.Safe) == 0 {
			last = a.Suggestion.Cell
		} else {
			last = slices.MinFunc(a.Safe, func(x, y engine.Cell) int { return distance(x) - distance(y) })
		}
	}
}

// cpuTime returns the seconds of CPU that the process spends during work.
func cpuTime(b *testing.B, work func()) float64 {
	var before, after syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	work()
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	return time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()).Seconds()
}

// BenchmarkReviewExpert compares the CPU time of a whole review of a won expert game, replay and
// statistics included, with the odds alone of each of its positions, whose text is
// ready-made. The two take turns.
func BenchmarkReviewExpert(b *testing.B) {
	const games, rounds = 30, 5
	var won []*wonGame
	for seed := 0; len(won) < games; seed++ {
		if game := winExpert(b, seed); game != nil {
			won = append(won, game)
		}
	}
	for b.Loop() {
		var reviewing, solving float64
		for range rounds {
			reviewing += cpuTime(b, func() {
				for _, game := range won {
					reviewOf(b, game.log)
				}
			})
			solving += cpuTime(b, func() {
				for _, game := range won {
					solveEach(b, game.positions)
				}
			})
		}
		b.ReportMetric(reviewing*1000/(games*rounds), "review-ms")
		b.ReportMetric(solving*1000/(games*rounds), "each-position-ms")
		b.ReportMetric(reviewing/solving, "review/each-position")
	}
}

func solveEach(b *testing.B, positions [][]string) {
	for _, board := range positions {
		if _, err := solver.AnalyzeWith(b.Context(), board, 99, solver.Options{SkipSuggestion: true}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkReviewLongGame reviews wins of 50,000 and 500,000 reveals, on boards too
// large for the solver. The CPU time for a move should not grow.
func BenchmarkReviewLongGame(b *testing.B) {
	for _, rows := range []int{100, 1000} {
		b.Run(strconv.Itoa(rows)+"x1000", func(b *testing.B) {
			layout, moves := striped(rows, 1000)
			log := logOf(b, layout, moves, onePlayer)
			for b.Loop() {
				seconds := cpuTime(b, func() { reviewOf(b, log) })
				b.ReportMetric(seconds*1e9/float64(len(moves)), "ns/move")
			}
		})
	}
}
