package pebblestore

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
)

func TestAPowerCutLeavesEachBackupCompleteOrAbsent(t *testing.T) {
	t.Parallel()
	var (
		mu   sync.Mutex
		disk = vfs.NewCrashableMem()
		cuts []*vfs.MemFS // the disk as a power cut before each step of a backup leaves it
	)
	s := open(t, Options{Dir: "store", BackupDir: "backups", BackupInterval: time.Millisecond,
		FS: errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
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

func TestBackupsAreProtected(t *testing.T) {
	t.Parallel()
	options := Options{Dir: t.TempDir(), BackupDir: t.TempDir(), BackupInterval: time.Hour, Log: quiet}
	s := open(t, options)
	eventually(t, "there is a backup", func() bool { return s.LastBackup().Unix() > 0 })
	s.foundDamage(pebble.DataCorruptionInfo{Details: os.ErrInvalid})
	if err := s.backUp(t.Context()); err == nil {
		t.Error("a damaged store was backed up")
	}
	check(t, s.Close(), nil)

	options.Dir = s.backupPath(s.LastBackup())
	if _, err := Open(options); err == nil || !strings.Contains(err.Error(), "copy it elsewhere") {
		t.Errorf("opening a backup in place: got %v", err)
	}
}
