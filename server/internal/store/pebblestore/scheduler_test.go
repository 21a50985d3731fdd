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
		if waited := time.Since(began); waited != compactionPause {
			t.Errorf("the next compaction waited %v, want %v", waited, compactionPause)
		}
		check(t, s.Close(), nil)
	})
}
