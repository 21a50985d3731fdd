package pebblestore

import (
	"errors"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
)

func TestCompactionGoesOnAfterItsPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var broken atomic.Bool
		s := open(t, Options{FS: errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
			if broken.Load() && op.Kind == errorfs.OpCreate {
				return syscall.ENOSPC
			}
			return nil
		}))})
		compact := func() error { return s.db.Compact(t.Context(), []byte("a"), []byte("z"), false) }
		check(t, errors.Join(add(s, 1, 0, 10), compact(), add(s, 1, 1, 10), s.flush(t.Context())), nil)
		synctest.Wait()

		broken.Store(true)
		check(t, compact(), syscall.ENOSPC)
		broken.Store(false)
		began := time.Now()
		check(t, compact(), nil)
		if waited := time.Since(began); waited != retryPause {
			t.Errorf("the next compaction waited %v, want %v", waited, retryPause)
		}
		check(t, s.Close(), nil)
	})
}

// Time in a bubble stands still while any goroutine runs, so a tight loop would hang this test.
func TestDamageIsRetriedSlowlyAndHoldsUpNoCaller(t *testing.T) {
	t.Parallel()
	const games, idle = 40, 10 * time.Minute
	for name, offset := range map[string]int{"the first block": 10, "a later block": 100_000, "the footer": -1} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				options := Options{Dir: t.TempDir()}
				s := open(t, options)
				addGames(t, s, 0, games, 0, 5000)
				check(t, s.Close(), nil)
				flipBit(t, newest(t, options.Dir, "*.sst"), offset)

				began := time.Now()
				s = open(t, options)
				for first := games; first < 2*games; first += 5 {
					addGames(t, s, first, first+5, 0, 10)
					check(t, s.flush(t.Context()), nil)
				}
				time.Sleep(idle)
				if failed := s.db.Metrics().Compact.FailedCount; failed == 0 {
					t.Error("no compaction met the damage")
				}
				before := s.db.Metrics().Compact.FailedCount
				time.Sleep(idle)
				if failed := s.db.Metrics().Compact.FailedCount - before; failed > int64(idle/retryPause)+1 {
					t.Errorf("%d compactions failed in %v, want one in %v at most", failed, idle, retryPause)
				}
				if damaged := countGames(t, s, 2*games)[-1]; damaged == 0 {
					t.Error("no read met the damage")
				}
				deleteGames(t, s, 2*games)
				check(t, s.Close(), nil)
				if waited := time.Since(began) - 2*idle; waited != 0 {
					t.Errorf("callers waited for %v", waited)
				}
			})
		})
	}
}
