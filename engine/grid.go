package engine

import (
	"math/bits"
	"slices"
)

const blockWidth = 64

// A block is 64 cells of one row: one word from each bit plane, with the leftmost
// cell in the lowest bit.
type block struct {
	mine     uint64
	blank    uint64 // no mine on the cell or around it
	open     uint64 // an open mine is an exploded one
	flag     uint64
	question uint64 // means nothing on an open cell
	reached  uint64 // the blanks that a flood has come to; 0 between moves
}

func (b *block) hiddenBlanks() uint64 { return b.blank &^ (b.open | b.flag) }

// A grid holds the blocks in reading order, inside a margin:
//
//	# ########      #  margin
//	  .....###      .  cell
//	  .....###
//	  ######## #
//
// Every row ends in at least one margin bit, so a shift that crosses from one row
// to the next carries only margin. Margin is open and holds no mine, which stops
// floods and keeps counts right without a test for the edge.
type grid struct {
	rows, cols int
	stride     int // blocks in a row
	blocks     []block
	seeded     []uint64 // a bit for each block that a flood has yet to visit; 0 between moves
}

func newGrid(rows, cols int) grid {
	g := grid{rows: rows, cols: cols, stride: cols/blockWidth + 1}
	g.blocks = make([]block, (rows+2)*g.stride+2)
	g.seeded = make([]uint64, len(g.blocks)/bandSize+1)
	g.closeAll()
	return g
}

func (g *grid) clone() grid {
	c := *g
	c.blocks = slices.Clone(g.blocks)
	c.seeded = slices.Clone(g.seeded)
	return c
}

// closeAll hides every cell and opens the margin.
func (g *grid) closeAll() {
	first, end := g.index(0, 0), g.index(g.rows, 0)
	for i := range first {
		g.blocks[i].open, g.blocks[end+i].open = ^uint64(0), ^uint64(0)
	}
	for i := first; i < end; i++ {
		g.blocks[i].open = 0
	}
	for i := first + g.stride - 1; i < end; i += g.stride {
		g.blocks[i].open = ^g.lastCells()
	}
}

// lastCells returns the bits of a row's last block that are not margin.
func (g *grid) lastCells() uint64 { return 1<<(g.cols%blockWidth) - 1 }

// index returns where in blocks a cell lies.
func (g *grid) index(row, col int) int { return (row+1)*g.stride + 1 + int(uint(col)/blockWidth) }

// locate returns a cell's block and its bit there.
func (g *grid) locate(c Cell) (*block, uint64) {
	return &g.blocks[g.index(c.Row, c.Col)], 1 << (uint(c.Col) % blockWidth)
}

func (g *grid) bounds() Rect { return Rect{0, 0, g.rows, g.cols} }

// around returns c and its neighbours.
func (g *grid) around(c Cell) Rect { return g.grow(c.rect()) }

// grow returns r and the cells that touch it.
func (g *grid) grow(r Rect) Rect {
	return Rect{r.Row - 1, r.Col - 1, r.Rows + 2, r.Cols + 2}.clip(g.rows, g.cols)
}

// countAround returns the mines and the flags on c and its neighbours. An exploded
// mine counts as both.
func (g *grid) countAround(c Cell) (mines, flags int) {
	for near := range g.around(c).cells {
		b, bit := g.locate(near)
		mines += bits.OnesCount64(b.mine & bit)
		flags += bits.OnesCount64((b.flag | b.mine&b.open) & bit)
	}
	return mines, flags
}

// findBlanks fills the blank plane: the complement of the mines, grown by one
// cell in all directions.
func (g *grid) findBlanks() {
	blocks, stride := g.blocks, g.stride
	stacked := func(i int) uint64 { return blocks[i-stride].mine | blocks[i].mine | blocks[i+stride].mine }
	first, end := g.index(0, 0), g.index(g.rows, 0)
	left, here := uint64(0), stacked(first)
	for i := first; i < end; i++ {
		right := stacked(i + 1)
		blocks[i].blank = ^widen(left, here, right)
		left, here = here, right
	}
}

// widen returns the cells of here and those beside them, given the same plane of the
// blocks on each side.
func widen(left, here, right uint64) uint64 {
	return here | here<<1 | left>>63 | here>>1 | right<<63
}

// enclose returns the smallest rectangle around the cells that pick selects.
func (g *grid) enclose(pick func(*block) uint64) Rect {
	var area Rect
	for row := range g.rows {
		for col := 0; col < g.cols; col += blockWidth {
			area = area.Union(enclosing(row, col, pick(&g.blocks[g.index(row, col)])))
		}
	}
	return area
}

// enclosing returns the smallest rectangle around some cells of the block that
// starts at row and col. It is empty if there are none.
func enclosing(row, col int, cells uint64) Rect {
	skip := bits.TrailingZeros64(cells)
	return Rect{row, col + skip, 1, bits.Len64(cells) - skip}
}
