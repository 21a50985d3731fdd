package pebblestore

import (
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/periodic"
)

const reclaimInterval = time.Second

// keepReclaiming gives back the space of removed games. Pebble alone would wait for
// more writes, which a full store does not take.
func (s *Store) keepReclaiming(ctx context.Context) {
	reclaimed := false // since the store was opened
	periodic.Run(ctx, reclaimInterval, func() {
		if !s.worthReclaiming(reclaimed) {
			return
		}
		switch err := s.reclaim(ctx); {
		case err == nil:
			reclaimed = true
		case ctx.Err() == nil:
			s.backgroundError(fmt.Errorf("giving back the space of removed games: %w", err))
		}
	})
}

// worthReclaiming weighs the garbage against the cost, which is to rewrite the whole
// store. The less room is left, the less garbage is enough, so that space comes back before
// games are refused. Until the first reclaim, there may be uncounted garbage from earlier runs.
func (s *Store) worthReclaiming(reclaimed bool) bool {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.DamagedFiles() > 0 {
		return false
	}
	size, bytesLeft := s.recentSize(), s.bytesLeftForGames()
	if bytesLeft == 0 && !reclaimed {
		return true
	}
	muchGarbage := max(size/4, s.options.memtableSize()/2)
	return s.garbage > max(size/100, min(bytesLeft, muchGarbage))
}

func (s *Store) reclaim(ctx context.Context) error {
	s.writing.Lock()
	garbage, size := s.garbage, s.recentSize()
	s.writing.Unlock()
	if err := s.flush(ctx); err != nil { // unlike the flush of a compaction, this checks for room
		return err
	}
	if err := s.compact(ctx, size); err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	s.garbage -= garbage
	return nil
}

// compact rewrites a store of the given size in slices of its games, whose keys are
// spread evenly. Each slice needs little free space, and gives some back at once.
func (s *Store) compact(ctx context.Context, size uint64) error {
	const keyPrefixes = 1 << 16
	sliceSize := min(32*s.options.memtableSize(), max(s.freeSpace()/4, flushMargin))
	slices := min(size/sliceSize+1, keyPrefixes)
	start := []byte{logPrefix}
	for i := uint64(1); i < slices; i++ {
		end := binary.BigEndian.AppendUint16([]byte{logPrefix}, uint16(i*keyPrefixes/slices))
		if err := s.db.Compact(ctx, start, end, false); err != nil {
			return err
		}
		start = end
	}
	return s.db.Compact(ctx, start, []byte{expiryPrefix + 1}, false)
}
