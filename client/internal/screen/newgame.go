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

// startNewGame asks for a game like this one, on a fresh board.
func (m *model) startNewGame() tea.Cmd {
	g, game := m.gameState, m.Game
	spec := &pb.BoardSpec{
		Rows: new(game.GetRows()), Cols: new(game.GetCols()), Mines: new(game.GetMines()),
		FirstReveal: game.GetFirstReveal(), NoGuess: game.GetNoGuess(),
	}
	return func() tea.Msg {
		made, err := m.Service.NewGame(m.ctx, &pb.NewGameRequest{Spec: spec})
		return newGameMsg{gameState: g, made: made, err: err}
	}
}

func (msg newGameMsg) apply(m *model) tea.Cmd {
	if msg.err != nil {
		m.showError(msg.err)
		return nil
	}
	m.stopFollowing()
	m.gameState = newGameState(GameRef{ID: msg.made.GetGameId(), Game: msg.made.GetGame()})
	m.centre()
	if err := m.OnNewGame(msg.made); err != nil {
		m.showError(err)
	}
	return m.follow()
}
