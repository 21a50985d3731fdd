package gamelog

import "github.com/minesweeper/minesweeper/engine"

// A netChange finds the smallest rectangle around what several moves changed. A
// later move can undo a mark, so marked cells are compared at the end.
type netChange struct {
	mayUndo bool
	lasting engine.Rect
	marked  map[engine.Rect]string // what each cell showed at first
}

func (n *netChange) undoable(move engine.Move) bool {
	return n.mayUndo && (move.Action == engine.Flag || move.Action == engine.Question || move.Action == engine.Unmark)
}

func (n *netChange) before(game *engine.Game, move engine.Move) {
	if !n.undoable(move) {
		return
	}
	cell := engine.Rect{Row: move.Row, Col: move.Col, Rows: 1, Cols: 1}
	if n.lasting.Union(cell) == n.lasting {
		return // the rectangle holds it either way
	}
	if n.marked == nil {
		n.marked = map[engine.Rect]string{}
	}
	if n.marked[cell] == "" {
		n.marked[cell] = game.Region(cell)[0]
	}
}

func (n *netChange) after(move engine.Move, change engine.Change) {
	if !n.undoable(move) {
		n.lasting = n.lasting.Union(change.Area)
	}
}

func (n *netChange) total(game *engine.Game) engine.Rect {
	area := n.lasting
	for cell, shown := range n.marked {
		grown := area.Union(cell)
		if grown != area && game.Region(cell)[0] != shown {
			area = grown
		}
	}
	return area
}
