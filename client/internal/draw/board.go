package draw

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Game draws the board with its rulers, and its status at the given time.
func (t Theme) Game(game *pb.Game, now time.Time) string {
	cell := func(_, _ int, c byte) string { return t.Cell(c) }
	return t.ruled(game.GetBoard(), 1, cell) + t.Status(game, now) + "\n"
}

// ruled draws a board under and beside its rulers. Each cell is as wide as given,
// after one space.
func (t Theme) ruled(board []string, width int, cell func(row, col int, c byte) string) string {
	if len(board) == 0 {
		return ""
	}
	var out strings.Builder
	margin := digits(len(board) - 1)
	for _, line := range columnRuler(len(board[0]), width) {
		fmt.Fprintf(&out, "%*s %s\n", margin, "", t.Paint(Faint, line))
	}
	for row, cells := range board {
		out.WriteString(t.Paint(Faint, fmt.Sprintf("%*d", margin, row)) + " ")
		for col := range len(cells) {
			out.WriteByte(' ')
			out.WriteString(cell(row, col, cells[col]))
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// columnRuler numbers the columns. Numbers wider than a cell are written downwards.
func columnRuler(cols, width int) []string {
	places := digits(cols - 1)
	height := 1
	if places > width {
		height = places
	}
	lines := make([]string, height)
	for i := range lines {
		var line strings.Builder
		for col := range cols {
			label := fmt.Sprintf("%*d", height, col)
			if height > 1 {
				label = label[i : i+1]
			}
			fmt.Fprintf(&line, " %*s", width, label)
		}
		lines[i] = line.String()
	}
	return lines
}

func digits(n int) int { return len(strconv.Itoa(n)) }
