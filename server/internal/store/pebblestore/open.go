// Package pebblestore keeps games in an embedded Pebble database.
package pebblestore

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Options says where and how to open a store.
type Options struct {
	// FS is the file system; nil means the real one.
	FS  vfs.FS
	Dir string
	// MaxSize is the size in bytes past which new games are refused; 0 means none.
	MaxSize uint64
	Log     *slog.Logger
}

// Store implements [store.Store].
type Store struct {
	db      *pebble.DB
	options Options
	// failure is set for good by the first write that fails. From then on Pebble
	// may show what is not on disk, so every call is refused.
	failure atomic.Pointer[error]

	// writing is held from a write's checks until its sync. It guards the rest.
	writing sync.Mutex
	lengths map[store.Key]int // of logs written lately, to spare a lookup
	format  int               // what the format marker says
	size    cachedSize
	garbage uint64 // bytes deleted since the last compaction
}

// Open opens a store, and makes it if there is none.
func Open(options Options) (*Store, error) {
	if options.FS == nil {
		options.FS = vfs.Default
		// The files give away every game's mines.
		if err := os.MkdirAll(options.Dir, 0o700); err != nil {
			return nil, err
		}
	}
	db, err := pebble.Open(options.Dir, &pebble.Options{
		FS:                 options.FS,
		Logger:             logger{options.Log},
		FormatMajorVersion: pebble.FormatTableFormatV6,
		MemTableSize:       32 << 20,
		CacheSize:          96 << 20, // memtables count against it
		EventListener: &pebble.EventListener{
			BackgroundError: func(err error) { options.Log.Error("the store failed in the background", "error", err) },
			// The default ends the process, though other games are whole.
			DataCorruption: func(info pebble.DataCorruptionInfo) { options.Log.Error("a store file is damaged", "path", info.Path) },
		},
	})
	if _, onFile := errors.AsType[*fs.PathError](err); !onFile && (errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES)) {
		return nil, errors.New("it is locked by another server; stop that one or choose another folder")
	}
	if err != nil {
		return nil, err
	}
	format, err := claimFormat(db)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Store{db: db, options: options, format: format, lengths: map[store.Key]int{}}, nil
}

// Exists reports whether dir holds a store.
func Exists(dir string) bool {
	found, err := pebble.Peek(dir, vfs.Default)
	return err == nil && found.Exists
}

// Close implements [store.Store].
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) failed() error {
	if err := s.failure.Load(); err != nil {
		return *err
	}
	return nil
}

type logger struct{ *slog.Logger }

func (l logger) Infof(format string, args ...any)  { l.Debug(fmt.Sprintf(format, args...)) }
func (l logger) Errorf(format string, args ...any) { l.Error(fmt.Sprintf(format, args...)) }

// Fatalf must not return. What was acknowledged is on disk for the next start.
func (l logger) Fatalf(format string, args ...any) {
	l.Error("the store cannot go on; check its disk, then start the server again", "error", fmt.Sprintf(format, args...))
	os.Exit(1)
}
