package screen

import (
	"strings"

	"charm.land/lipgloss/v2"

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
		lines = append(lines, left+m.row(m.corner.row+i, cols)+right)
	}
	return append(lines, across(frame.BottomLeft, frame.Bottom, frame.BottomRight, "v", m.corner.row+rows < allRows))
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

// gapBefore puts brackets around the cursor, and parentheses around the cell that
// someone else has just played.
func (m *model) gapBefore(c cell) string {
	left := c.plus(cell{0, -1})
	switch {
	case c == m.cursor:
		return m.Theme.Paint(draw.Strong, "[")
	case left == m.cursor:
		return m.Theme.Paint(draw.Strong, "]")
	case m.isOthersMove(c):
		return m.Theme.Paint(draw.Notable, "(")
	case m.isOthersMove(left):
		return m.Theme.Paint(draw.Notable, ")")
	}
	return " "
}

func (g *gameState) isOthersMove(c cell) bool {
	move := g.othersMove.GetMove()
	return move != nil && move.GetAction() != pb.Action_ACTION_RESIGN && c == cell{int(move.GetRow()), int(move.GetCol())}
}

// glyph draws a cell. A hint marks the safe cells, wrongly flagged ones too, and
// the mines that have no flag yet.
func (m *model) glyph(c cell) string {
	shown := m.at(c)
	if m.odds != nil && m.isHidden(c) {
		verdict := m.odds.At(c.row, c.col).Verdict
		switch {
		case verdict == draw.Safe && shown != 'F':
			return m.Theme.Shade(draw.Good, "o")
		case verdict == draw.Safe:
			return m.Theme.Cell('W')
		case verdict == draw.Mined && shown != 'F':
			return m.Theme.Shade(draw.Bad, "*")
		}
	}
	return m.Theme.Cell(shown)
}
