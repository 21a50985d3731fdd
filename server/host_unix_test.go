//go:build unix

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestOtherUsersCannotReadTheMines(t *testing.T) {
	t.Parallel()
	dir, backups := t.TempDir(), t.TempDir()
	holdMines := func() []string {
		return append(glob(t, dir, "[0-9]*"), glob(t, backups, "backup-*")...)
	}
	wantPrivate := func() {
		t.Helper()
		for _, path := range holdMines() {
			info, err := os.Stat(path)
			must(t, err)
			wantEqual(t, "others' rights to "+path, info.Mode()&0o077, fs.FileMode(0))
		}
	}
	server := servertest.Start(t, "--store", dir, "--backup-dir", backups)
	servertest.Connect(t, server.Addr).NewLayout("EM")
	eventually(t, "there is a backup", func() bool { return strings.Contains(server.Log(), "backed up") })
	server.Stop(syscall.SIGTERM)
	wantEqual(t, "the store has tables", len(glob(t, dir, "*.sst")) > 0, true)
	wantPrivate()

	// A careless restore opens the files to all. The operator's own file is to stay as it is.
	notes := writeFile(t, filepath.Join(dir, "notes.log"), "")
	for _, path := range append(holdMines(), notes) {
		must(t, os.Chmod(path, 0o755))
	}
	server.Restart()
	server.Stop(syscall.SIGTERM)
	wantPrivate()
	info, err := os.Stat(notes)
	must(t, err)
	wantEqual(t, "the mode of another file", info.Mode(), fs.FileMode(0o755))
}
