package gamelog

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Request is moves for one game, made in order with no other move between them.
type Request struct {
	Moves  []engine.Move
	Player string
	// ID makes a retry safe, if it is set.
	ID              string
	ExpectedVersion *int32
	// IncludeGame asks for the whole game in place of the patch.
	IncludeGame bool
}

// Bytes estimates the memory that the request's moves take while they are played.
func (r *Request) Bytes() int { return 150 * len(r.Moves) }

// An Attempt is a request that is being played, and the draft of its record.
type Attempt struct {
	Draft
	request *Request
	base    int
	// outcomes has one item for each move so far.
	outcomes []pb.Outcome
	changed  netChange
	// explodedBefore counts the mines that had exploded when it began.
	explodedBefore int
	// lastMark is the index of the last flag or question mark, or -1 if none is limited.
	lastMark int
}

// CheckMoves returns a [*MoveError] for the first move that does not fit the board.
func (p *Position) CheckMoves(moves []engine.Move) error {
	for i, move := range moves {
		if cause, bad := errors.AsType[*engine.FieldError](p.game.Check(move)); bad {
			return &MoveError{Index: i, Cause: cause}
		}
	}
	return nil
}

// Begin starts a request whose moves fit the board, at a time before any deadline. It
// does not change p yet. hash is that of the request.
func (p *Position) Begin(request *Request, hash RequestHash, at time.Time, events *EventBuffer) (*Attempt, error) {
	switch want := request.ExpectedVersion; {
	case p.game.TimedOut():
		return nil, fmt.Errorf("%w: its time ran out at version %d", engine.ErrGameOver, p.version)
	case p.over():
		return nil, fmt.Errorf("%w: it was %v at version %d", engine.ErrGameOver, p.game.State(), p.version)
	case want != nil && int(*want) != p.version:
		return nil, fmt.Errorf("%w: expected_version is %d, and the game is at %d", ErrVersionMismatch, *want, p.version)
	}
	if at.Before(p.updated) {
		at = p.updated // the clock was set back, or another replica's runs ahead
	}
	record := Record{Time: at, Player: request.Player, Request: hash, Nonce: p.setup.Nonce}
	return &Attempt{
		Draft:          Draft{position: p, record: record, events: events},
		request:        request,
		base:           p.version,
		outcomes:       make([]pb.Outcome, 0, len(request.Moves)),
		changed:        netChange{mayUndo: len(request.Moves) > 1},
		explodedBefore: p.game.MinesExploded(),
		lastMark:       lastMark(request.Moves),
	}, nil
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

// playClassic is the [MoveFunc] of the classic rules.
func playClassic(game *engine.Game, move engine.Move) (engine.Change, bool, error) {
	change, err := game.Play(move)
	return change, false, err
}

// MovesLeft counts the request's moves that are not yet made.
func (a *Attempt) MovesLeft() int { return len(a.request.Moves) - len(a.outcomes) }

// PlayWhile makes moves on the mines as they lie, up to the first for which stands reports
// that it needs the solver.
func (a *Attempt) PlayWhile(stands func(*engine.Game, engine.Move) bool) error {
	for _, move := range a.request.Moves[len(a.outcomes):] {
		if !stands(a.position.game, move) {
			return nil
		}
		if err := a.PlayNext(playClassic); err != nil {
			return err
		}
	}
	return nil
}

// PlayNext makes one move. After an error of play, it may be called again.
func (a *Attempt) PlayNext(play MoveFunc) error {
	p, move := a.position, a.request.Moves[len(a.outcomes)]
	if p.over() {
		a.outcomes = append(a.outcomes, pb.Outcome_OUTCOME_SKIPPED)
		return nil
	}
	if err := a.checkMarkLimit(move); err != nil {
		return err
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
	a.record.Moves = append(a.record.Moves, move)
	if minesMoved {
		last := len(a.steps) - 1
		a.steps[last].minesMoved = true
		a.record.MinesMoved = append(a.record.MinesMoved, last)
	}
	if minesMoved || p.game.Dealt() != wasDealt {
		a.record.Mines = p.game.Bitmaps().Mines
	}
	return nil
}

// LostALife reports whether a mine has exploded in the attempt. From then on it must not be
// dropped for a cause that its caller can bring about, or the caller could guess for free.
func (a *Attempt) LostALife() bool { return a.position.game.MinesExploded() > a.explodedBefore }

// CutShort is [Attempt.PlayWhile], after which it skips the moves that are left.
func (a *Attempt) CutShort(stands func(*engine.Game, engine.Move) bool) error {
	err := a.PlayWhile(stands)
	a.outcomes = append(a.outcomes, slices.Repeat([]pb.Outcome{pb.Outcome_OUTCOME_SKIPPED}, a.MovesLeft())...)
	return err
}

// Result is what a request's moves did, before any of it is rendered.
type Result struct {
	// Version is the one that the request led to, and Area is the cells that its reply shows.
	Version int
	Area    engine.Rect

	base        int
	outcomes    []pb.Outcome
	includeGame bool
}

// Result returns what the attempt did, once all its moves are made.
func (a *Attempt) Result() Result {
	p := a.position
	result := Result{Version: p.version, base: a.base, outcomes: a.outcomes, includeGame: a.request.IncludeGame}
	if result.includeGame {
		result.Area = engine.Rect{Rows: p.game.Rows(), Cols: p.game.Cols()}
	} else {
		result.Area = a.changed.total(p.game)
	}
	return result
}
