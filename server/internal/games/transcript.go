package games

import (
	"context"
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
)

// A Transcript reads out the moves of a finished game, in order.
type Transcript struct {
	history *history
	version int // the one that the current move was made at
	entry   int // the index of an entry that is not past the current move's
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

// Versions returns the game's last version.
func (t *Transcript) Versions() int { return t.history.version() }

// Start returns the game at version 0, with its mines, and whether a protected first
// reveal is still to come. It takes time in proportion to the board.
func (t *Transcript) Start() (game *engine.Game, protected bool, err error) {
	h := t.history
	p, err := newPosition(h.key, h.header, h.board)
	if err != nil {
		return nil, false, err
	}
	return p.game, !p.beginsOpen() && h.header.Spec.Promise() != engine.FirstRevealUnprotected, nil
}

// Done reports whether every move has been read. A time-out is no move.
func (t *Transcript) Done() bool {
	return t.version == t.history.version() || t.history.steps[t.version].move() == timeOut
}

// Move returns the current move and its player. The transcript must not be done.
func (t *Transcript) Move() (move engine.Move, player string) {
	entries := t.history.entries
	for int(entries[t.entry].version) <= t.version {
		t.entry++
	}
	return t.history.steps[t.version].move(), entries[t.entry].player
}

// Advance goes on to the next move.
func (t *Transcript) Advance() { t.version++ }
