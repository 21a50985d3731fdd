package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type reviewMsg struct {
	*gameState
	review *pb.ReviewGameResponse
	err    error
}

// reviewLoss asks what the fatal move risked, if a mine has ended the game.
func (m *model) reviewLoss() tea.Cmd {
	progress := m.Game.GetProgress()
	if progress.GetState() != pb.State_STATE_LOST || progress.GetSummary().GetTimedOut() {
		return nil
	}
	g, request := m.gameState, &pb.ReviewGameRequest{GameId: m.GameID}
	return func() tea.Msg {
		review, err := m.Service.ReviewGame(m.ctx, request)
		return reviewMsg{gameState: g, review: review, err: err}
	}
}

// apply judges the fatal move, and marks the cell that was safe.
func (msg reviewMsg) apply(m *model) tea.Cmd {
	if msg.err != nil {
		m.showError(msg.err)
	}
	for _, guess := range msg.review.GetGuesses() {
		if guess.GetVersion() != m.Game.GetProgress().GetVersion() {
			continue
		}
		known := &pb.AnalyzeResponse{}
		if safe := guess.GetSafeCell(); safe != nil {
			known.Safe = []*pb.Cell{safe}
		}
		m.lesson = &lesson{reasons: []string{draw.FatalMove(guess, m.Game.GetRules())}, odds: draw.NewOdds(known)}
		m.scrollAround(cellOf(guess.GetMove()))
		for _, safe := range known.GetSafe() {
			m.scrollAround(cellOf(safe))
		}
	}
	return nil
}
