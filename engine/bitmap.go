package engine

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

// Bitmaps is the cells of a game at one bit each, for keeping it in little space. Each
// bitmap is in reading order, lowest bit first, and has (rows × cols + 7) / 8 bytes.
type Bitmaps struct {
	// Mines is nil until the game is dealt.
	Mines []byte
	// Each of these is nil if it has no cell. An open mine is an exploded one.
	Open, Flags, Questions []byte
}

// Size returns the bytes of all four bitmaps.
func (b Bitmaps) Size() int { return len(b.Mines) + len(b.Open) + len(b.Flags) + len(b.Questions) }

// Bitmaps returns the game's cells, hidden mines included.
func (g *Game) Bitmaps() Bitmaps {
	b := Bitmaps{
		Mines:     g.pack(func(b *block) uint64 { return b.mine }),
		Open:      g.pack(func(b *block) uint64 { return b.open }),
		Flags:     g.pack(func(b *block) uint64 { return b.flag }),
		Questions: g.pack(func(b *block) uint64 { return b.question &^ b.open }),
	}
	if g.dealt && b.Mines == nil {
		b.Mines = make([]byte, g.bitmapSize())
	}
	return b
}

// FromBitmaps returns a game in play with the cells that [Game.Bitmaps] returned. If they
// hold no mines, the first reveal deals by spec; otherwise only its size is used. Give
// the game more lives than it has exploded mines. The error is a [*FieldError].
func FromBitmaps(spec Spec, cells Bitmaps) (*Game, error) {
	if cells.Mines != nil {
		spec = Spec{Rows: spec.Rows, Cols: spec.Cols, FirstReveal: FirstRevealUnprotected}
	}
	g, err := New(spec)
	if err != nil {
		return nil, err
	}
	for _, bitmap := range [...][]byte{cells.Mines, cells.Open, cells.Flags, cells.Questions} {
		if bitmap != nil && len(bitmap) != g.bitmapSize() {
			return nil, badLayout(fmt.Sprintf("a bitmap of %d bytes does not fit %d x %d cells", len(bitmap), g.rows, g.cols))
		}
	}
	if cells.Mines == nil && cells.Open != nil {
		return nil, badLayout("has open cells, but no bitmap of mines")
	}

	opened := 0
	g.eachBlock(func(b *block, first uint, inside uint64) {
		open := unpack(cells.Open, first) & inside
		b.open |= open
		b.mine = unpack(cells.Mines, first) & inside
		b.flag = unpack(cells.Flags, first) &^ b.open
		b.question = unpack(cells.Questions, first) & inside &^ b.flag
		opened += bits.OnesCount64(open &^ b.mine)
		g.exploded += bits.OnesCount64(open & b.mine)
		g.spec.Mines += bits.OnesCount64(b.mine)
		g.flags += bits.OnesCount64(b.flag)
	})
	g.safeCellsLeft = g.rows*g.cols - g.spec.Mines - opened
	if cells.Mines != nil {
		g.findBlanks()
		g.dealt = true
	}
	return g, nil
}

func (g *grid) bitmapSize() int { return (g.rows*g.cols + 7) / 8 }

// windowBytes holds a block that begins at any bit of a byte.
const windowBytes = blockWidth/8 + 1

// pack returns the bitmap of the cells that pick selects, or nil if there are none.
func (g *grid) pack(pick func(*block) uint64) []byte {
	var bitmap []byte
	g.eachBlock(func(b *block, first uint, inside uint64) {
		cells := pick(b) & inside
		if cells == 0 {
			return
		}
		if bitmap == nil {
			bitmap = make([]byte, g.bitmapSize(), g.bitmapSize()+windowBytes)
		}
		window := bitmap[first/8:][:windowBytes]
		binary.LittleEndian.PutUint64(window, uint64(window[0])|cells<<(first%8))
		window[windowBytes-1] = byte(cells >> (blockWidth - first%8))
	})
	return bitmap
}

// unpack returns a block's worth of a bitmap's cells, from the one numbered first. A nil bitmap has none.
func unpack(bitmap []byte, first uint) uint64 {
	if bitmap == nil {
		return 0
	}
	window := bitmap[first/8:]
	if len(window) < windowBytes {
		window = append(make([]byte, 0, windowBytes), window...)[:windowBytes]
	}
	return binary.LittleEndian.Uint64(window)>>(first%8) | uint64(window[windowBytes-1])<<(blockWidth-first%8)
}

// eachBlock visits the blocks in reading order, with the number of each one's first cell
// and the bits of it that are not margin.
func (g *grid) eachBlock(visit func(b *block, first uint, inside uint64)) {
	for row := range g.rows {
		for col := 0; col < g.cols; col += blockWidth {
			inside := ^uint64(0)
			if g.cols-col < blockWidth {
				inside = g.lastCells()
			}
			visit(&g.blocks[g.index(row, col)], uint(row*g.cols+col), inside)
		}
	}
}
