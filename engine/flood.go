package engine

import "math/bits"

// A band is 64 blocks in reading order, and has one word of grid.seeded. Finishing
// one band before the next keeps a flood within the processor's cache, and lets a
// block gather seeds from several sides before its visit.
const bandSize = 64

// flood opens the unflagged cells of targets and, for each blank among them, all the
// cells around it. Flags and cells that were already open stop it. It returns how
// many cells opened, and the smallest rectangle around them.
//
// It spreads over the blanks alone, and opens the numbers around them once, at the end.
// A seed is a blank that it has reached and not yet opened.
func (g *grid) flood(targets Rect) (opened int, area Rect) {
	var blanks Rect
	for c := range targets.cells {
		b, bit := g.locate(c)
		switch {
		case b.hiddenBlanks()&bit != 0:
			blanks = blanks.Union(g.spread(g.index(c.Row, c.Col), bit))
		case (b.open|b.flag)&bit == 0:
			b.open |= bit
			opened++
			area = area.Union(c.rect())
		}
	}
	if blanks.Empty() {
		return opened, area
	}
	flooded, floodedArea := g.openHalo(blanks)
	return opened + flooded, area.Union(floodedArea)
}

// spread opens all the hidden blanks that are joined to cell, a bit of the block at
// start, and leaves them in the reached plane. It returns a rectangle of whole
// blocks around them. Every visit to a block opens a cell, so the time is linear in
// the blanks whatever their shape.
func (g *grid) spread(start int, cell uint64) Rect {
	g.blocks[start].reached |= cell
	g.seeded[start/bandSize] = 1 << (start % bandSize)
	first, last := start, start                        // the lowest and highest index visited
	left, right := g.stride, 0                         // and the same for the place within a row
	reach := g.stride/bandSize + 1                     // in bands, from a block to its neighbours
	work := append(make([]int, 0, 32), start/bandSize) // the bands that may have seeds
	for len(work) > 0 {
		band := work[len(work)-1]
		work = work[:len(work)-1]
		for visited := g.finishBand(band); visited != 0; visited &= visited - 1 {
			i := band*bandSize + bits.TrailingZeros64(visited)
			column := int(uint32(i-1) % uint32(g.stride))
			first, last, left, right = min(first, i), max(last, i), min(left, column), max(right, column)
		}
		for near := max(band-reach, 0); near < min(band+reach+1, len(g.seeded)); near++ {
			if g.seeded[near] != 0 {
				work = append(work, near)
			}
		}
	}
	top, bottom := (first-1)/g.stride-1, (last-1)/g.stride-1
	return Rect{top, left * blockWidth, bottom - top + 1, (right - left + 1) * blockWidth}
}

// finishBand visits a band's blocks until none has seeds, and returns those that it
// visited. A visit opens the runs of blanks that hold seeds, and seeds the blanks
// that touch them:
//
//	seeds     ...o......
//	runs      ..ooooo...
//	touching  .ooooooo..    in the row above and the row below
func (g *grid) finishBand(band int) (visited uint64) {
	blocks, seeded, stride := g.blocks, g.seeded, g.stride
	seed := func(i int, cells uint64) {
		seeds := cells & blocks[i].hiddenBlanks()
		blocks[i].reached |= seeds
		found := (seeds | -seeds) >> 63 // 1 or 0, with no branch: a find is unpredictable
		seeded[uint(i)/bandSize] |= found << (uint(i) % bandSize)
	}
	// A run that goes on into the next block leaves the corners to that block's visit.
	seedPastEdge := func(i int, cell uint64) {
		seed(i, cell)
		if blocks[i].reached&cell == 0 {
			seed(i-stride, cell)
			seed(i+stride, cell)
		}
	}
	for seeded[band] != 0 {
		visited |= seeded[band]
		for todo := seeded[band]; todo != 0; todo &= todo - 1 {
			k := bits.TrailingZeros64(todo)
			seeded[band] &^= 1 << k
			i := band*bandSize + k
			b := &blocks[i]
			runs := fillRuns(b.reached&^b.open, b.hiddenBlanks())
			b.open |= runs
			b.reached |= runs

			touching := widen(0, runs, 0)
			seed(i-stride, touching)
			seed(i+stride, touching)
			if runs&1 != 0 {
				seedPastEdge(i-1, 1<<63)
			}
			if runs>>63 != 0 {
				seedPastEdge(i+1, 1)
			}
		}
	}
	return visited
}

// fillRuns returns the runs of set bits in runs that hold a bit of seeds.
func fillRuns(seeds, runs uint64) uint64 {
	// Upwards, an addition's carry ripples from each seed to the end of its run.
	filled := seeds | runs&^(runs+seeds)
	// Nothing carries downwards, so there the reach doubles at each step.
	filled |= runs & (filled >> 1)
	runs &= runs >> 1
	filled |= runs & (filled >> 2)
	runs &= runs >> 2
	filled |= runs & (filled >> 4)
	runs &= runs >> 4
	filled |= runs & (filled >> 8)
	runs &= runs >> 8
	filled |= runs & (filled >> 16)
	runs &= runs >> 16
	return filled | runs&(filled>>32)
}
