//go:build unix

package main

import (
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
)

func maxOpenFiles() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return unlimited
	}
	return int(min(limit.Cur, unlimited))
}

// keepFilesPrivate lets only the server's user read the store and its backups, which give
// away every game's mines. It leaves the two folders alone, since they may be mounts or
// hold other things, and closes what a restore or an earlier run has left open in them.
func (f *storeFlags) keepFilesPrivate(log *slog.Logger) {
	syscall.Umask(0o077)
	for _, files := range []struct {
		folder, pattern string
		mode            fs.FileMode
	}{
		{folder: f.Store, pattern: "[0-9]*.sst", mode: 0o600},
		{folder: f.Store, pattern: "[0-9]*.log", mode: 0o600},
		{folder: f.BackupDir, pattern: "backup-*Z", mode: 0o700},
	} {
		names, _ := fs.Glob(os.DirFS(files.folder), files.pattern) // the patterns are valid
		for _, name := range names {
			if err := os.Chmod(filepath.Join(files.folder, name), files.mode); err != nil {
				log.Warn("other users may be able to read the mines in a file", "error", err)
			}
		}
	}
}
