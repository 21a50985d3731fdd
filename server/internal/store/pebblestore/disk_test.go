package pebblestore

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
)

// reopening is a disk that lets errorfs see the logs that Pebble reuses.
type reopening struct{ vfs.FS }

func (r reopening) ReuseForWrite(oldName, newName string, category vfs.DiskWriteCategory) (vfs.File, error) {
	if err := r.Rename(oldName, newName); err != nil {
		return nil, err
	}
	return r.OpenReadWrite(newName, category)
}

// The store ends its process, so each case runs in a copy of this one, which finds the
// store's folder in a variable.
func TestAFailingLogEndsTheProcessAndLosesNothing(t *testing.T) {
	t.Parallel()
	const folderVariable, games = "FAILING_STORE", 5
	move := func(_ *testing.T, s *Store) error { return add(s, 0, 1, 10) }
	startNewLog := func(t *testing.T, s *Store) error { return s.flush(t.Context()) }
	for name, test := range map[string]struct {
		failing errorfs.OpKind
		flushes int // after a few, Pebble writes to a log that it has used before
		call    func(*testing.T, *Store) error
	}{
		"write":         {failing: errorfs.OpFileWrite, call: move},
		"sync":          {failing: errorfs.OpFileSyncData, call: move},
		"lastWrite":     {failing: errorfs.OpFileWrite, call: startNewLog},
		"lastSync":      {failing: errorfs.OpFileSyncData, call: startNewLog},
		"syncOfReused":  {failing: errorfs.OpFileSyncData, flushes: 3, call: startNewLog},
		"makingNewLog":  {failing: errorfs.OpCreate, call: startNewLog},
		"syncingFolder": {failing: errorfs.OpFileSync, call: startNewLog},
	} {
		t.Run(name, func(t *testing.T) {
			if dir := os.Getenv(folderVariable); dir != "" {
				var broken atomic.Bool
				failing := errorfs.Wrap(vfs.Default, errorfs.InjectorFunc(func(op errorfs.Op) error {
					if broken.Load() && op.Kind == test.failing && filepath.Ext(op.Path) != ".sst" {
						return syscall.EIO
					}
					return nil
				}))
				s := open(t, Options{Dir: dir, Log: slog.Default(), FS: reopening{failing}})
				for range test.flushes {
					check(t, startNewLog(t, s), nil)
				}
				addGames(t, s, 0, games, 0, 10)
				broken.Store(true)
				fmt.Println("the call returned", test.call(t, s))
				return
			}

			dir := t.TempDir()
			child := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
			child.Env = append(os.Environ(), folderVariable+"="+dir)
			output, err := child.CombinedOutput()
			exit, _ := errors.AsType[*exec.ExitError](err)
			lines := strings.Split(strings.TrimSpace(string(output)), "\n")
			if exit == nil || exit.ExitCode() != 1 || len(lines) != 1 || !strings.Contains(lines[0], "cannot go on") || !strings.Contains(lines[0], syscall.EIO.Error()) {
				t.Errorf("got %v, want status 1 and one line with the cause:\n%s", err, output)
			}
			s := open(t, Options{Dir: dir})
			if lengths := countGames(t, s, games); lengths[1]+lengths[2] != games {
				t.Errorf("games by length: got %v, want all %d that were acknowledged", lengths, games)
			}
			check(t, errors.Join(add(s, 1, 1, 10), s.Close()), nil)
		})
	}
}
