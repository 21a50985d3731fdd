package pebblestore

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

const retryPause = 30 * time.Second

// A backoff slows down Pebble's background work after a failure, which Pebble would retry
// in a tight loop. Most of Pebble's events come with its lock held, so the pause is taken
// at two points that are free of it: when damage is met, and when a compaction makes a file.
type backoff struct {
	stopped          <-chan struct{}
	callers          atomic.Int32 // that are inside Pebble, and may meet damage
	compactionFailed atomic.Bool
}

func (b *backoff) compactionEnded(info pebble.CompactionInfo) {
	b.compactionFailed.Store(info.Err != nil && !errors.Is(info.Err, pebble.ErrCancelledCompaction))
}

// pause holds up its goroutine, unless that may be a caller's.
func (b *backoff) pause() {
	if b.callers.Load() > 0 {
		return
	}
	select {
	case <-time.After(retryPause):
	case <-b.stopped:
	}
}
