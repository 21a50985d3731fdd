package screen

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/minesweeper/minesweeper/client/internal/draw"
)

// footer is the lines under the board. A lesson needs the board, so beside one the
// keys and the join command show only if there is room.
func (m *model) footer() []string {
	if m.lesson == nil {
		return slices.Concat(m.message(), m.keys(), m.joinCommand())
	}
	page, _ := m.page()
	lines := slices.Concat(page, m.message())
	rows, _ := m.size()
	for _, extra := range [][]string{m.keys(), m.joinCommand()} {
		if boardTop+rows+m.bottomLines()+len(lines)+len(extra) <= m.height {
			lines = append(lines, extra...)
		}
	}
	return lines
}

// message says what the player should know, then what others did. It takes a line even if it is empty.
func (m *model) message() []string {
	var parts []string
	switch {
	case m.confirming:
		return wrap([]string{m.Theme.Paint(draw.Notable, "new game? y/n"), "(this one is not over; Escape keeps it)"}, " ", m.width)
	case m.offline:
		parts = []string{m.Theme.Paint(draw.Bad, "lost the server; reconnecting")}
	case m.notice != "":
		return m.paragraph(m.notice)
	case m.lesson != nil && !m.over() && m.isHidden(m.cursor):
		chance, _ := m.lesson.odds.At(m.cursor.row, m.cursor.col)
		parts = append([]string{"hint: this cell is " + chance.String()}, m.lessonKeys()...)
	case m.lesson != nil:
		parts = m.lessonKeys()
	}
	if m.othersMove != nil {
		parts = append(parts, m.Theme.Paint(draw.Notable, draw.Move(m.othersMove)))
	}
	if len(parts) == 0 {
		return []string{""}
	}
	return wrap(parts, "   ", m.width)
}

func (m *model) keys() []string {
	items := []string{m.key("arrows", "move")}
	if !m.spectating() {
		items = append(items, m.key("space", "open"), m.key("f", "flag"), m.key("?", "mark"), m.key("c", "chord"))
	}
	items = append(items, m.key("i", "hint"), m.key("u", "undo"), m.key("n", "new"), m.key("q", "quit"))
	return wrap(items, "  ", m.width)
}

func (m *model) key(name, does string) string {
	return m.Theme.Paint(draw.Strong, name) + " " + m.Theme.Paint(draw.Faint, does)
}

// joinCommand is the command that opens this game in another terminal. Its lines
// end in backslashes, so that it can be pasted whole. Where it would crowd out
// the board, only the ID is shown.
func (m *model) joinCommand() []string {
	label, id := "join: ", draw.Escape(m.GameID)
	if m.spectating() {
		label = "watching: "
	}
	items := slices.Concat([]string{label + "minesweeper play", "--game " + id}, m.ServerFlags)
	text := strings.Join(wrap(items, " ", m.width-len(` \`)), " \n")
	text = ansi.Hardwrap(text, m.width-len(`\`), true) // a path can be longer than a line
	lines := strings.Split(strings.ReplaceAll(text, "\n", "\\\n"), "\n")
	if len(lines) > m.height/4 {
		lines = []string{" " + label + id}
	}
	for i, line := range lines {
		lines[i] = m.Theme.Paint(draw.Faint, line)
	}
	return lines
}

func (m *model) paragraph(text string) []string { return wrap(strings.Fields(text), " ", m.width) }

// wrap puts as many whole items on each line as fit, after a margin of one space.
func wrap(items []string, gap string, width int) []string {
	var lines []string
	for _, item := range items {
		last := len(lines) - 1
		if last >= 0 && lipgloss.Width(lines[last]+gap+item) <= width {
			lines[last] += gap + item
		} else {
			lines = append(lines, " "+item)
		}
	}
	return lines
}
