package gamelog

import (
	"fmt"
	"slices"

	"github.com/minesweeper/minesweeper/engine"
)

// checkMarkLimit refuses a request that may make a mark past a limit of versions. Every
// other move uses something up, so this bounds a game's log.
//
// A refusal costs no life, so it must not depend on what a reveal or a chord has found.
// Before one of those, all the moves up to the last mark count as if they applied.
func (a *Attempt) checkMarkLimit(next engine.Move) error {
	p, ahead := a.position, a.lastMark-len(a.outcomes)
	limit := 3*p.game.Rows()*p.game.Cols() + 10_000
	if ahead < 0 || p.version+ahead < limit {
		return nil
	}
	refused := len(p.game.Targets(next)) > 0
	if isMark(next) && p.version >= limit {
		shown := p.game.Region(engine.Rect{Row: next.Row, Col: next.Col, Rows: 1, Cols: 1})[0]
		refused = shown == "E" || shown == otherMark[next.Action]
	}
	if refused {
		return fmt.Errorf("%w: it is at version %d, and this request could mark past version %d, the limit for its size", ErrTooManyMarks, a.base, limit)
	}
	return nil
}

// otherMark gives the mark that each kind replaces.
var otherMark = map[engine.Action]string{engine.Flag: "?", engine.Question: "F"}

func isMark(move engine.Move) bool {
	return move.Action == engine.Flag || move.Action == engine.Question
}

func lastMark(moves []engine.Move) int {
	for i, move := range slices.Backward(moves) {
		if isMark(move) {
			return i
		}
	}
	return -1
}
