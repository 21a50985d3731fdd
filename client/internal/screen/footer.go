package screen

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/minesweeper/minesweeper/client/internal/draw"
)

// footer is the lines under the board.
func (m *model) footer() []string {
	return slices.Concat([]string{m.message()}, m.keys(), m.joinCommand(), wrap(strings.Fields(m.fatalMove), " ", m.width))
}

// message says what the player should know, then what others did.
func (m *model) message() string {
	var parts []string
	switch {
	case m.confirming:
		return " " + m.Theme.Paint(draw.Notable, "new game? y/n") + " (this one is not over; Escape keeps it)"
	case m.offline:
		parts = append(parts, m.Theme.Paint(draw.Bad, "lost the server; reconnecting"))
	case m.notice != "":
		parts = append(parts, m.notice)
	case m.odds != nil && m.isHidden(m.cursor):
		parts = append(parts, "hint: this cell is "+m.odds.At(m.cursor.row, m.cursor.col).String())
	}
	if m.othersMove != nil {
		parts = append(parts, m.Theme.Paint(draw.Notable, draw.Move(m.othersMove)))
	}
	return " " + strings.Join(parts, "   ")
}

var bindings = []struct {
	key, does string
	isMove    bool // hidden from spectators
}{
	{key: "arrows/hjkl", does: "move"},
	{key: "space", does: "reveal", isMove: true},
	{key: "f", does: "flag", isMove: true},
	{key: "?", does: "mark", isMove: true},
	{key: "c", does: "chord", isMove: true},
	{key: "i", does: "hint"},
	{key: "n", does: "new"},
	{key: "q", does: "quit"},
}

func (m *model) keys() []string {
	var items []string
	for _, b := range bindings {
		if !b.isMove || !m.spectating() {
			items = append(items, m.Theme.Paint(draw.Strong, b.key)+" "+m.Theme.Paint(draw.Faint, b.does))
		}
	}
	return wrap(items, "  ", m.width)
}

// joinCommand is the command that opens this game in another terminal. Its lines
// end in backslashes, so that it can be pasted whole. Where it would crowd out
// the board, only the ID is shown.
func (m *model) joinCommand() []string {
	label, id := "join: ", draw.Escape(m.ID)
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
