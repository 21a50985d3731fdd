package engine

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// Board returns the board as the player sees it.
func (g *Game) Board() []string { return g.text(g.bounds(), g.playerView()) }

// Region returns the part of [Game.Board] that lies in area, or nil if none does.
func (g *Game) Region(area Rect) []string { return g.text(area.clip(g.rows, g.cols), g.playerView()) }

// AppendRegion appends the rows of [Game.Region] to dst, with nothing between them.
// It allocates only if dst has no room.
func (g *Game) AppendRegion(dst []byte, area Rect) []byte {
	return g.appendText(dst, area.clip(g.rows, g.cols), g.playerView())
}

// AppendLayout is [Game.AppendRegion] for the whole of [Game.Layout].
func (g *Game) AppendLayout(dst []byte) []byte {
	if !g.dealt {
		return dst
	}
	return g.appendText(dst, g.bounds(), layoutView)
}

// Solution returns every cell as M, B or 1-8, or nil before the deal. It gives the
// mines away.
func (g *Game) Solution() []string { return g.secretText(solutionView) }

// Layout returns the mines and the open safe cells in the form that [FromLayout]
// reads, or nil before the deal. It gives the mines away.
func (g *Game) Layout() []string { return g.secretText(layoutView) }

// A view decides what a block's cells are shown as.
type view uint8

const (
	playingView view = iota
	endedView
	layoutView
	solutionView
)

func (g *Game) playerView() view {
	if g.showsMines() {
		return endedView
	}
	return playingView
}

func (g *Game) secretText(v view) []string {
	if !g.dealt {
		return nil
	}
	return g.text(g.bounds(), v)
}

// text renders area. All its rows share one allocation.
func (g *grid) text(area Rect, v view) []string {
	if area.Empty() {
		return nil
	}
	var all strings.Builder
	all.Grow(area.Rows * area.Cols)
	rows, line := make([]string, area.Rows), make([]byte, 0, 2*blockWidth)
	for r := range rows {
		line = g.appendRow(line[:0], Cell{area.Row + r, area.Col}, area.Cols, v)
		all.Write(line)
		rows[r] = all.String()[r*area.Cols:]
	}
	return rows
}

func (g *grid) appendText(dst []byte, area Rect, v view) []byte {
	if area.Empty() {
		return dst
	}
	for r := range area.Rows {
		dst = g.appendRow(dst, Cell{area.Row + r, area.Col}, area.Cols, v)
	}
	return dst
}

// appendRow appends the characters of count cells, from first rightwards. Whole
// blocks are rendered in place.
func (g *grid) appendRow(dst []byte, first Cell, count int, v view) []byte {
	dst = slices.Grow(dst, count)[:len(dst)+count]
	i, skip := g.index(first.Row, first.Col), first.Col%blockWidth
	left, here := g.stackAt(i-1), g.stackAt(i)
	for rest := dst[len(dst)-count:]; len(rest) > 0; i++ {
		right := g.stackAt(i + 1)
		mines := countMines(left, here, right)
		if skip == 0 && len(rest) >= blockWidth {
			v.render((*[blockWidth]byte)(rest), &g.blocks[i], mines)
			rest = rest[blockWidth:]
		} else {
			var chars [blockWidth]byte
			v.render(&chars, &g.blocks[i], mines)
			rest = rest[copy(rest, chars[skip:]):]
		}
		left, here, skip = here, right, 0
	}
	return dst
}

// render writes a block's characters. The common ones differ from '0' in few bits,
// so it works out one word for each of those, and expands them eight cells at a time:
//
//	       letter  4  2  1
//	1-7      0      count
//	B        1     0  1  0
//	E        1     1  0  1
//	F        1     1  1  0
//
// The rare ones are written over the result one by one.
func (v view) render(chars *[blockWidth]byte, b *block, n counts) {
	var mine, exploded, wrong uint64
	open, flag, question := b.open, b.flag, b.question
	switch v {
	case playingView:
		exploded = b.mine & open
	case endedView:
		mine, exploded, wrong = b.mine&^flag, b.mine&open, flag&^b.mine
	case layoutView:
		mine, flag, question = b.mine, 0, 0
	case solutionView:
		mine, open, flag = b.mine, ^uint64(0), 0
	}
	number := open &^ b.blank
	var letter, fours, twos, ones [8]byte
	binary.LittleEndian.PutUint64(letter[:], ^number)
	binary.LittleEndian.PutUint64(fours[:], n.fours&number|^open)
	binary.LittleEndian.PutUint64(twos[:], n.twos&number|open&b.blank|flag)
	binary.LittleEndian.PutUint64(ones[:], n.ones&number|^(open|flag))
	expand := func(i int) {
		eight := letterBytes[letter[i]] | fourBytes[fours[i]] | twoBytes[twos[i]] | oneBytes[ones[i]]
		binary.LittleEndian.PutUint64(chars[8*i:], eight)
	}
	expand(0) // unrolled, which the compiler does not do
	expand(1)
	expand(2)
	expand(3)
	expand(4)
	expand(5)
	expand(6)
	expand(7)
	overwrite(chars, n.eights&number, '8')
	overwrite(chars, question&^open, '?')
	overwrite(chars, mine, 'M')
	overwrite(chars, exploded, 'X')
	overwrite(chars, wrong, 'W')
}

func overwrite(chars *[blockWidth]byte, cells uint64, char byte) {
	for ; cells != 0; cells &= cells - 1 {
		chars[bits.TrailingZeros64(cells)%blockWidth] = char
	}
}

// These turn each of eight bits into a byte.
var (
	oneBytes    = expansion(0, 1)
	twoBytes    = expansion(0, 2)
	fourBytes   = expansion(0, 4)
	letterBytes = expansion('0', '@')
)

func expansion(unset, set uint64) (table [256]uint64) {
	for cells := range table {
		for bit := range 8 {
			table[cells] |= [2]uint64{unset, set}[cells>>bit&1] << (8 * bit)
		}
	}
	return table
}
