package pebblestore

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/testkit/storetest"
)

var quiet = slog.New(slog.DiscardHandler)

func open(t *testing.T, options Options) *Store {
	t.Helper()
	options.Log = quiet
	s, err := Open(options)
	check(t, err, nil)
	return s
}

func check(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// add appends size random bytes, which no compression shrinks. The game expires at once.
func add(s *Store, game byte, seq, size int) error {
	entry := store.Entry{Key: store.Key{game}, Seq: seq, Data: make([]byte, size), Expires: time.Now()}
	_, _ = rand.Read(entry.Data)
	return s.Append([]store.Entry{entry})[0]
}

func wantFull(t *testing.T, err error, limit string) {
	t.Helper()
	if full, ok := errors.AsType[*store.FullError](err); !ok || full.Limit != limit {
		t.Fatalf("got %v, want a FullError on %s", err, limit)
	}
}

func TestSuite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) func() store.Store {
		dir := t.TempDir()
		return func() store.Store { return open(t, Options{Dir: dir}) }
	})
}

func TestANewerStoreIsRefused(t *testing.T) {
	options := Options{Dir: t.TempDir(), Log: quiet}
	s := open(t, options)
	check(t, errors.Join(s.db.Set(formatKey, []byte("3"), pebble.Sync), s.Close()), nil)
	_, err := Open(options)
	check(t, err, store.ErrNewerFormat)
}

func TestTheFormatMarkerRisesWithTheFirstEntryThatNeedsIt(t *testing.T) {
	options := Options{Dir: t.TempDir(), Log: quiet}
	for i, step := range []struct{ lives, want int }{{0, 1}, {3, 2}, {0, 2}} {
		var header store.Header
		header.Rules.Lives = step.lives
		s := open(t, options)
		check(t, s.Append([]store.Entry{{Key: store.Key{byte(i)}, Data: header.Encode()}})[0], nil)
		if marker, err := claimFormat(s.db); marker != step.want {
			t.Errorf("after game %d the marker is %d, %v; want %d", i, marker, err, step.want)
		}
		check(t, s.Close(), nil)
	}
}

type smallDisk struct {
	vfs.FS
	free uint64
}

func (d *smallDisk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	return vfs.DiskUsage{AvailBytes: d.free}, nil
}

func TestAFillingDiskStopsNewGamesAndThenMoves(t *testing.T) {
	disk := &smallDisk{vfs.NewMem(), 256 << 20}
	s := open(t, Options{FS: disk})
	check(t, add(s, 1, 0, 10), nil)

	disk.free--
	wantFull(t, add(s, 2, 0, 10), "free_disk_space")
	check(t, errors.Join(add(s, 1, 1, 10), s.Ping(t.Context())), nil)

	disk.free = 1 << 20
	check(t, add(s, 1, 2, 10), store.ErrUnavailable)
	check(t, s.Ping(t.Context()), store.ErrUnavailable)

	disk.free = 1 << 30
	check(t, errors.Join(add(s, 1, 2, 10), add(s, 2, 0, 10), s.Ping(t.Context()), s.Close()), nil)
}

func TestAFailingDiskStopsTheStoreAndLosesNothing(t *testing.T) {
	for name, failing := range map[string]errorfs.OpKind{"write": errorfs.OpFileWrite, "sync": errorfs.OpFileSyncData} {
		t.Run(name, func(t *testing.T) {
			var broken atomic.Bool
			disk := vfs.NewCrashableMem()
			s := open(t, Options{FS: errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
				if broken.Load() && op.Kind == failing {
					return syscall.EIO
				}
				return nil
			}))})
			check(t, errors.Join(add(s, 1, 0, 10), add(s, 1, 1, 10)), nil)

			broken.Store(true)
			err := add(s, 1, 2, 10)
			if check(t, err, store.ErrUnavailable); !strings.Contains(err.Error(), syscall.EIO.Error()) {
				t.Errorf("%q does not name its cause", err)
			}
			broken.Store(false)
			_, err = s.Read(t.Context(), store.Key{1}, 0)
			for _, err := range []error{err, add(s, 2, 0, 10), s.Ping(t.Context()), s.Delete(t.Context(), store.Key{1})} {
				check(t, err, store.ErrUnavailable)
			}

			again := open(t, Options{FS: disk.CrashClone(vfs.CrashCloneCfg{})})
			_ = s.Close() // it reports the failure once more
			if log, err := again.Read(t.Context(), store.Key{1}, 0); len(log) != 2 {
				t.Errorf("read %d entries, %v; want the 2 that were acknowledged", len(log), err)
			}
			check(t, errors.Join(add(again, 1, 2, 10), again.Close()), nil)
		})
	}
}

func tables(t *testing.T, dir string) (paths []string, size int64) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.sst"))
	check(t, err, nil)
	for _, path := range paths {
		info, err := os.Stat(path)
		check(t, err, nil)
		size += info.Size()
	}
	return paths, size
}

func TestExpiredGamesGiveTheirSpaceBack(t *testing.T) {
	options := Options{Dir: t.TempDir(), MaxSize: 4 << 20}
	s := open(t, options)
	check(t, add(s, 1, 0, 10), nil)
	for seq := range 100 {
		check(t, add(s, 1, 1+seq, 50_000), nil)
	}
	check(t, s.Close(), nil)

	s = open(t, options)
	wantFull(t, add(s, 2, 0, 10), "max_store_size")
	_, before := tables(t, options.Dir)
	_, err := s.Sweep(t.Context(), time.Now())
	s.size = cachedSize{}
	check(t, errors.Join(err, add(s, 2, 0, 10), s.Close()), nil)
	if _, after := tables(t, options.Dir); after > before/100 || before < 5_000_000 {
		t.Errorf("the tables went from %d to %d bytes, want from 5 MB to almost nothing", before, after)
	}
}

func TestADamagedFileSparesOtherGames(t *testing.T) {
	const games = 50
	options := Options{Dir: t.TempDir()}
	s := open(t, options)
	for game := range byte(games) {
		check(t, add(s, game, 0, 10_000), nil)
	}
	check(t, errors.Join(s.db.Compact(t.Context(), []byte("a"), []byte("z"), false), s.Close()), nil)
	paths, _ := tables(t, options.Dir)
	for _, path := range paths {
		if data, _ := os.ReadFile(path); len(data) > 150_000 {
			data[105_000] ^= 1
			check(t, os.WriteFile(path, data, 0o600), nil)
			break
		}
	}

	s, damaged := open(t, options), 0
	for game := range byte(games) {
		if _, err := s.Read(t.Context(), store.Key{game}, 0); err != nil {
			check(t, err, store.ErrCorrupt)
			damaged++
		}
	}
	// The read of the game before it also looks into the damaged block.
	if check(t, s.Close(), nil); damaged < 1 || damaged > 2 {
		t.Errorf("%d games are damaged, want 1 or 2", damaged)
	}
}
