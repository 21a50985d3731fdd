package screen

import (
	"fmt"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// board draws the cells in view. An arrow in the frame points at more of them.
func (m *model) board() []string {
	rows, cols := m.visible()
	allRows, allCols := m.size()
	frame := lipgloss.ASCIIBorder()
	if m.Theme.Colour {
		frame = lipgloss.RoundedBorder()
	}
	edge := func(line, arrow string, more bool) string {
		if more {
			return m.Theme.Paint(draw.Notable, arrow)
		}
		return m.Theme.Paint(draw.Faint, line)
	}
	across := func(left, line, right, arrow string, more bool) string {
		half := strings.Repeat(line, cols)
		return m.Theme.Paint(draw.Faint, left+half) + edge(line, arrow, more) + m.Theme.Paint(draw.Faint, half+right)
	}

	lines := []string{across(frame.TopLeft, frame.Top, frame.TopRight, "^", m.corner.row > 0)}
	for i := range rows {
		left := edge(frame.Left, "<", i == rows/2 && m.corner.col > 0)
		right := edge(frame.Right, ">", i == rows/2 && m.corner.col+cols < allCols)
		if m.lesson != nil {
			right += m.Theme.Paint(draw.Faint, strconv.Itoa(m.corner.row+i))
		}
		lines = append(lines, left+m.row(m.corner.row+i, cols)+right)
	}
	if m.lesson != nil {
		return append(lines, m.columnRuler(cols)...)
	}
	return append(lines, across(frame.BottomLeft, frame.Bottom, frame.BottomRight, "v", m.corner.row+rows < allRows))
}

func (m *model) columnRuler(cols int) []string {
	lines := make([]string, m.bottomLines())
	for i := range cols {
		col := m.corner.col + i
		line := &lines[col%len(lines)]
		*line += fmt.Sprintf("%*d", (i+1)*cellWidth+1-len(*line), col)
	}
	for i, line := range lines {
		lines[i] = m.Theme.Paint(draw.Faint, line)
	}
	return lines
}

func (m *model) row(row, cols int) string {
	var out strings.Builder
	for col := m.corner.col; col < m.corner.col+cols; col++ {
		out.WriteString(m.gapBefore(cell{row, col}))
		out.WriteString(m.glyph(cell{row, col}))
	}
	out.WriteString(m.gapBefore(cell{row, m.corner.col + cols}))
	return out.String()
}

// gapBefore puts brackets around the cursor, braces around the numbers of a proof,
// and parentheses around the cell that someone else has just played.
func (m *model) gapBefore(c cell) string {
	left := c.plus(cell{0, -1})
	switch {
	case c == m.cursor:
		return m.Theme.Paint(draw.Strong, "[")
	case left == m.cursor:
		return m.Theme.Paint(draw.Strong, "]")
	case m.isInProof(c) && m.isInProof(left):
		return " "
	case m.isInProof(c):
		return m.Theme.Paint(draw.Notable, "{")
	case m.isInProof(left):
		return m.Theme.Paint(draw.Notable, "}")
	case m.isOthersMove(c):
		return m.Theme.Paint(draw.Notable, "(")
	case m.isOthersMove(left):
		return m.Theme.Paint(draw.Notable, ")")
	}
	return " "
}

func (g *gameState) isInProof(c cell) bool { return c.isIn(g.lesson.deduction().GetNumbers()) }

func (g *gameState) isOthersMove(c cell) bool {
	move := g.othersMove.GetMove()
	return move != nil && move.GetAction() != pb.Action_ACTION_RESIGN && c == cellOf(move)
}

// glyph draws a cell. A lesson marks the safe cells, wrongly flagged ones too, and
// the mines that have no flag yet. It shades those that its proof has come to. Other
// cells that the step is about stay hidden, since its text treats them as unknown.
func (m *model) glyph(c cell) string {
	shown := m.at(c)
	if m.isInProof(c) {
		return m.Theme.Shade(draw.Strong, ansi.Strip(m.Theme.Cell(shown)))
	}
	if m.lesson == nil || !m.isHidden(c) {
		return m.Theme.Cell(shown)
	}
	mark := m.Theme.Paint
	if m.lesson.decides(c) {
		mark = m.Theme.Shade
	} else if c != m.cursor && draw.Involves(m.lesson.deduction(), c.row, c.col) {
		return m.Theme.Cell(shown)
	}
	switch chance, isOwn := m.lesson.odds.At(c.row, c.col); {
	case !isOwn:
	case chance == draw.Safe && shown == 'F':
		return m.Theme.Cell('W')
	case chance == draw.Safe:
		return mark(draw.Good, "o")
	case chance == draw.Mined && shown != 'F':
		return mark(draw.Bad, "*")
	}
	return m.Theme.Cell(shown)
}
