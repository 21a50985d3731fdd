package engine_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
)

// A trial prepares some work, untimed, and returns it.
type trial func() (work func())

// medians times the trials in turn, round after round, so that noise meets them
// alike, and returns the median nanoseconds of each.
func medians(b *testing.B, rounds int, trials ...trial) []float64 {
	times := make([][]float64, len(trials))
	for range rounds * b.N {
		for i, prepare := range trials {
			work := prepare()
			runtime.GC()
			start := time.Now()
			work()
			times[i] = append(times[i], float64(time.Since(start)))
		}
	}
	result := make([]float64, len(trials))
	for i, all := range times {
		result[i] = median(all)
	}
	b.ReportMetric(0, "ns/op")
	return result
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func must[T engine.Change | *engine.Game](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// largeFlood returns a game, and a cell from which a reveal opens most of it.
func largeFlood(b *testing.B, layout []string) (*engine.Game, engine.Cell) {
	game := fromLayout(b, layout...)
	for row, text := range game.Solution() {
		if start := (engine.Cell{Row: row, Col: strings.IndexByte(text, 'B')}); start.Col >= 0 {
			trial := game.Clone()
			must(trial.Reveal(start.Row, start.Col))
			if trial.SafeCellsLeft() < game.SafeCellsLeft()/2 {
				return game, start
			}
		}
	}
	b.Fatal("no reveal opens half of the board")
	return nil, engine.Cell{}
}

func floodTrial(game *engine.Game, start engine.Cell, board *[]string) trial {
	return func() func() {
		game := game.Clone()
		return func() {
			game.FindBlanks()
			must(game.Reveal(start.Row, start.Col))
			*board = game.Board()
		}
	}
}

func square(side int, density float64) []string {
	return randomLayout(rand.New(rand.NewPCG(1, 1)), side, side, density)
}

func BenchmarkRevealAndBoard(b *testing.B) {
	for _, percent := range []float64{1, 9} {
		b.Run(fmt.Sprint(percent, "%mines"), func(b *testing.B) {
			layout := square(1000, percent/100)
			game, start := largeFlood(b, layout)
			var got, want []string
			ns := medians(b, 41, floodTrial(game, start, &got), func() func() {
				grid := byteGrid{1000, 1000, []byte(strings.Join(layout, ""))}
				return func() { grid.reveal(start.Row, start.Col); want = grid.board() }
			})
			if !slices.Equal(got, want) {
				b.Fatal("the engine and the baseline disagree")
			}
			b.ReportMetric(ns[0]/1e6, "ms")
			b.ReportMetric(ns[1]/ns[0], "x-baseline")
		})
	}
}

// BenchmarkDealExpert times placing the mines and writing every cell's count, which
// the baseline does as it deals and the engine only when asked for the solution.
func BenchmarkDealExpert(b *testing.B) {
	const boards = 500
	each := func(deal func(seed string)) trial {
		return func() func() {
			return func() {
				for seed := range boards {
					deal(strconv.Itoa(seed))
				}
			}
		}
	}
	ns := medians(b, 101,
		each(func(seed string) {
			must(engine.Deal(engine.Spec{Rows: 16, Cols: 30, Mines: 99, Seed: seed}, engine.Cell{})).Solution()
		}),
		each(func(seed string) { dealByteGrid(16, 30, 99, seed) }))
	b.ReportMetric(ns[0]/boards, "ns/board")
	b.ReportMetric(ns[1]/ns[0], "x-baseline")
}

var (
	expert = engine.Spec{Rows: 16, Cols: 30, Mines: 99}
	huge   = engine.Spec{Rows: 1000, Cols: 1000, Mines: 206_250} // as dense as expert
)

// BenchmarkSmallMove plays the same count of numbered cells, spread over each board.
func BenchmarkSmallMove(b *testing.B) {
	const moves = 200
	for _, action := range []engine.Action{engine.Reveal, engine.Flag} {
		on := func(spec engine.Spec) trial {
			spec.Seed = "small move"
			game := must(engine.Deal(spec, engine.Cell{}))
			var numbered []engine.Move
			for i, char := range strings.Join(game.Solution(), "") {
				if char != 'B' && char != 'M' {
					numbered = append(numbered, engine.Move{Action: action, Cell: engine.Cell{Row: i / spec.Cols, Col: i % spec.Cols}})
				}
			}
			rand.New(rand.NewPCG(1, 1)).Shuffle(len(numbered), func(i, j int) { numbered[i], numbered[j] = numbered[j], numbered[i] })
			return func() func() {
				game := game.Clone()
				return func() {
					for _, m := range numbered[:moves] {
						game.Region(must(game.Play(m)).Area)
					}
				}
			}
		}
		b.Run(action.String(), func(b *testing.B) {
			ns := medians(b, 201, on(expert), on(huge))
			b.ReportMetric(ns[0]/moves, "ns/expert-move")
			b.ReportMetric(ns[1]/ns[0], "huge/expert")
		})
	}
}

func BenchmarkStateSize(b *testing.B) {
	for _, spec := range []engine.Spec{expert, huge} {
		b.Run(fmt.Sprint(spec.Rows, "x", spec.Cols), func(b *testing.B) {
			live := func() float64 {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				return float64(stats.HeapAlloc)
			}
			games := make([]*engine.Game, 200)
			before := live()
			for i := range games {
				games[i] = newGame(b, spec)
				play(b, games[i], "flag 9,9; question 9,8; reveal 0,0")
			}
			size := (live() - before) / float64(len(games))
			runtime.KeepAlive(games)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(size, "bytes")
			b.ReportMetric(size/float64(spec.Rows*spec.Cols+1024), "of-byte-a-cell+1KiB")
		})
	}
}

// BenchmarkScaling compares the time per cell on two sizes of one kind of board.
// A linear flood gives a ratio near 1.
func BenchmarkScaling(b *testing.B) {
	for _, shape := range []struct {
		name   string
		layout func(side int) []string
	}{
		{"1%mines", func(side int) []string { return square(side, 0.01) }},
		{"spiral", spiral},
		{"comb", comb},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var board []string
			small, smallStart := largeFlood(b, shape.layout(1000))
			large, largeStart := largeFlood(b, shape.layout(10_000))
			ns := medians(b, 7, floodTrial(small, smallStart, &board), floodTrial(large, largeStart, &board))
			b.ReportMetric(ns[0]/1e6, "ns/cell")
			b.ReportMetric(ns[1]/100/ns[0], "10000/1000-per-cell")
		})
	}
}

// spiral winds one corridor, a single blank wide, from a corner to the middle.
func spiral(side int) []string {
	return drawLayout(side, side, func(row, col int) bool {
		if row < side/2 && col < side/2 {
			return min(row, col+4)%4 == 3 // here each ring leads into the next
		}
		return min(row, col, side-1-row, side-1-col)%4 == 3
	})
}

// comb winds one corridor down and up between teeth from the top and the bottom.
func comb(side int) []string {
	return drawLayout(side, side, func(row, col int) bool {
		return col%8 == 3 && row < side-3 || col%8 == 7 && row >= 3
	})
}
