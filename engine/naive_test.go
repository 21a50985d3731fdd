package engine_test

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/minesweeper/minesweeper/engine"
)

// naive is the rules written cell by cell: the oracle for the bit planes.
type naive struct {
	shown [][]byte // what the player sees while the game goes on
	mines map[engine.Cell]bool
	state engine.State
	rules engine.Rules
}

func newNaive(layout []string) *naive {
	n := &naive{mines: map[engine.Cell]bool{}}
	for row, text := range layout {
		n.shown = append(n.shown, []byte(text))
		for col, char := range text {
			if char == 'M' {
				n.mines[engine.Cell{Row: row, Col: col}] = true
				n.shown[row][col] = 'E'
			}
		}
	}
	return n
}

func (n *naive) within(top, left, bottom, right int) iter.Seq[engine.Cell] {
	return func(yield func(engine.Cell) bool) {
		for row := max(top, 0); row <= min(bottom, len(n.shown)-1); row++ {
			for col := max(left, 0); col <= min(right, len(n.shown[0])-1); col++ {
				if !yield(engine.Cell{Row: row, Col: col}) {
					return
				}
			}
		}
	}
}

func (n *naive) all() iter.Seq[engine.Cell] { return n.within(0, 0, engine.MaxSide, engine.MaxSide) }

func (n *naive) around(c engine.Cell) iter.Seq[engine.Cell] {
	return n.within(c.Row-1, c.Col-1, c.Row+1, c.Col+1)
}

func count(cells iter.Seq[engine.Cell], is func(engine.Cell) bool) (total int) {
	for c := range cells {
		if is(c) {
			total++
		}
	}
	return total
}

func (n *naive) at(c engine.Cell) byte       { return n.shown[c.Row][c.Col] }
func (n *naive) mine(c engine.Cell) bool     { return n.mines[c] }
func (n *naive) flagged(c engine.Cell) bool  { return n.at(c) == 'F' }
func (n *naive) exploded(c engine.Cell) bool { return n.at(c) == 'X' }
func (n *naive) openable(c engine.Cell) bool { return n.at(c) == 'E' || n.at(c) == '?' }
func (n *naive) closed(c engine.Cell) bool   { return n.openable(c) || n.flagged(c) }

func (n *naive) safeCellsLeft() int {
	return count(n.all(), func(c engine.Cell) bool { return n.closed(c) && !n.mine(c) })
}

func (n *naive) minesLeft() int {
	if n.state == engine.Won {
		return 0
	}
	left := len(n.mines) - count(n.all(), n.flagged)
	if n.rules.Lives >= 2 {
		left -= count(n.all(), n.exploded)
	}
	return left
}

func (n *naive) livesLeft() int {
	return max(cmp.Or(n.rules.Lives, 1)-count(n.all(), n.exploded), 0)
}

// number returns a safe cell's character once it is open.
func (n *naive) number(c engine.Cell) byte {
	if mines := count(n.around(c), n.mine); mines > 0 {
		return strconv.Itoa(mines)[0]
	}
	return 'B'
}

func (n *naive) open(c engine.Cell) {
	switch {
	case !n.openable(c):
	case n.mine(c):
		n.shown[c.Row][c.Col] = 'X'
	default:
		n.shown[c.Row][c.Col] = n.number(c)
		if n.at(c) == 'B' {
			for near := range n.around(c) {
				n.open(near)
			}
		}
	}
}

func (n *naive) play(m engine.Move) engine.Outcome {
	safeBefore := n.safeCellsLeft()
	switch {
	case m.Action == engine.Resign:
		n.state = engine.Resigned
		return engine.Applied
	case m.Action == engine.Chord:
		near := n.around(m.Cell)
		found := count(near, n.flagged) + count(near, n.exploded)
		if n.closed(m.Cell) || n.exploded(m.Cell) || found != count(near, n.mine) || count(near, n.openable) == 0 {
			return engine.NoChord
		}
		for c := range near {
			n.open(c)
		}
	case !n.closed(m.Cell):
		return engine.AlreadyOpen
	case m.Action != engine.Reveal:
		mark := map[engine.Action]byte{engine.Flag: 'F', engine.Question: '?', engine.Unmark: 'E'}[m.Action]
		if n.at(m.Cell) == mark {
			return engine.SameMark
		}
		n.shown[m.Row][m.Col] = mark
		return engine.Applied
	case n.flagged(m.Cell):
		return engine.Flagged
	default:
		n.open(m.Cell)
	}
	if n.livesLeft() == 0 {
		n.state = engine.Lost
	} else if safeBefore > 0 && n.safeCellsLeft() == 0 {
		n.state = engine.Won
	}
	return engine.Applied
}

func (n *naive) draw(char func(engine.Cell) byte) []string {
	rows := make([]string, len(n.shown))
	for row := range rows {
		var text []byte
		for c := range n.within(row, 0, row, engine.MaxSide) {
			text = append(text, char(c))
		}
		rows[row] = string(text)
	}
	return rows
}

func (n *naive) board() []string {
	showMines := n.state == engine.Won || n.state != engine.Playing && !n.rules.KeepMinesHidden
	return n.draw(func(c engine.Cell) byte {
		switch {
		case showMines && n.mine(c) && n.openable(c):
			return 'M'
		case showMines && !n.mine(c) && n.flagged(c):
			return 'W'
		}
		return n.at(c)
	})
}

func (n *naive) solution() []string {
	return n.draw(func(c engine.Cell) byte {
		if n.mine(c) {
			return 'M'
		}
		return n.number(c)
	})
}

func (n *naive) layout() []string {
	return n.draw(func(c engine.Cell) byte {
		switch {
		case n.mine(c):
			return 'M'
		case n.closed(c):
			return 'E'
		}
		return n.at(c)
	})
}

// areas returns the areas of cells of one kind that touch by a side or a corner.
func (n *naive) areas(is func(engine.Cell) bool) (areas [][]engine.Cell) {
	seen := map[engine.Cell]bool{}
	var grow func(area []engine.Cell, c engine.Cell) []engine.Cell
	grow = func(area []engine.Cell, c engine.Cell) []engine.Cell {
		if seen[c] || !is(c) {
			return area
		}
		seen[c] = true
		area = append(area, c)
		for near := range n.around(c) {
			area = grow(area, near)
		}
		return area
	}
	for c := range n.all() {
		if area := grow(nil, c); area != nil {
			areas = append(areas, area)
		}
	}
	return areas
}

func (n *naive) stats() engine.Stats {
	solution := n.solution()
	blank := func(c engine.Cell) bool { return solution[c.Row][c.Col] == 'B' }
	lone := func(c engine.Cell) bool { return !n.mine(c) && count(n.around(c), blank) == 0 }
	openings := n.areas(blank)
	stats := engine.Stats{
		BBBV:       len(openings) + count(n.all(), lone),
		BBBVSolved: count(n.all(), func(c engine.Cell) bool { return lone(c) && !n.closed(c) }),
		Openings:   len(openings),
		Islands:    len(n.areas(lone)),
	}
	for _, opening := range openings {
		if !slices.ContainsFunc(opening, n.closed) {
			stats.BBBVSolved++
		}
	}
	return stats
}
