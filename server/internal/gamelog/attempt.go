package gamelog

import (
	"slices"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// An Attempt is a request that is being played, and the draft of its record.
type Attempt struct {
	Draft
	request *Request
	// outcomes has one item for each move so far.
	outcomes []pb.Outcome
	changed  netChange
	// explodedBefore counts the mines that had exploded when it began.
	explodedBefore int
}

// Begin starts a request that has passed the checks, at a time before any deadline. It
// does not change p yet. hash is that of the request.
func (p *Position) Begin(request *Request, hash RequestHash, at time.Time, events *EventBuffer) *Attempt {
	if at.Before(p.updated) {
		at = p.updated // the clock was set back, or another replica's runs ahead
	}
	return &Attempt{
		Draft:          Draft{position: p, record: Record{Time: at, Player: request.Player, Request: hash, Nonce: p.setup.Nonce}, events: events},
		request:        request,
		outcomes:       make([]pb.Outcome, 0, len(request.Moves)),
		changed:        netChange{mayUndo: len(request.Moves) > 1},
		explodedBefore: p.game.MinesExploded(),
	}
}

// Postpone dates the request later, if it has made no move and the clock has not started.
// Otherwise the wait for a large deal would count as playing time.
func (a *Attempt) Postpone(at time.Time) {
	if len(a.steps) == 0 && a.position.started.IsZero() && at.After(a.record.Time) {
		a.record.Time = at
	}
}

// WorkBytes estimates the memory that playing takes. It grows as the time does: with the
// moves, and with the board if they may deal it.
func (a *Attempt) WorkBytes() int {
	bytes := a.request.Bytes()
	isReveal := func(move engine.Move) bool { return move.Action == engine.Reveal }
	if !a.position.game.Dealt() && slices.ContainsFunc(a.request.Moves, isReveal) {
		bytes += BoardBytes(a.position.setup.Spec)
	}
	return bytes
}

// A MoveFunc makes a move on a board by the game's rules, and reports whether it laid the
// mines anew to do so. If it fails, it has changed nothing.
type MoveFunc func(game *engine.Game, move engine.Move) (change engine.Change, minesMoved bool, err error)

func playClassic(game *engine.Game, move engine.Move) (engine.Change, bool, error) {
	change, err := game.Play(move)
	return change, false, err
}

// MovesLeft counts the request's moves that are not yet made.
func (a *Attempt) MovesLeft() int { return len(a.request.Moves) - len(a.outcomes) }

// PlayWhile makes moves on the mines as they lie, up to the first for which stands reports
// that it needs the solver.
func (a *Attempt) PlayWhile(stands func(*engine.Game, engine.Move) bool) {
	for a.MovesLeft() > 0 && stands(a.position.game, a.request.Moves[len(a.outcomes)]) {
		_ = a.PlayNext(playClassic) // which fails only for a move that does not fit the board
	}
}

// PlayNext makes one move. After an error, it may be called again.
func (a *Attempt) PlayNext(play MoveFunc) error {
	p, move := a.position, a.request.Moves[len(a.outcomes)]
	if p.over() {
		a.outcomes = append(a.outcomes, pb.Outcome_OUTCOME_SKIPPED)
		return nil
	}
	a.changed.before(p.game, move)
	wasDealt, hiddenBefore := p.game.Dealt(), p.game.SafeCellsLeft()
	change, minesMoved, err := play(p.game, move)
	if err != nil {
		return err
	}
	a.outcomes = append(a.outcomes, pb.Outcome(change.Outcome))
	if change.Outcome != engine.Applied {
		return nil
	}

	p.advance(move, a.record.Time)
	a.changed.after(move, change)
	a.addStep(move, change, hiddenBefore)
	if minesMoved {
		a.record.MinesMoved = append(a.record.MinesMoved, len(a.record.Moves))
	}
	a.record.Moves = append(a.record.Moves, move)
	if minesMoved || p.game.Dealt() != wasDealt {
		a.record.Mines = p.game.Bitmaps().Mines
	}
	return nil
}

// LostALife reports whether a mine has exploded in the attempt. From then on it must not be
// dropped for a cause that its caller can bring about, or the caller could guess for free.
func (a *Attempt) LostALife() bool { return a.position.game.MinesExploded() > a.explodedBefore }

// Reply renders what the moves so far have done, and skips any that are left. It returns
// nil if that would take more than a limit of bytes.
func (a *Attempt) Reply(limit int) *pb.PlayResponse {
	p, base := a.position, a.position.version-len(a.steps)
	a.outcomes = append(a.outcomes, slices.Repeat([]pb.Outcome{pb.Outcome_OUTCOME_SKIPPED}, a.MovesLeft())...)
	area := engine.Rect{Rows: p.game.Rows(), Cols: p.game.Cols()}
	if !a.request.IncludeGame {
		area = a.changed.total(p.game)
	}
	switch {
	case p.renderBytes(area) > limit:
		return nil
	case a.request.IncludeGame:
		return &pb.PlayResponse{Update: p.update(base, engine.Rect{}), Outcomes: a.outcomes, Game: p.Snapshot()}
	}
	return &pb.PlayResponse{Update: p.update(base, area), Outcomes: a.outcomes}
}
