package pebblestore

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Pebble cannot go on after a write has met a full disk, so writes stop short of
// that: new games first, and moves while there is still room for new write-ahead logs,
// a flush and a compaction.
const (
	minFreeForGames = 256 << 20
	minFreeForMoves = 80 << 20
)

// maxCommitTime is how long a commit may take before the store counts as out of reach.
const maxCommitTime = 2 * time.Second

// Ping implements [store.Store].
func (s *Store) Ping(context.Context) error {
	if began := s.commitBegan.Load(); began != nil && time.Since(*began) > maxCommitTime {
		return fmt.Errorf("%w: a write has been waiting for its disk for %v", store.ErrUnavailable, time.Since(*began).Round(time.Second))
	}
	return checkSpaceForMoves(s.freeSpace())
}

func (s *Store) freeSpace() uint64 {
	usage, err := s.options.FS.GetDiskUsage(s.options.Dir)
	if err != nil { // the file system has no disk
		return math.MaxUint64
	}
	return usage.AvailBytes
}

func checkSpaceForMoves(free uint64) error {
	if free < minFreeForMoves {
		return fmt.Errorf("%w: its disk has %s free, and moves need %s",
			store.ErrUnavailable, humanize.IBytes(free), humanize.IBytes(minFreeForMoves))
	}
	return nil
}

func (s *Store) checkSpaceForGames(free uint64) error {
	if free < minFreeForGames {
		return &gamelog.LimitError{Limit: "free_disk_space", Cause: fmt.Sprintf("the store is full: its disk has %s free, and new games need %s",
			humanize.IBytes(free), humanize.IBytes(minFreeForGames))}
	}
	if limit := s.options.MaxSize; s.recentSize() > limit {
		return &gamelog.LimitError{Limit: "max_store_size", Cause: fmt.Sprintf("the store is full: it holds %s, and --max-store-size is %s",
			humanize.IBytes(s.size.bytes), humanize.IBytes(limit))}
	}
	return nil
}

// bytesLeftForGames returns how much the store may grow before it refuses new games.
func (s *Store) bytesLeftForGames() uint64 {
	return min(excess(s.freeSpace(), minFreeForGames), excess(s.options.MaxSize, s.recentSize()))
}

// excess returns a - b, or 0 if b is more.
func excess(a, b uint64) uint64 { return a - min(a, b) }

const gaugeLife = 10 * time.Millisecond

// A gauge remembers for a moment a figure that is too slow to measure for each write.
type gauge struct {
	bytes    uint64
	measured time.Time
}

func (g *gauge) read(measure func() uint64) uint64 {
	if time.Since(g.measured) > gaugeLife {
		g.bytes, g.measured = measure(), time.Now()
	}
	return g.bytes
}

func (s *Store) recentSize() uint64 { return s.size.read(s.measureSize) }

func (s *Store) measureSize() uint64 {
	metrics := s.db.Metrics()
	return metrics.Table.Local.LiveSize + metrics.WAL.Size
}
