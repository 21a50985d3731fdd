package screen

import tea "charm.land/bubbletea/v2"

type newGameMsg struct {
	*gameState
	next GameRef
	err  error
}

// askForNewGame starts a new game at once if this one is over, and otherwise asks first.
func (m *model) askForNewGame() tea.Cmd {
	if m.over() {
		return m.startNewGame()
	}
	m.confirming = true
	return nil
}

// confirmNewGame takes the key that answers the question. Any but y means no.
func (m *model) confirmNewGame(key string) tea.Cmd {
	m.confirming = false
	switch key {
	case "y", "Y":
		return m.startNewGame()
	case "q", "ctrl+c":
		return tea.Quit
	}
	return nil
}

// startNewGame asks for a game like this one, on a fresh board.
func (m *model) startNewGame() tea.Cmd {
	if m.replacing {
		return nil
	}
	m.replacing = true
	g := m.gameState
	return func() tea.Msg {
		next, err := m.Service.NextGame(m.ctx)
		return newGameMsg{gameState: g, next: next, err: err}
	}
}

func (msg newGameMsg) apply(m *model) tea.Cmd {
	m.replacing = false
	if msg.err != nil {
		m.showError(msg.err)
		return nil
	}
	if !m.over() {
		m.unfinished = append(m.unfinished, m.GameID)
	}
	follow := m.switchTo(msg.next)
	m.centre()
	return follow
}

type undoneMsg struct {
	*gameState
	fork GameRef
	err  error
}

// undo asks for a fork that lacks the last move. The queue waits for it as for a move.
func (m *model) undo() tea.Cmd {
	m.moves.sending = true
	g, ref := m.gameState, m.GameRef
	return func() tea.Msg {
		fork, err := m.Service.Undo(m.ctx, ref)
		return undoneMsg{gameState: g, fork: fork, err: err}
	}
}

// apply goes on in the fork, with the same view and with the keys pressed meanwhile.
func (msg undoneMsg) apply(m *model) tea.Cmd {
	if msg.err != nil {
		m.moves.sending, m.moves.waiting = false, nil
		m.showError(msg.err)
		return nil
	}
	left := m.gameState
	follow := m.switchTo(msg.fork)
	m.cursor, m.corner, m.moves.waiting = left.cursor, left.corner, left.moves.waiting
	return tea.Batch(follow, m.sendNext())
}

// switchTo leaves the game on the screen for another.
func (m *model) switchTo(ref GameRef) tea.Cmd {
	m.stopFollowing()
	m.gameState = newGameState(ref)
	if err := m.Service.Remember(ref.Keys); err != nil {
		m.showError(err)
	}
	return m.follow()
}
