package screen

import (
	"context"

	tea "charm.land/bubbletea/v2"
)

// leave queues the move to the game that start makes.
func (m *model) leave(start func(context.Context, GameRef) (GameRef, error)) tea.Cmd {
	return m.enqueue(func() tea.Cmd {
		m.moves.sending = true
		from := m.GameRef
		return call(m, func() (GameRef, error) { return start(m.ctx, from) }, m.onNewGame)
	})
}

// onNewGame moves on to another game. A fork keeps the view, and the keys that were pressed meanwhile.
func (m *model) onNewGame(ref GameRef, err error) tea.Cmd {
	if err != nil {
		return m.onFailure(err)
	}
	old := m.gameState
	old.stopFollowing()
	m.gameState = newGameState(ref)
	m.follow()
	m.centre()
	if ref.Game.GetForked() {
		m.cursor, m.corner, m.moves.waiting = old.cursor, old.corner, old.moves.waiting
	} else if !old.over() {
		m.unfinished = append(m.unfinished, old.GameID)
	}
	if err := m.Remember(ref.Keys); err != nil {
		m.showError(err)
	}
	return m.sendNext()
}
