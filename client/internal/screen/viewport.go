package screen

import (
	"slices"
	"strconv"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// The screen is a header, the framed board and a footer. Inside the frame, cells
// alternate with gaps, and the gaps hold the cursor's brackets:
//
//	header
//	+-------+
//	| 1[#]# |
//	+-------+
//	footer
//
// A lesson adds rulers on the right and below, so that no cell moves under the pointer.
const (
	boardTop   = 2 // lines above the first row
	cellWidth  = 2 // with the gap before it
	frameWidth = 3 // both sides and the last gap
)

type cell struct{ row, col int }

func cellOf(c draw.Located) cell { return cell{int(c.GetRow()), int(c.GetCol())} }

func (c cell) isIn(cells []*pb.Cell) bool {
	return slices.ContainsFunc(cells, func(other *pb.Cell) bool { return cellOf(other) == c })
}

func (c cell) plus(d cell) cell { return cell{c.row + d.row, c.col + d.col} }

// clamp returns the nearest cell in the rectangle from low to high.
func (c cell) clamp(low, high cell) cell {
	return cell{max(low.row, min(c.row, high.row)), max(low.col, min(c.col, high.col))}
}

func (g *gameState) size() (rows, cols int) { return int(g.Game.GetRows()), int(g.Game.GetCols()) }

// bottomLines is the height of the frame's bottom or, in its place, the column ruler.
// The ruler's numbers alternate between as many lines as keep them apart.
func (m *model) bottomLines() int {
	if m.lesson == nil {
		return 1
	}
	_, cols := m.size()
	return len(strconv.Itoa(cols-1))/cellWidth + 1
}

// visible returns how much of the board fits, which is at least one cell.
func (m *model) visible() (rows, cols int) {
	rows, cols = m.size()
	width := m.width - frameWidth
	if m.lesson != nil {
		width -= len(strconv.Itoa(rows - 1))
	}
	rows = min(rows, m.height-boardTop-m.bottomLines()-len(m.footer()))
	cols = min(cols, width/cellWidth)
	return max(rows, 1), max(cols, 1)
}

// moveTo moves the cursor, and keeps in view the cells around it that a move
// depends on. A click does not, since the board would slide under the pointer.
func (m *model) moveTo(c cell) {
	rows, cols := m.size()
	m.cursor = c.clamp(cell{}, cell{rows - 1, cols - 1})
	m.scrollTo(m.cursor.plus(cell{-2, -2}))
	m.scrollTo(m.cursor.plus(cell{2, 2}))
	m.scrollTo(m.cursor)
}

// scrollAround brings a cell and its neighbours into view.
func (m *model) scrollAround(c cell) {
	m.scrollTo(c.plus(cell{-1, -1}))
	m.scrollTo(c.plus(cell{1, 1}))
}

func (m *model) centre() {
	rows, cols := m.visible()
	m.corner = m.cursor.plus(cell{-rows / 2, -cols / 2})
	m.scrollTo(m.cursor)
}

// scrollTo moves the view as little as brings c into it, and never off the board.
func (m *model) scrollTo(c cell) {
	rows, cols := m.visible()
	allRows, allCols := m.size()
	m.corner = m.corner.
		clamp(c.plus(cell{1 - rows, 1 - cols}), c).
		clamp(cell{}, cell{allRows - rows, allCols - cols})
}

// cellAt returns the cell at a place on the terminal.
func (m *model) cellAt(x, y int) (c cell, onBoard bool) {
	rows, cols := m.visible()
	c = cell{y - boardTop, (x - 1) / cellWidth}
	return m.corner.plus(c), x >= 1 && c.row >= 0 && c.row < rows && c.col < cols
}
