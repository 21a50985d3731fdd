package games

import (
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
)

// A result is what a request's moves did, before any of it is rendered.
type result struct {
	baseVersion, version int
	outcomes             []engine.Outcome
	changed              engine.Rect
}

// playAll makes a request's moves by calling play, which must make each on p. After an
// error, p is of no use.
func (p *position) playAll(moves []engine.Move, play func(engine.Move) (engine.Change, error)) (result, error) {
	var (
		base     = p.version
		outcomes = make([]engine.Outcome, len(moves))
		changed  = netChange{mayUndo: len(moves) > 1}
	)
	for i, move := range moves {
		if p.over() {
			break
		}
		changed.before(p.game, move)
		change, err := play(move)
		if err != nil {
			return result{}, err
		}
		outcomes[i] = change.Outcome
		if change.Outcome != engine.Applied {
			continue
		}
		if p.version > p.markLimit() && (move.Action == engine.Flag || move.Action == engine.Question) {
			return result{}, fmt.Errorf("%w: it is at version %d, and the limit for its size is %d", ErrTooManyMarks, p.version-1, p.markLimit())
		}
		changed.after(move, change)
	}
	return result{baseVersion: base, version: p.version, outcomes: outcomes, changed: changed.total(p.game)}, nil
}

// markLimit is the version from which new marks are refused. Every other move uses
// something up, so this bounds a game's log.
func (p *position) markLimit() int { return 3*p.game.Rows()*p.game.Cols() + 10_000 }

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
