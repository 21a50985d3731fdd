package screen

import tea "charm.land/bubbletea/v2"

// askForNewGame starts a new game at once if this one is over, and otherwise asks first.
func (m *model) askForNewGame() tea.Cmd {
	if m.over() {
		return m.enqueue(queuedMove{leave: toNextGame})
	}
	m.confirming = true
	return nil
}

// confirmNewGame takes the key that answers the question. Any but y means no.
func (m *model) confirmNewGame(key string) tea.Cmd {
	m.confirming = false
	switch key {
	case "y", "Y":
		return m.enqueue(queuedMove{leave: toNextGame})
	case "q", "ctrl+c":
		return tea.Quit
	}
	return nil
}

// A destination is the game for which the player leaves the one on the screen.
type destination int

const (
	toNextGame destination = iota + 1
	toFork                 // the same game, less its last move
)

// leave moves on to another game. A fork keeps the view, and the keys that were pressed meanwhile.
func (m *model) leave(to destination) tea.Cmd {
	old, from, start := m.gameState, m.GameRef, m.NextGame
	if to == toFork {
		start = m.Undo
	}
	return call(m, func() (GameRef, error) { return start(m.ctx, from) }, func(ref GameRef, err error) tea.Cmd {
		if err != nil {
			return m.onFailure(err)
		}
		old.stopFollowing()
		m.gameState = newGameState(ref)
		m.follow()
		m.centre()
		if to == toFork {
			m.cursor, m.corner, m.moves.waiting = old.cursor, old.corner, old.moves.waiting
		} else if !old.over() {
			m.unfinished = append(m.unfinished, old.GameID)
		}
		if err := m.Remember(ref.Keys); err != nil {
			m.showError(err)
		}
		return m.sendNext()
	})
}
