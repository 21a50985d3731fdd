package screen

import (
	tea "charm.land/bubbletea/v2"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type newGameMsg struct {
	*gameState
	made *pb.NewGameResponse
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
		made, err := m.Service.NewGame(m.ctx, m.NextGame)
		return newGameMsg{gameState: g, made: made, err: err}
	}
}

func (msg newGameMsg) apply(m *model) tea.Cmd {
	m.replacing = false
	if msg.err != nil {
		m.showError(msg.err)
		return nil
	}
	m.stopFollowing()
	if !m.over() {
		m.unfinished = append(m.unfinished, m.ID)
	}
	m.gameState = newGameState(GameRef{ID: msg.made.GetGameId(), Game: msg.made.GetGame()})
	m.centre()
	if err := m.OnNewGame(msg.made); err != nil {
		m.showError(err)
	}
	return m.follow()
}
