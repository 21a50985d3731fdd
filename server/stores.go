package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/store/pebblestore"
	"github.com/minesweeper/minesweeper/server/internal/store/pgstore"
	"github.com/minesweeper/minesweeper/server/internal/telemetry"
)

const (
	inMemory          = "memory"
	defaultMemorySize = 1 << 30
)

// looksRemote matches other URLs and PostgreSQL's keyword form, which as a folder's name
// would quietly give each replica a store of its own.
var looksRemote = regexp.MustCompile(`://|(^|\s)(host|dbname|password)\s*=`)

type storeFlags struct {
	Store          string        `default:"minesweeper-data" help:"Where games are kept: a folder, memory, or a postgres:// URL."`
	MaxStoreSize   *byteSize     `placeholder:"SIZE" help:"The embedded store's size past which new games are refused. Default: none, or 1GiB for memory."`
	BackupDir      string        `placeholder:"FOLDER" help:"Keep the last two backups of the embedded store here."`
	BackupInterval time.Duration `default:"1h" help:"The time between backups."`
}

func (f *storeFlags) validateStore() error {
	switch {
	case f.BackupInterval <= 0:
		return fmt.Errorf("--backup-interval is %v; give more than 0", f.BackupInterval)
	case f.BackupDir != "" && (f.Store == inMemory || isPostgres(f.Store)):
		return errors.New("--backup-dir is for a store in a folder, not for memory or PostgreSQL")
	}
	return nil
}

// openStoreToServe is openStore for a server, which needs more of PostgreSQL than a copy does.
func (f *storeFlags) openStoreToServe(ctx context.Context, metrics *telemetry.Metrics, log *slog.Logger) (store.Store, error) {
	opened, err := f.openStore(ctx, log)
	switch s := opened.(type) {
	case *pgstore.Store:
		if err := s.CheckPrivileges(ctx); err != nil {
			return nil, errors.Join(fmt.Errorf("cannot serve from the PostgreSQL store: %w", err), s.Close())
		}
	case *pebblestore.Store:
		if metrics != nil {
			metrics.AddEmbeddedStore(s.DamagedFiles, s.LastBackup)
		}
	}
	return opened, err
}

// openStore opens the store. Its errors never repeat a URL, which may hold a password.
func (f *storeFlags) openStore(ctx context.Context, log *slog.Logger) (store.Store, error) {
	switch {
	case isPostgres(f.Store) && f.MaxStoreSize != nil:
		return nil, errors.New("--max-store-size is for an embedded store, not for PostgreSQL")
	case isPostgres(f.Store):
		shared, err := pgstore.Open(ctx, f.Store, log)
		if err != nil {
			return nil, fmt.Errorf("cannot open the PostgreSQL store: %w", err)
		}
		return shared, nil
	case f.Store == "" || looksRemote.MatchString(f.Store):
		return nil, errors.New("a store is a folder, memory, or a postgres:// or postgresql:// URL")
	}
	options := pebblestore.Options{Dir: f.Store, BackupDir: f.BackupDir, BackupInterval: f.BackupInterval, Log: log}
	if f.Store == inMemory {
		options.FS, options.MaxSize = vfs.NewMem(), defaultMemorySize
	} else {
		f.keepFilesPrivate(log)
	}
	if f.MaxStoreSize != nil {
		options.MaxSize = uint64(*f.MaxStoreSize)
	}
	embedded, err := pebblestore.Open(options)
	if err != nil {
		return nil, fmt.Errorf("cannot open the store %q: %w", f.Store, err)
	}
	return embedded, nil
}

func isPostgres(place string) bool {
	return strings.HasPrefix(place, "postgres://") || strings.HasPrefix(place, "postgresql://")
}
