package engine

// counts holds a number from 0 to 8 for each cell of a block, one word per binary
// digit, so that one logical operation adds in 64 cells at once.
type counts struct {
	ones, twos, fours, eights uint64
}

// add sums three one-digit numbers.
func add(a, b, c uint64) (sum, carry uint64) {
	return a ^ b ^ c, a&b | (a^b)&c
}

// A stack counts, for each cell of a block, the mines on it, above it and below it.
type stack struct {
	ones, twos uint64
}

func (g *grid) stackAt(i int) stack {
	ones, twos := add(g.blocks[i-g.stride].mine, g.blocks[i].mine, g.blocks[i+g.stride].mine)
	return stack{ones: ones, twos: twos}
}

// countMines counts the mines on and around each cell of a block, from its stack
// and those beside it. For a safe cell that is its number.
func countMines(left, here, right stack) counts {
	ones, carry := add(here.ones<<1|left.ones>>63, here.ones, here.ones>>1|right.ones<<63)
	twos, fours := add(here.twos<<1|left.twos>>63, here.twos, here.twos>>1|right.twos<<63)
	return counts{ones: ones, twos: twos ^ carry, fours: fours ^ twos&carry, eights: fours & twos & carry}
}
