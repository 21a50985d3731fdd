package pebblestore

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

const compactionPause = 30 * time.Second

// A compactionScheduler runs one compaction at a time, as Pebble's own does, but pauses
// after one that fails. Pebble would meet a damaged file or a full disk again at once,
// in a tight loop. It is also the [pebble.CompactionGrantHandle] of that one compaction.
type compactionScheduler struct {
	busy   atomic.Bool // a compaction or a pause is under way
	failed atomic.Bool // the compaction under way has

	mu sync.Mutex // comes before Pebble's locks
	db pebble.DBForCompaction
}

// Register is called with Pebble's locks held, before any compaction.
func (s *compactionScheduler) Register(_ int, db pebble.DBForCompaction) { s.db = db }

func (s *compactionScheduler) Unregister() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.db = nil
}

func (s *compactionScheduler) TrySchedule() (bool, pebble.CompactionGrantHandle) {
	return s.busy.CompareAndSwap(false, true), s
}

func (s *compactionScheduler) compactionEnded(info pebble.CompactionInfo) {
	if info.Err != nil && !errors.Is(info.Err, pebble.ErrCancelledCompaction) {
		s.failed.Store(true)
	}
}

func (s *compactionScheduler) Done() {
	if s.failed.Swap(false) {
		time.AfterFunc(compactionPause, s.scheduleNext)
	} else {
		s.scheduleNext()
	}
}

// scheduleNext starts the compaction that TrySchedule last turned down, if there is one.
func (s *compactionScheduler) scheduleNext() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.db != nil {
		s.busy.Store(false)
		waiting, _ := s.db.GetWaitingCompaction()
		if !waiting || s.busy.Swap(true) || s.db.Schedule(s) {
			return
		}
	}
}

func (*compactionScheduler) UpdateGetAllowedWithoutPermission()                {}
func (*compactionScheduler) Started()                                          {}
func (*compactionScheduler) MeasureCPU(pebble.CompactionGoroutineKind)         {}
func (*compactionScheduler) CumulativeStats(pebble.CompactionGrantHandleStats) {}
