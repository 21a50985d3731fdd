package engine

import (
	cryptorand "crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"sync"
)

// Seeds give the same boards in every release, so what this file computes is
// frozen. The golden boards in testdata pin it.

// Deal returns the game that [New] gives once start has been revealed, but with
// every cell still hidden. With [FirstRevealUnprotected], start does not affect
// the board.
func Deal(spec Spec, start Cell) (*Game, error) {
	g, err := New(spec)
	if err != nil {
		return nil, err
	}
	if err := g.checkCell("start.row", "start.col", start); err != nil {
		return nil, err
	}
	g.deal([]byte(g.spec.Seed), start)
	return g, nil
}

// Redeal turns g into the game that [Deal] gives for its spec with another seed, and
// keeps its rules. An empty seed means a secret random one. It allocates nothing for a
// seed of 1 to 256 bytes, and so suits a caller that plays many games in a row. The
// error is a [*FieldError].
func (g *Game) Redeal(seed []byte, start Cell) error {
	if err := g.checkCell("start.row", "start.col", start); err != nil {
		return err
	}
	if len(seed) == 0 {
		seed = []byte(cryptorand.Text())
	}
	clear(g.blocks)
	g.closeAll()
	*g = Game{grid: g.grid, spec: g.spec, rules: g.rules, safeCellsLeft: g.rows*g.cols - g.spec.Mines}
	g.deal(seed, start)
	return nil
}

// generators saves each deal an allocation, as a ChaCha8 cannot live on the stack.
var generators = sync.Pool{New: func() any { return new(rand.ChaCha8) }}

// deal places the mines uniformly on the cells that the first reveal, at start,
// does not protect.
func (g *Game) deal(seed []byte, start Cell) {
	var protected Rect
	switch g.spec.Promise() {
	case FirstRevealOpening:
		protected = g.around(start)
	case FirstRevealSafe:
		protected = start.rect()
	default:
		start = Cell{}
	}
	random := generators.Get().(*rand.ChaCha8)
	defer generators.Put(random)
	random.Seed(dealKey(g.spec, seed, start))

	// Picking the rarer kind of cell keeps half of the board free to be picked,
	// and so the time linear at any density.
	free := g.rows*g.cols - protected.Rows*protected.Cols
	g.toggleMines(protected)
	if mines := g.spec.Mines; mines <= free/2 {
		g.scatter(random, mines)
		g.toggleMines(protected)
	} else {
		g.scatter(random, free-mines)
		for i := range g.blocks {
			b := &g.blocks[i]
			b.mine = ^(b.mine | b.open) // only the margin is open
		}
	}
	g.findBlanks()
	g.dealt = true
}

// dealKey hashes all that shapes a board, so that one board says nothing about
// another from the same seed.
func dealKey(spec Spec, seed []byte, start Cell) [32]byte {
	input := make([]byte, 0, 6*4+256)
	for _, n := range [...]int{spec.Rows, spec.Cols, spec.Mines, int(spec.Promise()), start.Row, start.Col} {
		input = binary.BigEndian.AppendUint32(input, uint32(n))
	}
	return sha256.Sum256(append(input, seed...))
}

func (g *grid) toggleMines(area Rect) {
	for c := range area.cells {
		b, bit := g.locate(c)
		b.mine ^= bit
	}
}

// scatter puts mines on count cells that have none, drawing again after a miss.
func (g *grid) scatter(random *rand.ChaCha8, count int) {
	rows, cols := uint64(g.rows), uint64(g.cols)
	// Lemire's method, twice over: 32 random bits times rows has a row in its high
	// half, and its low half times cols has a column. Refusing the few draws whose
	// last low half is under 2³² mod cells makes all cells exactly equally likely.
	uneven := -uint32(rows*cols) % uint32(rows*cols)
	for count > 0 {
		draws := random.Uint64()
		for half := 0; half < 2 && count > 0; half, draws = half+1, draws>>32 {
			row := uint64(uint32(draws)) * rows
			col := uint64(uint32(row)) * cols
			if uint32(col) < uneven {
				continue
			}
			b, shift := &g.blocks[g.index(int(row>>32), int(col>>32))], col>>32%blockWidth
			count -= int(^b.mine >> shift & 1) // no branch: a miss is unpredictable
			b.mine |= 1 << shift
		}
	}
}
