package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type hintMsg struct {
	*gameState
	asked    *pb.Game
	analysis *pb.AnalyzeResponse
	err      error
}

func (m *model) askForHint() tea.Cmd {
	g, game := m.gameState, m.Game
	if m.over() {
		return nil
	}
	if draw.AwaitsFirstReveal(game) {
		m.notice = draw.FirstRevealIsSafe
		return nil
	}
	return func() tea.Msg {
		analysis, err := m.Service.Analyze(m.ctx, draw.Position(game))
		return hintMsg{gameState: g, asked: game, analysis: analysis, err: err}
	}
}

// apply shows the odds, and puts the cursor on the suggested cell.
func (msg hintMsg) apply(m *model) tea.Cmd {
	switch {
	case msg.err != nil:
		m.showError(msg.err)
	case m.over() || !sameOdds(msg.asked, m.Game):
		return m.askForHint() // cells were opened meanwhile
	default:
		m.odds = draw.NewOdds(msg.analysis)
		if best := msg.analysis.GetSuggestion(); best != nil {
			m.moveTo(cell{int(best.GetRow()), int(best.GetCol())})
		}
	}
	return nil
}

// sameOdds reports whether only marks were made between two versions of a game.
func sameOdds(earlier, later *pb.Game) bool {
	a, b := earlier.GetProgress(), later.GetProgress()
	return a.GetSafeCellsLeft() == b.GetSafeCellsLeft() && a.GetLivesLeft() == b.GetLivesLeft()
}
