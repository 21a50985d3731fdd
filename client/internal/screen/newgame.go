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

type leftMsg struct {
	*gameState
	to  destination
	ref GameRef
	err error
}

// leave asks for the game to go on with.
func (m *model) leave(to destination) tea.Cmd {
	msg, from := leftMsg{gameState: m.gameState, to: to}, m.GameRef
	return func() tea.Msg {
		if to == toFork {
			msg.ref, msg.err = m.Service.Undo(m.ctx, from)
		} else {
			msg.ref, msg.err = m.Service.NextGame(m.ctx)
		}
		return msg
	}
}

// apply moves on to the other game. A fork keeps the view, and the keys that were pressed meanwhile.
func (msg leftMsg) apply(m *model) tea.Cmd {
	if msg.err != nil {
		m.moves.sending, m.moves.waiting = false, nil
		m.showError(msg.err)
		return nil
	}
	old := m.gameState
	old.stopFollowing()
	m.gameState = newGameState(msg.ref)
	m.centre()
	if msg.to == toFork {
		m.cursor, m.corner, m.moves.waiting = old.cursor, old.corner, old.moves.waiting
	} else if !old.over() {
		m.unfinished = append(m.unfinished, old.GameID)
	}
	if err := m.Service.Remember(msg.ref.Keys); err != nil {
		m.showError(err)
	}
	return tea.Batch(m.follow(), m.sendNext())
}
