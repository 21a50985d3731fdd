package gamelog

import (
	"slices"
	"sort"

	"github.com/minesweeper/minesweeper/engine"
)

const (
	// minCheckpointWork keeps a small board from having a checkpoint every few moves.
	minCheckpointWork = 1024
	// maxCheckpoints bounds their memory at 24 bytes a cell, however long the game.
	maxCheckpoints = 64
)

// A checkpoint is a position without its mines, from which a replay can start.
type checkpoint struct {
	timeline
	cells engine.Bitmaps
}

// checkpoints holds one whenever the moves since the last cost about as much to replay as
// a snapshot does to render. In a very long game they are thinned out evenly.
type checkpoints struct {
	list  []*checkpoint // in the order of their versions
	bytes int
	// work is the cost of reaching the latest version from the last one, in moves.
	work int
}

// advance is told of the latest position, and of the work that led to it.
func (c *checkpoints) advance(p *Position, work int) {
	c.work += work
	snapshotWork := boardWords(p.setup.Spec) / 2
	if c.work < max(minCheckpointWork, snapshotWork) || p.over() {
		return
	}
	added := &checkpoint{timeline: p.timeline, cells: p.game.Bitmaps()}
	added.cells.Mines = nil
	c.list = append(c.list, added)
	c.bytes += added.cells.Size()
	c.work = 0
	if len(c.list) > maxCheckpoints {
		c.thinOut()
	}
}

// thinOut drops the checkpoint whose neighbours are closest. It keeps the last, so that
// recent versions stay cheap, and copies the list, which earlier logs still use.
func (c *checkpoints) thinOut() {
	gap := func(i int) int { return c.list[i+1].version - c.list[i-1].version }
	dropped := 1
	for i := 2; i < len(c.list)-1; i++ {
		if gap(i) < gap(dropped) {
			dropped = i
		}
	}
	c.bytes -= c.list[dropped].cells.Size()
	c.list = slices.Concat(c.list[:dropped], c.list[dropped+1:])
}

// before returns the last checkpoint that is not past version, or nil.
func (c *checkpoints) before(version int) *checkpoint {
	past := sort.Search(len(c.list), func(i int) bool { return c.list[i].version > version })
	if past == 0 {
		return nil
	}
	return c.list[past-1]
}
