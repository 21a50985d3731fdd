package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// reviewLoss asks what the fatal move risked, if a mine has ended the game.
func (m *model) reviewLoss() tea.Cmd {
	progress := m.Game.GetProgress()
	if progress.GetState() != pb.State_STATE_LOST || progress.GetSummary().GetTimedOut() {
		return nil
	}
	request := &pb.ReviewGameRequest{GameId: m.GameID}
	return call(m, func() (*pb.ReviewGameResponse, error) { return m.Service.ReviewGame(m.ctx, request) }, m.onReview)
}

// onReview judges the fatal move, and marks the cell that was safe.
func (m *model) onReview(review *pb.ReviewGameResponse, err error) tea.Cmd {
	if err != nil {
		m.showError(err)
	}
	for _, guess := range review.GetGuesses() {
		if guess.GetVersion() != m.Game.GetProgress().GetVersion() {
			continue
		}
		known := &pb.AnalyzeResponse{}
		if safe := guess.GetSafeCell(); safe != nil {
			known.Safe = []*pb.Cell{safe}
		}
		m.lesson = &lesson{reasons: []string{m.Theme.FatalMove(guess, m.Game.GetRules())}, odds: draw.NewOdds(known)}
		m.scrollAround(cellOf(guess.GetMove()))
		for _, safe := range known.GetSafe() {
			m.scrollAround(cellOf(safe))
		}
	}
	return nil
}
