package gamelog

import (
	"errors"
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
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

// CheckMoves returns an [*engine.FieldError] for the first move that does not fit the board.
func (p *Position) CheckMoves(moves []engine.Move) error {
	for i, move := range moves {
		if bad, ok := errors.AsType[*engine.FieldError](p.game.Check(move)); ok {
			return &engine.FieldError{Field: fmt.Sprintf("moves[%d].%s", i, bad.Field), Problem: bad.Problem}
		}
	}
	return nil
}

// Check makes the remaining checks of a request that is no retry. It makes them before any
// move, because a refusal costs no life and so must not depend on what a move finds.
func (p *Position) Check(request *Request) error {
	switch want := request.ExpectedVersion; {
	case p.game.TimedOut():
		return fmt.Errorf("%w: its time ran out at version %d", engine.ErrGameOver, p.version)
	case p.over():
		return fmt.Errorf("%w: it was %v at version %d", engine.ErrGameOver, p.game.State(), p.version)
	case want != nil && int(*want) != p.version:
		return fmt.Errorf("%w: expected_version is %d, and the game is at %d", ErrVersionMismatch, *want, p.version)
	}
	// Every other move uses something up, so a limit on marks bounds a game's log.
	limit := 3*p.game.Rows()*p.game.Cols() + 10_000
	for i, move := range request.Moves {
		if p.version+i >= limit && (move.Action == engine.Flag || move.Action == engine.Question) {
			return &LimitError{Limit: "marks", Cause: fmt.Sprintf(
				"the game takes no flag or question mark past version %d, and moves[%d] could make version %d", limit, i, p.version+i+1)}
		}
	}
	return nil
}
