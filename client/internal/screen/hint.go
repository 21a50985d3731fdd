package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type hintMsg struct {
	*table
	asked    *pb.Game
	analysis *pb.AnalyzeResponse
	err      error
}

func (m *model) askForHint() tea.Cmd {
	t, game := m.table, m.Game
	if m.notice = draw.OddsCaveat(game); m.notice != "" || m.over() {
		return nil
	}
	return func() tea.Msg {
		analysis, err := m.Service.Analyze(m.ctx, &pb.AnalyzeRequest{Board: game.GetBoard(), Mines: game.Mines})
		return hintMsg{t, game, analysis, err}
	}
}

// apply shows the odds, and puts the cursor on the suggested cell.
func (msg hintMsg) apply(m *model) tea.Cmd {
	switch {
	case msg.err != nil:
		m.complain(msg.err)
	case m.over() || m.Game.GetProgress().GetSafeCellsLeft() != msg.asked.GetProgress().GetSafeCellsLeft():
		return m.askForHint() // cells were opened meanwhile
	default:
		m.odds = draw.NewOdds(msg.analysis)
		if best := msg.analysis.GetSuggestion(); best != nil {
			m.moveTo(cell{int(best.GetRow()), int(best.GetCol())})
		}
	}
	return nil
}
