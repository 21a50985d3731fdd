package pebblestore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/dustin/go-humanize"
)

// A backup is a folder whose name is its time in UTC. While it is being made or removed
// it has another name, so that it is complete or absent.
const (
	backupLayout   = "backup-20060102T150405.000Z"
	incompleteName = "incomplete-backup"
)

var errUnfitForBackup = errors.New("it is damaged, and a new backup would push out one that may be sound")

// LastBackup returns when the newest backup was taken, or the start of Unix time.
func (s *Store) LastBackup() time.Time { return time.UnixMilli(s.lastBackup.Load()) }

// prepareBackups makes the folder of backups, and finds the newest.
func (s *Store) prepareBackups() error {
	dir := s.options.BackupDir
	if dir == "" {
		return nil
	}
	// Making a folder inside it proves that it can be written.
	probe := filepath.Join(dir, "write-check")
	if err := cmp.Or(s.options.FS.MkdirAll(probe, 0o700), s.options.FS.RemoveAll(probe)); err != nil {
		return fmt.Errorf("--backup-dir: %w", err)
	}
	times, err := s.listBackups()
	if err != nil {
		return fmt.Errorf("--backup-dir: %w", err)
	}
	found, err := pebble.Peek(s.options.Dir, s.options.FS) // opening the store reports any error
	if err == nil && !found.Exists && len(times) > 0 {
		return errors.New("there is none, and backups of a new one would push out those in --backup-dir; restore one of them, or move them away")
	}
	live, _ := os.Stat(s.options.Dir) // what cannot be found is the same as no other file
	for _, taken := range times {
		backup, _ := os.Stat(s.backupPath(taken))
		if os.SameFile(live, backup) {
			return errors.New("it is one of the backups in --backup-dir, which are deleted in turn; copy it elsewhere first")
		}
		s.lastBackup.Store(taken.UnixMilli())
	}
	return nil
}

func (s *Store) backupPath(taken time.Time) string {
	return filepath.Join(s.options.BackupDir, taken.UTC().Format(backupLayout))
}

// listBackups returns the times of the backups, oldest first.
func (s *Store) listBackups() (times []time.Time, err error) {
	names, err := s.options.FS.List(s.options.BackupDir)
	for _, name := range names {
		taken, err := time.Parse(backupLayout, name)
		if err == nil && taken.Format(backupLayout) == name {
			times = append(times, taken)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times, err
}

// keepBackingUp counts the first interval from the newest backup, so that restarts
// neither put backups off nor push the older one out.
func (s *Store) keepBackingUp(ctx context.Context) {
	interval := s.options.BackupInterval
	for wait := min(time.Until(s.LastBackup().Add(interval)), interval); ; wait = interval {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		if err := s.backUp(ctx); err != nil && ctx.Err() == nil {
			s.log.Error("cannot back up the store", "error", err)
		}
	}
}

// backUp takes a backup, and then removes all others but the newest.
func (s *Store) backUp(ctx context.Context) error {
	if s.DamagedFiles() > 0 {
		return errUnfitForBackup
	}
	disk, dir := s.options.FS, s.options.BackupDir
	incomplete := filepath.Join(dir, incompleteName)
	if err := disk.RemoveAll(incomplete); err != nil {
		return err
	}
	// The disk may be the store's own, which a backup must not fill.
	needed := s.measureSize() + minFreeForGames
	if usage, err := disk.GetDiskUsage(dir); err == nil && usage.AvailBytes < needed {
		return fmt.Errorf("the disk of %s has %s free, and a backup needs %s", dir, humanize.IBytes(usage.AvailBytes), humanize.IBytes(needed))
	}
	older, err := s.listBackups()
	if err != nil {
		return err
	}
	taken := time.Now()
	if err := s.checkpoint(ctx, incomplete); err != nil {
		return errors.Join(err, disk.RemoveAll(incomplete))
	}
	if err := s.renameBackup(incomplete, s.backupPath(taken)); err != nil {
		return err
	}
	s.lastBackup.Store(taken.UnixMilli())
	s.log.Info("backed up the store", "path", s.backupPath(taken))

	for _, old := range older[:max(len(older)-1, 0)] {
		if err := s.renameBackup(s.backupPath(old), incomplete); err != nil {
			return err
		}
		if err := disk.RemoveAll(incomplete); err != nil {
			return err
		}
	}
	return nil
}

// checkpoint writes a store with every write so far to a new folder. It holds tables
// only: a write-ahead log that was copied while being written can look damaged.
func (s *Store) checkpoint(ctx context.Context, dir string) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	if err := s.db.Checkpoint(dir); err != nil {
		return err
	}
	names, err := s.options.FS.List(dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		switch filepath.Ext(name) {
		case ".log":
			err = s.options.FS.Remove(filepath.Join(dir, name))
		case ".sst":
			err = s.verifyCopy(ctx, dir, name)
		}
		if err != nil {
			return err
		}
	}
	return s.syncDir(dir)
}

// verifyCopy checks every block of a checkpoint's table. Without that, damage to games
// that nobody has read lately would reach both backups unnoticed.
func (s *Store) verifyCopy(ctx context.Context, dir, name string) error {
	table, err := s.openTable(ctx, filepath.Join(dir, name))
	if err == nil {
		err = errors.Join(table.ValidateBlockChecksums(), table.Close(), ctx.Err())
	}
	if isCorruption(err) {
		s.noteDamage(filepath.Join(s.options.Dir, name), err)
		return errUnfitForBackup
	}
	return err
}

func (s *Store) renameBackup(from, to string) error {
	if err := s.options.FS.Rename(from, to); err != nil {
		return err
	}
	return s.syncDir(s.options.BackupDir)
}

func (s *Store) syncDir(path string) error {
	dir, err := s.options.FS.OpenDir(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
