package screen

import (
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
)

func (m *model) View() tea.View {
	lines := slices.Concat([]string{m.header()}, m.board(), m.footer())
	view := tea.NewView(lipgloss.NewStyle().MaxWidth(m.width).MaxHeight(m.height).Render(strings.Join(lines, "\n")))
	view.AltScreen = true
	view.MouseMode = tea.MouseModeCellMotion
	return view
}

func (m *model) header() string {
	progress := m.Game.GetProgress()
	if m.over() {
		return " " + m.Theme.Result(progress)
	}
	var elapsed time.Duration
	if start := progress.GetStartTime(); start != nil {
		elapsed = max(m.now.Sub(start.AsTime()), 0) // the server's clock may be ahead
	}
	return fmt.Sprintf(" %s left   %s   %s",
		m.Theme.Paint(draw.Strong, draw.Count(progress.GetMinesLeft(), "mine")),
		m.Theme.Paint(draw.Strong, fmt.Sprintf("%d:%02d", elapsed/time.Minute, elapsed%time.Minute/time.Second)),
		m.Theme.Paint(draw.Faint, fmt.Sprintf("at %d,%d", m.cursor.row, m.cursor.col)))
}
