package engine

import "math/bits"

// openHalo opens the unflagged cells that touch a reached blank, and clears the
// reached plane, all of which lies in blanks. If any blank was reached, it returns
// how many cells the flood opened, the blanks included, and the smallest rectangle
// around them. Its one pass takes a small part of the time of that rectangle's text.
func (g *grid) openHalo(blanks Rect) (opened int, area Rect) {
	halo := g.grow(blanks)
	firstCol := halo.Col &^ (blockWidth - 1)
	width := (halo.Col+halo.Cols-1-firstCol)/blockWidth + 1

	// columns gathers the opened cells of all rows.
	columns := make([]uint64, width, MaxSide/blockWidth+1)
	top, bottom := g.rows, 0
	for row := halo.Row; row < halo.Row+halo.Rows; row++ {
		if n := g.openHaloRow(g.index(row, firstCol), columns); n > 0 {
			opened += n
			top, bottom = min(top, row), row
		}
	}
	for k, cells := range columns {
		g.blocks[g.index(bottom, firstCol)+k].reached = 0 // no row came after to clear it
		area = area.Union(enclosing(top, firstCol+k*blockWidth, cells))
	}
	area.Rows = bottom - top + 1
	return opened, area
}

// openHaloRow opens the halo in len(columns) blocks from index i, and adds its cells
// to columns. It clears the reached plane of the row above, which no later row needs.
func (g *grid) openHaloRow(i int, columns []uint64) (opened int) {
	n := len(columns) + 1
	above, row, below := g.blocks[i-g.stride:][:n], g.blocks[i:][:n], g.blocks[i+g.stride:][:n]
	left, here := uint64(0), above[0].reached|row[0].reached|below[0].reached
	for k := range columns {
		b, right := &row[k], above[k+1].reached|row[k+1].reached|below[k+1].reached
		fresh := widen(left, here, right)&^(b.open|b.flag) | b.reached
		b.open |= fresh
		opened += bits.OnesCount64(fresh)
		columns[k] |= fresh
		above[k].reached = 0
		left, here = here, right
	}
	return opened
}
