package engine

import "math/bits"

// Stats say how much work a board holds, and how much of it is done. A lone
// number is one that touches no blank.
type Stats struct {
	// BBBV is the 3BV, the fewest reveals that clear the board from fully hidden:
	// the openings plus the lone numbers.
	BBBV int
	// BBBVSolved is the openings whose blanks are all open, plus the open lone numbers.
	BBBVSolved int
	// Openings is the areas of blanks that touch by a side or a corner.
	Openings int
	// Islands is such areas of lone numbers.
	Islands int
}

// Stats returns the board's statistics, in time linear in its size. They are 0
// before the deal. They depend on the hidden mines.
func (g *Game) Stats() Stats {
	if !g.dealt {
		return Stats{}
	}
	scratch := g.hiddenCopy()
	unsolved := scratch.openAreas(func(i int) uint64 { return ^g.blocks[i].open })
	solved := scratch.openAreas(anyCell)
	scratch.openHalo(g.bounds())
	stats := Stats{BBBV: unsolved + solved, BBBVSolved: solved, Openings: unsolved + solved}

	// The safe cells that are still hidden are the lone numbers. Once they stand in
	// for the blanks, the islands are counted as the openings were.
	for i := range scratch.blocks {
		b := &scratch.blocks[i]
		lone := ^(b.open | b.mine)
		stats.BBBV += bits.OnesCount64(lone)
		stats.BBBVSolved += bits.OnesCount64(lone & g.blocks[i].open)
		b.blank = lone
	}
	stats.Islands = scratch.openAreas(anyCell)
	return stats
}

// BBBV returns [Stats.BBBV], in less time than [Game.Stats] takes.
func (g *Game) BBBV() int {
	if !g.dealt {
		return 0
	}
	scratch := g.hiddenCopy()
	reveals := scratch.openAreas(anyCell)
	scratch.openHalo(g.bounds())
	for _, b := range scratch.blocks {
		reveals += bits.OnesCount64(^(b.open | b.mine))
	}
	return reveals
}

// hiddenCopy returns a grid with the same mines, and no cell open or flagged.
func (g *grid) hiddenCopy() grid {
	c := g.clone()
	c.closeAll()
	for i := range c.blocks {
		c.blocks[i].flag = 0
	}
	return c
}

// openAreas opens each area of hidden blanks that holds a cell which pick selects
// from its block, and returns how many there were. It leaves their halos hidden.
func (g *grid) openAreas(pick func(index int) uint64) (areas int) {
	for i := range g.blocks {
		b := &g.blocks[i]
		for starts := pick(i) & b.hiddenBlanks(); starts != 0; starts &^= b.open {
			g.spread(i, 1<<bits.TrailingZeros64(starts))
			areas++
		}
	}
	return areas
}

func anyCell(int) uint64 { return ^uint64(0) }
