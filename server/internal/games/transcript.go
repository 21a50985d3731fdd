package games

import (
	"context"
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
)

// A Transcript reads out the moves of a finished game, in order.
type Transcript struct {
	history *history
	entry   int // the index of the entry of the last move read
}

// WithTranscript calls use with the transcript of a game, or fails with [ErrGameNotOver].
// It holds no lock meanwhile, so use may take turns.
func (m *Manager) WithTranscript(ctx context.Context, id ID, use func(*Transcript) error) error {
	g := m.cache.pin(id.key()) // so that the cache counts the history for as long as it is used
	defer m.cache.unpin(g)
	var h history
	err := m.withLatest(ctx, g, func() error {
		h = g.state.history
		if !g.state.current.over() {
			return fmt.Errorf("%w: it is at version %d; finish it or resign first", ErrGameNotOver, h.version())
		}
		return nil
	})
	if err != nil {
		return err
	}
	return use(&Transcript{history: &h})
}

// Spec returns how the board was dealt.
func (t *Transcript) Spec() engine.Spec { return t.history.header.Spec }

// Moves counts the game's moves. A time-out is none.
func (t *Transcript) Moves() int {
	steps := t.history.steps
	if len(steps) > 0 && steps[len(steps)-1].move() == timeOut {
		return len(steps) - 1
	}
	return len(steps)
}

// Start returns the game at version 0, with its mines, and whether a protected first
// reveal is still to come. It takes time in proportion to the board.
func (t *Transcript) Start() (game *engine.Game, protected bool, err error) {
	h := t.history
	p, err := newPosition(h.key, h.header, h.board)
	if err != nil {
		return nil, false, err
	}
	return p.game, p.protectsFirstReveal(), nil
}

// Move returns a move, counted from 0, and its player. The index must not be less than
// that of the call before.
func (t *Transcript) Move(index int) (move engine.Move, player string) {
	entries := t.history.entries
	for int(entries[t.entry].version) <= index {
		t.entry++
	}
	return t.history.steps[index].move(), entries[t.entry].player
}
