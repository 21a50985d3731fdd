package solver_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

func layoutWhere(height, width int, mine func(row, col int) bool) []string {
	layout := make([]string, height)
	for row := range layout {
		line := []byte(strings.Repeat("E", width))
		for col := range line {
			if mine(row, col) {
				line[col] = 'M'
			}
		}
		layout[row] = string(line)
	}
	return layout
}

// A naiveZiNi plays by the definition, and works out every premium before each choice.
type naiveZiNi struct {
	solution []string
	cells    []engine.Cell // column by column
	done     map[engine.Cell]bool
	clicks   int
}

func (z *naiveZiNi) is(c engine.Cell, char byte) bool { return z.solution[c.Row][c.Col] == char }

func (z *naiveZiNi) around(c engine.Cell) (cells []engine.Cell) {
	for row := max(c.Row-1, 0); row < min(c.Row+2, len(z.solution)); row++ {
		for col := max(c.Col-1, 0); col < min(c.Col+2, len(z.solution[0])); col++ {
			if at(row, col) != c {
				cells = append(cells, at(row, col))
			}
		}
	}
	return cells
}

func (z *naiveZiNi) isLone(c engine.Cell) bool {
	return !z.is(c, 'M') && !z.is(c, 'B') && !slices.ContainsFunc(z.around(c), func(n engine.Cell) bool { return z.is(n, 'B') })
}

func (z *naiveZiNi) flood(c engine.Cell, done map[engine.Cell]bool) {
	if done[c] {
		return
	}
	done[c] = true
	if z.is(c, 'B') {
		for _, n := range z.around(c) {
			z.flood(n, done)
		}
	}
}

func (z *naiveZiNi) click(c engine.Cell) {
	if !z.done[c] {
		z.clicks++
		z.flood(c, z.done)
	}
}

func (z *naiveZiNi) premium(c engine.Cell) int {
	premium, counted := -1, map[engine.Cell]bool{}
	if !z.done[c] && !z.isLone(c) {
		premium--
	}
	for _, n := range z.around(c) {
		switch {
		case z.done[n]:
		case z.is(n, 'M'):
			premium--
		case z.isLone(n):
			premium++
		case z.is(n, 'B') && !counted[n]:
			premium++
			z.flood(n, counted)
		}
	}
	return premium
}

// step makes one choice, and reports false once the board is clear.
func (z *naiveZiNi) step() bool {
	best, highest := engine.Cell{}, -1
	for _, c := range z.cells {
		if !z.is(c, 'M') && !z.is(c, 'B') && z.premium(c) > highest {
			best, highest = c, z.premium(c)
		}
	}
	if highest < 0 {
		k := slices.IndexFunc(z.cells, func(c engine.Cell) bool { return !z.done[c] && (z.is(c, 'B') || z.isLone(c)) })
		if k >= 0 {
			z.click(z.cells[k])
		}
		return k >= 0
	}
	z.click(best)
	for _, n := range z.around(best) {
		if z.is(n, 'M') {
			z.click(n)
		}
		z.flood(n, z.done)
	}
	z.clicks++
	return true
}

func naiveEightWayZiNi(t *testing.T, layout []string) int {
	fewest := math.MaxInt
	for turn := range 8 {
		z := naiveZiNi{solution: fairGame(t, layout, engine.Rules{}).Solution(), done: map[engine.Cell]bool{}}
		for col := range len(layout[0]) {
			for row := range layout {
				z.cells = append(z.cells, at(row, col))
			}
		}
		for playing := true; playing; {
			playing = z.step()
		}
		fewest = min(fewest, z.clicks)

		// Transposing and flipping in turn passes through all eight images.
		if turn%2 == 0 {
			layout = layoutWhere(len(layout[0]), len(layout), func(row, col int) bool { return layout[col][row] == 'M' })
		} else {
			slices.Reverse(layout)
		}
	}
	return fewest
}

func TestZiNiMatchesItsDefinition(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(10, 10))
	for range 200 {
		density := []float64{0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.5, 1}[rng.IntN(8)]
		layout := layoutWhere(1+rng.IntN(8), 1+rng.IntN(9), func(int, int) bool { return rng.Float64() < density })
		got, err := solver.ZiNi(t.Context(), layout)
		wantError(t, err, nil)
		if want := naiveEightWayZiNi(t, layout); got != want {
			t.Fatalf("got %d, want %d, for\n%s", got, want, picture(layout))
		}
	}
}

func TestZiNiMatchesAnotherProgram(t *testing.T) {
	t.Parallel()
	for _, record := range recorded[recordedZiNi](t, "zini.jsonl") {
		got, err := solver.ZiNi(t.Context(), record.Layout)
		wantError(t, err, nil)
		if got != record.ZiNi {
			t.Errorf("got %d, want %d, for\n%s", got, record.ZiNi, picture(record.Layout))
		}
	}
}

func TestZiNiIgnoresOpenCells(t *testing.T) {
	if got, err := solver.ZiNi(t.Context(), rows("B1M1B")); got != 2 || err != nil {
		t.Errorf("got %d and %v, want 2", got, err)
	}
}

func TestZiNiRefusesBadInputAndStopsWhenCancelled(t *testing.T) {
	_, err := solver.ZiNi(t.Context(), nil)
	wantFieldError(t, err, "layout", "0 rows")
	_, err = solver.ZiNi(t.Context(), layoutWhere(257, 256, func(int, int) bool { return false }))
	wantFieldError(t, err, "layout", "65536")
	_, err = solver.ZiNi(cancelAfter(t, 2), layoutWhere(256, 256, func(row, col int) bool { return row%3 == 1 && col%3 == 1 }))
	wantError(t, err, context.Canceled)
}

// BenchmarkZiNi compares the time a cell at 256 x 256 with that at 64 x 64. Linear
// time gives a ratio near 1.
func BenchmarkZiNi(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, shape := range []struct {
		name string
		mine func(row, col int) bool
	}{
		{"expert-density", func(int, int) bool { return rng.IntN(480) < 99 }},
		{"one-opening", func(int, int) bool { return rng.IntN(100) == 0 }},
		{"many-openings", func(row, col int) bool { return row%4 == 0 && col%2 == 0 || row%2 == 0 && col%4 == 0 }},
		{"all-ties", func(row, col int) bool { return row%3 == 1 && col%3 == 1 }},
		{"no-chords", func(row, col int) bool { return (row+col)%2 == 0 }},
		{"comb", func(row, col int) bool { return row > 2 && col%4 == 0 }},
	} {
		b.Run(shape.name, func(b *testing.B) {
			layouts := [2][]string{layoutWhere(64, 64, shape.mine), layoutWhere(256, 256, shape.mine)}
			var times [2][]float64
			for b.Loop() {
				for k := range 14 {
					var err error
					times[k%2] = append(times[k%2], microsecondsOf(func() { _, err = solver.ZiNi(b.Context(), layouts[k%2]) }))
					wantError(b, err, nil)
				}
			}
			b.ReportMetric(median(times[1])/1000, "largest-ms")
			b.ReportMetric(median(times[1])/16/median(times[0]), "256/64-per-cell")
		})
	}
	b.Run("expert", func(b *testing.B) {
		game, err := engine.Deal(engine.Spec{Rows: 16, Cols: 30, Mines: 99, Seed: "zini"}, at(0, 0))
		wantError(b, err, nil)
		layout := game.Layout()
		var times []float64
		for b.Loop() {
			for range 101 {
				times = append(times, microsecondsOf(func() { _, err = solver.ZiNi(b.Context(), layout) }))
				wantError(b, err, nil)
			}
		}
		b.ReportMetric(median(times), "median-µs")
	})
}
