package pebblestore

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/minesweeper/minesweeper/server/internal/testkit/storetest"
)

func TestAPowerCutLeavesEachBackupCompleteOrAbsent(t *testing.T) {
	t.Parallel()
	var (
		mu   sync.Mutex
		disk = vfs.NewCrashableMem()
		cuts []*vfs.MemFS // the disk as a power cut before each step of a backup leaves it
	)
	s := open(t, Options{Dir: "store", BackupDir: "backups", BackupInterval: time.Millisecond,
		FS: errorfs.Wrap(storetest.Cloneable{MemFS: disk}, errorfs.InjectorFunc(func(op errorfs.Op) error {
			if strings.Contains(op.Path, "backups") && op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
				mu.Lock()
				defer mu.Unlock()
				cuts = append(cuts, disk.CrashClone(vfs.CrashCloneCfg{}))
			}
			return nil
		}))})
	addGames(t, s, 0, 5, 0, 10)
	added := time.Now()
	for range 4 {
		previous := s.LastBackup()
		eventually(t, "there is another backup", func() bool { return s.LastBackup().After(previous) })
	}
	check(t, s.Close(), nil)

	checked := 0
	for _, cut := range cuts {
		names, _ := cut.List("backups")
		for _, name := range names {
			taken, err := time.Parse(backupLayout, name)
			if err != nil || !taken.After(added) {
				continue
			}
			restored := open(t, Options{FS: cut, Dir: filepath.Join("backups", name)})
			wantGames(t, restored, 5, map[int]int{1: 5})
			check(t, restored.Close(), nil)
			checked++
		}
	}
	if checked == 0 {
		t.Error("no backup outlived a power cut")
	}
}

func TestBackupsKeepTheirRhythmThroughRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := Options{FS: vfs.NewMem(), Dir: "store", BackupDir: "backups", BackupInterval: time.Minute}
		var s *Store
		for range 8 {
			s = open(t, options)
			time.Sleep(25 * time.Second)
			check(t, s.Close(), nil)
		}
		times, err := s.listBackups()
		if err != nil || len(times) != 2 || time.Since(times[0]) != 80*time.Second || time.Since(times[1]) != 20*time.Second {
			t.Errorf("at %v there are backups of %v, %v; want those of minutes 2 and 3", time.Now(), times, err)
		}
	})
}

func TestDamageThatNobodyHasReadStaysOutOfBackups(t *testing.T) {
	t.Parallel()
	for _, offset := range []int{100_000, -1} { // a block, and the footer
		options := Options{Dir: t.TempDir(), BackupDir: t.TempDir(), BackupInterval: time.Hour}
		s := open(t, options)
		eventually(t, "there is a backup", func() bool { return s.LastBackup().Unix() > 0 })
		addGames(t, s, 0, 40, 0, 5000)
		check(t, s.Close(), nil)
		flipBit(t, newest(t, options.Dir, "*.sst"), offset)

		s = open(t, options)
		check(t, s.backUp(t.Context()), errUnfitForBackup)
		if names, err := os.ReadDir(options.BackupDir); len(names) != 1 || s.DamagedFiles() != 1 {
			t.Errorf("got backups %v, %v and %d damaged files; want the first backup and one file", names, err, s.DamagedFiles())
		}
		check(t, s.Close(), nil)
	}
}

func TestAStoreThatWouldPushOutItsBackupsIsRefused(t *testing.T) {
	t.Parallel()
	options := Options{Dir: t.TempDir(), BackupDir: t.TempDir(), BackupInterval: time.Hour, Log: quiet}
	s := open(t, options)
	eventually(t, "there is a backup", func() bool { return s.LastBackup().Unix() > 0 })
	check(t, s.Close(), nil)

	for dir, want := range map[string]string{s.backupPath(s.LastBackup()): "copy it elsewhere", t.TempDir(): "restore one of them"} {
		options.Dir = dir
		if _, err := Open(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestABackupSharesNoDamageWithItsStore(t *testing.T) {
	t.Parallel()
	const games = 40
	options := Options{Dir: t.TempDir(), BackupDir: t.TempDir(), BackupInterval: time.Hour}
	s := open(t, options)
	eventually(t, "there is a backup", func() bool { return s.LastBackup().Unix() > 0 })
	addGames(t, s, 0, games, 0, 5000)
	check(t, errors.Join(s.backUp(t.Context()), s.Close()), nil)
	flipBit(t, newest(t, options.Dir, "*.sst"), -1)

	restored := open(t, Options{Dir: s.backupPath(s.LastBackup())})
	wantGames(t, restored, games, map[int]int{1: games})
	check(t, restored.Close(), nil)
}

// failingBackups is a disk on which the folder "backups" takes no writes while broken is set.
func failingBackups(files vfs.FS, broken *atomic.Bool) vfs.FS {
	return errorfs.Wrap(files, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if broken.Load() && strings.HasPrefix(op.Path, "backups/") && op.Kind.ReadOrWrite() == errorfs.OpIsWrite {
			return syscall.EROFS
		}
		return nil
	}))
}

func TestAnUnwritableBackupFolderStopsTheStartButNotARunningStore(t *testing.T) {
	t.Parallel()
	var broken atomic.Bool
	options := Options{FS: failingBackups(vfs.NewMem(), &broken), Dir: "store", BackupDir: "backups", BackupInterval: time.Hour, Log: quiet}
	s := open(t, options)
	eventually(t, "there is a backup", func() bool { return s.LastBackup().Unix() > 0 })
	broken.Store(true)
	check(t, s.backUp(t.Context()), syscall.EROFS)
	check(t, errors.Join(add(s, 1, 0, 10), s.Close()), nil)

	_, err := Open(options)
	if !errors.Is(err, syscall.EROFS) || !strings.Contains(err.Error(), "--backup-dir") {
		t.Errorf("got %v, want a refusal that names the flag and the cause", err)
	}
}

// A fixedDisk always has the same free space.
type fixedDisk struct {
	vfs.FS
	free uint64
}

func (d fixedDisk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	return vfs.DiskUsage{AvailBytes: d.free}, nil
}

func TestABackupLeavesRoomForNewGames(t *testing.T) {
	t.Parallel()
	disk := fixedDisk{FS: vfs.NewMem(), free: minFreeForGames + 1<<20}
	s := open(t, Options{FS: disk, Dir: "store", BackupDir: "backups", BackupInterval: time.Hour})
	eventually(t, "there is a backup", func() bool { return s.LastBackup().Unix() > 0 })
	addGames(t, s, 0, 20, 0, 100_000)
	if err := s.backUp(t.Context()); err == nil || !strings.Contains(err.Error(), "a backup needs") {
		t.Errorf("got %v, want a refusal for lack of room", err)
	}
	check(t, s.Close(), nil)
}
