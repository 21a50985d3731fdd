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
	board := newZiNiBoard(game.Solution())
	b := newBudget(ctx, math.MaxInt)
	fewest := math.MaxInt
	for symmetry := range 8 {
		clicks := newZiNiPlayer(board, board.order(symmetry)).clear(b)
		if b.err != nil {
			return 0, b.err
		}
		fewest = min(fewest, clicks)
	}
	return fewest, nil
}

// A ziniKind is what a cell is to the greedy player.
type ziniKind uint8

const (
	ziniFrame ziniKind = iota
	ziniMine
	ziniBlank
	ziniLone   // a number that touches no blank
	ziniBorder // a number that touches one
)

type ziniCell struct {
	kind ziniKind
	done bool // open, or for a mine, flagged
	// premium is the clicks saved by chording a number now: the hidden lone numbers
	// and openings that this reveals, less the flags, the chord, and a reveal that an
	// opening would have made anyway.
	premium int8
	opening int32 // for a blank, its index in ziniBoard.openings
}

// A ziniBoard is a layout with every cell hidden.
type ziniBoard struct {
	grid
	cells    []ziniCell
	openings [][]int // the blanks and the border of each, with no cell twice
}

func newZiNiBoard(solution []string) *ziniBoard {
	z := &ziniBoard{grid: newGrid(len(solution), len(solution[0]))}
	z.cells = make([]ziniCell, z.size())
	for row, line := range solution {
		for col, char := range []byte(line) {
			c := &z.cells[z.index(row, col)]
			switch char {
			case 'M':
				c.kind = ziniMine
			case 'B':
				c.kind = ziniBlank
			default:
				c.kind, c.premium = ziniLone, int8(-1-numberOn(char))
			}
		}
	}
	z.findOpenings()
	for i := range z.all() {
		c := &z.cells[i]
		c.premium -= int8(oneIf(c.kind == ziniBorder))
		for _, step := range &z.around {
			c.premium += int8(oneIf(z.cells[i+step].kind == ziniLone))
		}
	}
	return z
}

// findOpenings lists the openings, and adds each to the premiums of its border.
func (z *ziniBoard) findOpenings() {
	foundFrom := make([]int, len(z.cells)) // the first blank of the latest opening to hold a cell
	for first := range z.all() {
		if z.cells[first].kind != ziniBlank || foundFrom[first] != 0 {
			continue
		}
		foundFrom[first] = first
		opening := []int{first}
		for k := 0; k < len(opening); k++ {
			c := &z.cells[opening[k]]
			if c.kind != ziniBlank {
				c.kind = ziniBorder
				c.premium++
				continue
			}
			c.opening = int32(len(z.openings))
			for _, step := range &z.around {
				if n := opening[k] + step; z.cells[n].kind != ziniFrame && foundFrom[n] != first {
					foundFrom[n] = first
					opening = append(opening, n)
				}
			}
		}
		z.openings = append(z.openings, opening)
	}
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

// A ziniPlayer clears a board once. It corrects premiums as cells change, so each cell
// costs a few steps of the tournament, whatever the board's shape.
type ziniPlayer struct {
	ziniBoard
	order  []int // ties go to the earlier cell
	rank   []int // each cell's place in order
	best   tournament
	clicks int
}

func newZiNiPlayer(board *ziniBoard, order []int) *ziniPlayer {
	z := &ziniPlayer{ziniBoard: *board, order: order, rank: make([]int, len(board.cells)), best: newTournament(len(order))}
	z.cells = slices.Clone(board.cells)
	for rank, i := range order {
		z.rank[i] = rank
		z.addPremium(i, 0)
	}
	return z
}

// clear chords the best number while any has a premium of 0 or more, and otherwise
// reveals the first hidden blank or lone number. It returns the clicks.
func (z *ziniPlayer) clear(b *budget) int {
	const stepsPerClick = 32
	for _, i := range z.order {
		for rank, ok := z.best.winner(); ok; rank, ok = z.best.winner() {
			z.chord(z.order[rank])
			if !b.spend(stepsPerClick) {
				return 0
			}
		}
		if kind := z.cells[i].kind; kind == ziniBlank || kind == ziniLone {
			z.click(i)
		}
	}
	b.spend(len(z.order))
	return z.clicks
}

// chord reveals number i if it is hidden, flags its mines, and chords it.
func (z *ziniPlayer) chord(i int) {
	z.click(i)
	for _, step := range &z.around {
		if z.cells[i+step].kind == ziniMine {
			z.click(i + step)
		} else {
			z.finish(i + step)
		}
	}
	z.clicks++
}

// click opens or flags cell i with a click of its own, unless that is done.
func (z *ziniPlayer) click(i int) {
	z.clicks += oneIf(!z.cells[i].done)
	z.finish(i)
}

// finish opens a safe cell or flags a mine, unless that is done.
func (z *ziniPlayer) finish(i int) {
	c := &z.cells[i]
	if c.done {
		return
	}
	c.done = true
	switch c.kind {
	case ziniMine:
		z.addAround(i, 1)
	case ziniLone:
		z.addAround(i, -1)
	case ziniBorder:
		z.addPremium(i, 1)
	case ziniBlank:
		for _, n := range z.openings[c.opening] {
			z.addPremium(n, int8(oneIf(!z.cells[n].done)-1))
			z.cells[n].done = true
		}
	}
}

func (z *ziniPlayer) addAround(i int, change int8) {
	for _, step := range &z.around {
		z.addPremium(i+step, change)
	}
}

// addPremium changes the premium of cell i, if it is a number.
func (z *ziniPlayer) addPremium(i int, change int8) {
	if c := &z.cells[i]; c.kind == ziniLone || c.kind == ziniBorder {
		c.premium += change
		z.best.set(z.rank[i], max(c.premium+1, 0))
	}
}
