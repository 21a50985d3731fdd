package solver

import (
	"context"
	"math"
	"slices"
)

// ZiNi returns the 8-way ZiNi of a layout: the clicks in which a standard greedy
// player clears it from fully hidden, with flags and chords. The player breaks ties
// by place, so this is the least over the board's eight turns and mirror images.
//
// The layout is as [engine.FromLayout] takes it. The error is an [*engine.FieldError]
// for one that is malformed or has over [MaxCells], or matches the error of ctx.
func ZiNi(ctx context.Context, layout []string) (int, error) {
	game, err := gameOn(layout)
	if err != nil {
		return 0, err
	}
	z := newZiNiPlayer(game.Solution())
	fewest := math.MaxInt
	for symmetry := range 8 {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		fewest = min(fewest, z.clearBoard(z.order(symmetry)))
	}
	return fewest, nil
}

// A ziniPlayer clears a board greedily. A unit is what the 3BV counts: an opening, or
// a lone number, which touches no blank.
type ziniPlayer struct {
	grid
	solution []byte // M, B or 1-8, and 0 in the frame
	unit     []int  // for a blank or a lone number, the first cell of its unit
	done     []bool // open, or for a mine, flagged
	clicks   int
	todo     []int // the stack of finish

	// best holds a score for each cell, by its rank in the order that breaks ties. A
	// score may be too high but never too low, so only the winner's needs checking.
	best tournament
	rank []int
}

func newZiNiPlayer(solution []string) *ziniPlayer {
	g := newGrid(len(solution), len(solution[0]))
	n := g.size()
	z := &ziniPlayer{grid: g, solution: make([]byte, n), unit: make([]int, n), done: make([]bool, n), rank: make([]int, n)}
	z.best = newTournament(g.rows * g.cols)
	for row, line := range solution {
		copy(z.solution[z.index(row, 0):], line)
	}
	for i := range z.all() {
		if z.solution[i] == 'B' {
			z.finish(i, func(opened int) { z.unit[opened] = i * oneIf(z.solution[opened] == 'B') })
		}
	}
	for i := range z.all() {
		if !z.done[i] && z.solution[i] != 'M' {
			z.unit[i] = i
		}
	}
	return z
}

// order lists the cells as they are read in one of the eight symmetries of a board,
// whose three bits mirror the rows, mirror the columns and read column by column.
func (g *grid) order(symmetry int) []int {
	order := make([]int, g.rows*g.cols)
	for k := range order {
		row, col := k/g.cols, k%g.cols
		if symmetry&4 != 0 {
			row, col = k%g.rows, k/g.rows
		}
		if symmetry&2 != 0 {
			col = g.cols - 1 - col
		}
		if symmetry&1 != 0 {
			row = g.rows - 1 - row
		}
		order[k] = g.index(row, col)
	}
	return order
}

// clearBoard chords the best number while any has a premium of 0 or more, and otherwise
// reveals the first hidden unit. It returns the clicks.
func (z *ziniPlayer) clearBoard(order []int) int {
	clear(z.done)
	z.clicks = 0
	for rank, i := range order {
		z.rank[i] = rank
		z.rescore(i)
	}
	for _, i := range order {
		for z.best.highest() > 0 {
			number := order[z.best.winner()]
			if z.score(number) == z.best.highest() {
				z.chord(number)
			}
			z.rescore(number)
		}
		if z.unit[i] != 0 {
			z.click(i)
		}
	}
	return z.clicks
}

// score returns one more than the premium of a number, or 0 if that is negative. The
// premium is the clicks saved by chording it now: the hidden units that this reveals,
// less the flags, the chord, and a reveal that an opening would have made anyway.
func (z *ziniPlayer) score(i int) int8 {
	units, clicks := make([]int, 0, 8), oneIf(!z.done[i] && z.unit[i] == 0)
	for _, step := range &z.around {
		switch n := i + step; {
		case z.done[n]:
		case z.solution[n] == 'M':
			clicks++
		case z.unit[n] != 0 && !slices.Contains(units, z.unit[n]):
			units = append(units, z.unit[n])
		}
	}
	return int8(max(len(units)-clicks, 0))
}

func (z *ziniPlayer) rescore(i int) {
	if '1' <= z.solution[i] && z.solution[i] <= '8' {
		z.best.set(z.rank[i], z.score(i))
	}
}

// chord reveals number i if it is hidden, flags its mines, and chords it.
func (z *ziniPlayer) chord(i int) {
	z.click(i)
	for _, step := range &z.around {
		if z.solution[i+step] == 'M' {
			z.click(i + step)
		} else {
			z.finish(i+step, z.rescore)
		}
	}
	z.clicks++
}

// click opens or flags cell i with a click of its own, unless that is done.
func (z *ziniPlayer) click(i int) {
	if z.done[i] {
		return
	}
	z.clicks++
	z.finish(i, z.rescore)
	if z.solution[i] == 'M' {
		for _, step := range &z.around {
			z.rescore(i + step)
		}
	}
}

// finish marks cell i as done, and all of its opening if it is a blank. It visits
// each cell that was not done before.
func (z *ziniPlayer) finish(i int, visit func(int)) {
	z.todo = append(z.todo, i)
	for len(z.todo) > 0 {
		i := pop(&z.todo)
		if z.done[i] {
			continue
		}
		z.done[i] = true
		visit(i)
		if z.solution[i] == 'B' {
			for _, step := range &z.around {
				z.todo = append(z.todo, i+step)
			}
		}
	}
}
