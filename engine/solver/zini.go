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
// a lone number, which touches no blank. A number's score is one more than the clicks
// saved by chording it now: the hidden units that this reveals, less the flags, and less
// a reveal that an opening would have made anyway.
type ziniPlayer struct {
	grid
	solution       []byte // M, B or 1-8, and 0 in the frame
	inUnit         []bool // a blank or a lone number
	doneBy         []int  // 0 until a cell is open or flagged; then itself, or the start of a flood
	score, initial []int8
	clicks         int

	// best holds a score for each cell, by its rank in the order that breaks ties. There
	// it may be too high but never too low, so only the winner's needs checking.
	best tournament
	rank []int
}

func newZiNiPlayer(solution []string) *ziniPlayer {
	const notANumber = -64 // a score that never rises to 0
	g := newGrid(len(solution), len(solution[0]))
	n := g.size()
	z := &ziniPlayer{grid: g, solution: make([]byte, n), inUnit: make([]bool, n), doneBy: make([]int, n), rank: make([]int, n)}
	z.score, z.initial = make([]int8, n), slices.Repeat([]int8{notANumber}, n)
	z.best = newTournament(g.rows * g.cols)
	for row, line := range solution {
		copy(z.solution[z.index(row, 0):], line)
	}
	// Every score ends at 0, so finishing all the cells once tells where each starts.
	for i := range z.all() {
		isBlank := func(step int) bool { return z.solution[i+step] == 'B' }
		z.inUnit[i] = isBlank(0) || z.solution[i] != 'M' && !slices.ContainsFunc(z.around[:], isBlank)
		z.finish(i)
	}
	for i, char := range z.solution {
		if '1' <= char && char <= '8' {
			z.initial[i] = -z.score[i]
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

// clearBoard chords the best number while any has a score above 0, and otherwise
// reveals the first hidden unit. It returns the clicks.
func (z *ziniPlayer) clearBoard(order []int) int {
	clear(z.doneBy)
	copy(z.score, z.initial)
	z.clicks = 0
	for rank, i := range order {
		z.rank[i] = rank
		z.best.set(rank, max(z.score[i], 0))
	}
	for _, i := range order {
		for z.best.highest() > 0 {
			number := order[z.best.winner()]
			if z.score[number] == z.best.highest() {
				z.chord(number)
			}
			z.best.set(z.rank[number], max(z.score[number], 0))
		}
		if z.inUnit[i] {
			z.click(i)
		}
	}
	return z.clicks
}

// chord reveals number i if it is hidden, flags its mines, and chords it.
func (z *ziniPlayer) chord(i int) {
	z.click(i)
	for _, step := range &z.around {
		if z.solution[i+step] == 'M' {
			z.click(i + step)
		} else {
			z.finish(i + step)
		}
	}
	z.clicks++
}

// click opens or flags cell i with a click of its own, unless that is done.
func (z *ziniPlayer) click(i int) {
	z.clicks += oneIf(z.doneBy[i] == 0)
	z.finish(i)
}

// finish opens or flags cell i, unless that is done, and corrects the scores.
func (z *ziniPlayer) finish(i int) {
	switch {
	case z.doneBy[i] != 0:
	case z.solution[i] == 'B':
		z.flood(i)
	case z.solution[i] == 'M':
		for _, step := range &z.around {
			z.raise(i + step)
		}
	case z.inUnit[i]:
		for _, step := range &z.around {
			z.score[i+step]--
		}
	default:
		z.raise(i)
	}
	z.doneBy[i] = i
}

func (z *ziniPlayer) raise(i int) {
	z.score[i]++
	if z.score[i] > 0 {
		z.best.set(z.rank[i], z.score[i])
	}
}

// flood opens the opening of a blank. Each number on its edge loses that one unit. If
// it was hidden, it also needs no reveal now, so its score stays the same.
func (z *ziniPlayer) flood(start int) {
	for todo := append(make([]int, 0, 64), start); len(todo) > 0; {
		i := pop(&todo)
		for _, step := range &z.around {
			switch n := i + step; {
			case z.doneBy[n] == 0 && z.solution[n] == 'B':
				todo = append(todo, n)
			case z.doneBy[n] != 0 && z.doneBy[n] != start:
				z.score[n]--
			}
			z.doneBy[i+step] = start
		}
	}
}
