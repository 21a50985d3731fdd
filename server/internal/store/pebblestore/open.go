// Package pebblestore keeps games in an embedded Pebble database.
package pebblestore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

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
	// BackupDir, if set, gets a copy of the store every BackupInterval.
	BackupDir      string
	BackupInterval time.Duration
	Log            *slog.Logger
}

// Store implements [store.Store].
type Store struct {
	db      *pebble.DB
	options Options
	damage  damage
	// failure is set for good by the first write that fails. From then on Pebble
	// may show what is not on disk, so every call is refused.
	failure     atomic.Pointer[error]
	commitBegan atomic.Pointer[time.Time] // nil between commits
	lastBackup  atomic.Int64              // in Unix milliseconds

	stop       context.CancelFunc
	background sync.WaitGroup

	// writing is held from a write's checks until its sync. It guards the rest.
	writing sync.Mutex
	ends    map[store.Key]logEnd // of logs written lately, to spare a lookup
	size    cachedSize
	garbage uint64 // about how many bytes were deleted since the last reclaim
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
	s := &Store{options: options, ends: map[store.Key]logEnd{}}
	if err := s.prepareBackups(); err != nil {
		return nil, err
	}
	if err := s.openDB(); err != nil {
		return nil, err
	}
	if err := s.claimFormat(); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}

	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	s.background.Go(func() { s.keepReclaiming(ctx) })
	if options.BackupDir != "" {
		s.background.Go(func() { s.keepBackingUp(ctx) })
	}
	return s, nil
}

func (s *Store) openDB() (err error) {
	if err := s.checkManifest(); err != nil {
		return err
	}
	tails := findUnreadableTails(s.options.FS, s.options.Dir) // opening deletes the logs
	s.db, err = pebble.Open(s.options.Dir, s.pebbleOptions())
	_, onFile := errors.AsType[*fs.PathError](err)
	if !onFile && (errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES)) {
		return errors.New("it is locked by another server; stop that one or choose another folder")
	}
	for _, tail := range tails {
		switch {
		case tail.wasSynced && isUnreadableRecord(err):
			return fmt.Errorf("%s is damaged at byte %d; restore a backup, or give up the writes after that point: "+
				"cut the file to %[2]d bytes, and delete any .log file with a higher number", tail.path, tail.offset)
		case !tail.wasSynced && err == nil:
			s.options.Log.Warn("dropped the unreadable end of the write-ahead log, which is usual after a crash; it held acknowledged writes only if the disk damaged it",
				"path", tail.path, "from_byte", tail.offset)
		}
	}
	if isCorruption(err) {
		return fmt.Errorf("it is damaged; restore a backup: %w", err)
	}
	return err
}

// memtableSize is a sixteenth of the size limit, because the write-ahead logs take
// several times as much disk.
func (o *Options) memtableSize() uint64 {
	const smallest, largest = 256 << 10, 32 << 20
	if o.MaxSize == 0 {
		return largest
	}
	return min(max(o.MaxSize/16, smallest), largest)
}

func (s *Store) pebbleOptions() *pebble.Options {
	memtable := s.options.memtableSize()
	scheduler := &compactionScheduler{}
	options := &pebble.Options{
		FS:                 s.options.FS,
		Logger:             logger{s.options.Log},
		FormatMajorVersion: pebble.FormatTableFormatV6,
		CacheSize:          96 << 20, // memtables count against it

		// What else takes disk beside the games shrinks with the memtable too.
		MemTableSize:        memtable,
		LBaseMaxBytes:       int64(2 * memtable),
		MaxManifestFileSize: int64(memtable / 4),

		// Flushed files pile up above a damaged one, which cannot be compacted. That
		// slows reads, but the default would stop all writes at the twelfth.
		L0StopWritesThreshold: math.MaxInt32,
		// Range deletions slow down reads only while they are in the memtable.
		FlushDelayDeleteRange: time.Minute,

		EventListener: &pebble.EventListener{
			BackgroundError: s.backgroundError,
			CompactionEnd:   scheduler.compactionEnded,
			DataCorruption:  s.foundDamage, // the default ends the process
		},
	}
	options.TargetFileSizes[0] = int64(memtable / 16)
	options.Levels[0].FilterPolicy = gameFilter{} // the other levels inherit it
	options.Experimental.CompactionScheduler = scheduler
	return options
}

// Exists reports whether dir holds a store.
func Exists(dir string) bool {
	found, err := pebble.Peek(dir, vfs.Default)
	return err == nil && found.Exists
}

// Close implements [store.Store]. It leaves nothing only in the write-ahead log, where
// one damaged byte costs all that follows it.
func (s *Store) Close() error {
	s.stop()
	if err := s.flush(context.Background()); err != nil {
		s.options.Log.Warn("the latest writes stay in the write-ahead log until the next start", "error", err)
	}
	s.background.Wait() // after the flush, because a backup's copying can outlast the process
	return s.db.Close()
}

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
