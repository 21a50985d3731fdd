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
	lines := slices.Concat([]string{m.header()}, m.board(), []string{m.message()}, m.keys(), []string{m.joinLine()})
	view := tea.NewView(lipgloss.NewStyle().MaxWidth(m.width).MaxHeight(m.height).Render(strings.Join(lines, "\n")))
	view.AltScreen = true
	view.MouseMode = tea.MouseModeCellMotion
	return view
}

func (m *model) footerHeight() int { return 1 + len(m.keys()) + 1 }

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

// message is the line under the board: what the player should know, then what others did.
func (m *model) message() string {
	var parts []string
	switch {
	case m.offline:
		parts = append(parts, m.Theme.Paint(draw.Bad, "lost the server; reconnecting"))
	case m.notice != "":
		parts = append(parts, m.notice)
	case m.odds != nil && !draw.IsOpen(m.at(m.cursor)):
		parts = append(parts, "hint: this cell is "+m.odds.At(m.cursor.row, m.cursor.col).String())
	}
	if m.othersMove != nil {
		parts = append(parts, m.Theme.Paint(draw.Notable, draw.Move(m.othersMove)))
	}
	return " " + strings.Join(parts, "   ")
}

type binding struct {
	key, does string
	isMove    bool // hidden from spectators
}

var bindings = []binding{
	{key: "arrows/hjkl", does: "move"},
	{key: "space", does: "reveal", isMove: true},
	{key: "f", does: "flag", isMove: true},
	{key: "?", does: "mark", isMove: true},
	{key: "c", does: "chord", isMove: true},
	{key: "i", does: "hint"},
	{key: "n", does: "new"},
	{key: "q", does: "quit"},
}

// keys lists the keys on as many lines as the width needs.
func (m *model) keys() []string {
	lines := []string{""}
	for _, b := range bindings {
		if b.isMove && m.spectating() {
			continue
		}
		item := " " + m.Theme.Paint(draw.Strong, b.key) + " " + m.Theme.Paint(draw.Faint, b.does)
		last := &lines[len(lines)-1]
		switch {
		case *last == "":
			*last = item
		case lipgloss.Width(*last+" "+item) <= m.width:
			*last += " " + item
		default:
			lines = append(lines, item)
		}
	}
	return lines
}

func (m *model) joinLine() string {
	role := "join"
	if m.spectating() {
		role = "watching"
	}
	text := fmt.Sprintf(" %s: minesweeper play --game %s", role, draw.Escape(m.ID))
	if len(text) > m.width { // half an ID is of no use
		text = fmt.Sprintf(" %s: %s", role, draw.Escape(m.ID))
	}
	return m.Theme.Paint(draw.Faint, text)
}
