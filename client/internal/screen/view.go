package screen

import (
	"fmt"
	"slices"
	"strings"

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
		return " " + m.Theme.Result(m.Game)
	}
	parts := []string{m.Theme.Paint(draw.Strong, draw.Count(progress.GetMinesLeft(), "mine")) + " left"}
	if progress.LivesLeft != nil {
		parts = append(parts, m.Theme.Paint(draw.Strong, draw.Lives(progress)))
	}
	parts = append(parts,
		m.Theme.Paint(draw.Strong, draw.Clock(m.Game, m.now.Add(m.serverAhead))),
		m.Theme.Paint(draw.Faint, fmt.Sprintf("at %d,%d", m.cursor.row, m.cursor.col)))
	if m.lesson != nil {
		parts = append(parts, m.Theme.Paint(draw.Good, "o")+" safe  "+m.Theme.Paint(draw.Bad, "*")+" mine")
	}
	return " " + strings.Join(parts, "   ")
}
