package consistency

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"go.uber.org/goleak"

	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAPowerCutLosesNothing(t *testing.T) {
	servertest.Must(t, raceThroughPowerCuts(t, 10, func(disk vfs.FS) vfs.FS { return disk }))
}

func TestAPowerCutLosesMovesWithoutSyncing(t *testing.T) {
	err := raceThroughPowerCuts(t, 2, func(disk vfs.FS) vfs.FS { return unsyncedLogs{disk} })
	if err == nil || !strings.Contains(err.Error(), "kept once") && !strings.Contains(err.Error(), "no such game") {
		t.Errorf("got %v, want lost moves or a lost game", err)
	}
}

func raceThroughPowerCuts(t *testing.T, cuts int, wrap func(vfs.FS) vfs.FS) error {
	var (
		address, disk = servertest.FreeAddress(t), vfs.NewCrashableMem()
		random        = rand.New(rand.NewPCG(1, 1))
		machine       *powered
		stop          func()
	)
	boot := func() {
		machine = &powered{Store: servertest.OpenStore(t, wrap(storetest.Cloneable{MemFS: disk}))}
		stop = servertest.Serve(t, machine, servertest.Listen(t, address))
	}
	boot()
	race := Race{Client: servertest.Connect(t, address), WatchEvery: 10}
	return race.Through(t, slices.Repeat([]func(){func() {
		machine.off.Store(true)
		disk = disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 50 * random.IntN(2), RNG: random})
		stop()
		boot()
	}}, cuts)...)
}

// powered is a store that tells nobody what it did after the power went off.
type powered struct {
	store.Store
	off atomic.Bool
}

func (p *powered) Append(entries []store.Entry) []error {
	if results := p.Store.Append(entries); !p.off.Load() {
		return results
	}
	return slices.Repeat([]error{store.ErrUnavailable}, len(entries))
}

func (p *powered) Delete(ctx context.Context, key store.Key) error {
	if err := p.Store.Delete(ctx, key); !p.off.Load() {
		return err
	}
	return store.ErrUnavailable
}

func (p *powered) Read(ctx context.Context, key store.Key, from int) ([]store.Entry, error) {
	if entries, err := p.Store.Read(ctx, key, from); !p.off.Load() {
		return entries, err
	}
	return nil, store.ErrUnavailable
}

// unsyncedLogs is a disk that only pretends to sync Pebble's write-ahead logs.
type unsyncedLogs struct{ vfs.FS }

func (u unsyncedLogs) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := u.FS.Create(name, category)
	if err == nil && strings.HasSuffix(name, ".log") {
		file = unsynced{file}
	}
	return file, err
}

type unsynced struct{ vfs.File }

func (unsynced) Sync() error     { return nil }
func (unsynced) SyncData() error { return nil }
