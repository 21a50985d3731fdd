package pebblestore

import (
	"errors"
	"math"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A quotaDisk lies in memory, and refuses writes past its capacity.
type quotaDisk struct {
	vfs.FS
	files *vfs.MemFS
	// logStep is how much a write-ahead log takes at a time, as Pebble has Linux preallocate it.
	logStep        int64
	capacity, peak atomic.Int64
}

func openOnQuotaDisk(t *testing.T, maxSize uint64) (*Store, *quotaDisk) {
	options := Options{MaxSize: maxSize}
	d := &quotaDisk{files: vfs.NewMem(), logStep: int64(options.memtableSize()) * 11 / 10}
	d.capacity.Store(1 << 30)
	d.FS = errorfs.Wrap(d.files, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind != errorfs.OpFileWrite {
			return nil
		}
		used := d.used()
		d.peak.Store(max(d.peak.Load(), used))
		if used > d.capacity.Load() {
			return syscall.ENOSPC
		}
		return nil
	}))
	options.FS = d
	s := open(t, options)
	t.Cleanup(func() { check(t, s.Close(), nil) })
	return s, d
}

func (d *quotaDisk) used() (bytes int64) {
	names, _ := d.files.List("")
	for _, name := range names {
		info, err := d.files.Stat(name)
		switch {
		case err != nil: // it has just been removed
		case strings.HasSuffix(name, ".log"):
			bytes += (info.Size() + d.logStep - 1) / d.logStep * d.logStep
		default:
			bytes += info.Size()
		}
	}
	return bytes
}

// leaveFree returns once the store has forgotten its last measurement.
func (d *quotaDisk) leaveFree(bytes int64) {
	d.capacity.Store(d.used() + bytes)
	time.Sleep(gaugeLife + time.Millisecond)
}

func (d *quotaDisk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	return vfs.DiskUsage{AvailBytes: uint64(max(d.capacity.Load()-d.used(), 0))}, nil
}

func deleteGames(t *testing.T, s *Store, end int) {
	t.Helper()
	for game := range end {
		check(t, s.Delete(t.Context(), key(game)), nil)
	}
}

func TestAFillingDiskStopsNewGamesAndThenMoves(t *testing.T) {
	s, disk := openOnQuotaDisk(t, math.MaxUint64)
	check(t, add(s, 1, 0, 10), nil)

	disk.leaveFree(200 << 20)
	wantFull(t, add(s, 2, 0, 10), "free_disk_space")
	check(t, errors.Join(add(s, 1, 1, 10), s.Ping(t.Context())), nil)

	disk.leaveFree(1 << 20)
	check(t, add(s, 1, 2, 10), store.ErrUnavailable)
	check(t, s.Ping(t.Context()), store.ErrUnavailable)

	disk.leaveFree(1 << 30)
	check(t, errors.Join(add(s, 1, 2, 10), add(s, 2, 0, 10), s.Ping(t.Context())), nil)
}

func TestAFullDiskRecoversWhenGamesAreDeleted(t *testing.T) {
	t.Parallel()
	const games = 400
	s, disk := openOnQuotaDisk(t, math.MaxUint64)
	addGames(t, s, 0, games, 0, 100_000)
	eventually(t, "the disk stays full", func() bool { // a compaction that ends gives space back
		disk.leaveFree(65 << 20)
		return errors.Is(s.Ping(t.Context()), store.ErrUnavailable)
	})
	deleteGames(t, s, games-1)
	eventually(t, "the store takes moves", func() bool { return add(s, games-1, 1, 10) == nil })
	// A compaction under way can take the free space below the limit once more.
	eventually(t, "the store is healthy", func() bool { return s.Ping(t.Context()) == nil })
	wantGames(t, s, games, map[int]int{0: games - 1, 2: 1})
	const logs = 4 * 3 << 20
	eventually(t, "little but the logs takes space", func() bool { return disk.used() < logs+1<<20 })
}

func TestAStoreAtItsLimit(t *testing.T) {
	t.Parallel()
	const limit, gameSize = 10 << 20, 20_000
	for name, remove := range map[string]func(*testing.T, *Store, int){
		"delete": deleteGames,
		"expire": func(t *testing.T, s *Store, games int) {
			_, err := s.Sweep(t.Context(), expiry(games-1))
			check(t, err, nil)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, disk := openOnQuotaDisk(t, limit)
			games := 0
			for add(s, games, 0, gameSize) == nil {
				games++
			}
			wantFull(t, add(s, games, 0, 10), "max_store_size")
			remove(t, s, games/5)
			for range games / 10 {
				eventually(t, "a new game is taken", func() bool { return add(s, games, 0, gameSize) == nil })
				games++
			}
			t.Logf("the folder took at most %.2f times the limit", float64(disk.peak.Load())/limit)
			if disk.peak.Load() > 2*limit {
				t.Error("that is more than twice")
			}
		})
	}
}

func TestAStoreNearItsLimitMakesRoomBeforeItRefusesAGame(t *testing.T) {
	t.Parallel()
	const games, gameSize = 90, 100_000
	s, _ := openOnQuotaDisk(t, 10<<20)
	addGames(t, s, 0, games, 0, gameSize)
	deleteGames(t, s, games/5)
	eventually(t, "the space is back", func() bool {
		s.writing.Lock()
		defer s.writing.Unlock()
		return s.garbage < games*gameSize/10
	})
	addGames(t, s, games, games+games/5, 0, gameSize)
}

func TestALongGameIsDeletedInOneStepAndGivesItsSpaceBack(t *testing.T) {
	t.Parallel()
	s, disk := openOnQuotaDisk(t, 32<<20)
	for seq := range 2 * longLog {
		check(t, add(s, 0, seq, 4000), nil)
	}
	check(t, s.flush(t.Context()), nil)
	before, logged := disk.used(), s.db.Metrics().WAL.BytesIn
	deleteGames(t, s, 1)
	if written := s.db.Metrics().WAL.BytesIn - logged; written > 100 {
		t.Errorf("other games waited for a write of %d bytes, want one range deletion", written)
	}
	eventually(t, "most of its 8 MB is free", func() bool { return disk.used() < before-5_000_000 })
}
