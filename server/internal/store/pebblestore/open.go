// Package pebblestore keeps games in an embedded Pebble database.
//
// docs/storage.md lists what it relies on beyond Pebble's documented API, and the test
// that pins each reliance.
package pebblestore

import (
	"cmp"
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
	db          *pebble.DB
	options     Options
	log         logger
	damage      damage
	backoff     backoff
	commitBegan atomic.Pointer[time.Time] // nil between commits
	lastBackup  atomic.Int64              // in Unix milliseconds

	stop       context.CancelFunc
	background sync.WaitGroup

	// writing is held from a write's checks until its sync. It guards the rest.
	writing    sync.Mutex
	ends       map[store.Key]logEnd // of logs written lately, to spare a lookup
	size, free gauge                // the store's size, and its disk's free space
	garbage    uint64               // about how many bytes were deleted since the last reclaim
}

// Open opens a store, and makes it if there is none. If a write to its log ever fails,
// the store logs the cause and ends the process with status 1.
func Open(options Options) (*Store, error) {
	if options.FS == nil {
		options.FS = vfs.Default
		// The files give away every game's mines.
		if err := os.MkdirAll(options.Dir, 0o700); err != nil {
			return nil, err
		}
	}
	options.MaxSize = cmp.Or(options.MaxSize, math.MaxUint64)
	ctx, stop := context.WithCancel(context.Background())
	s := &Store{options: options, log: logger{options.Log}, stop: stop, ends: map[store.Key]logEnd{}}
	s.backoff.stopped = ctx.Done()
	if err := s.prepareBackups(); err != nil {
		return nil, err
	}
	if err := s.openDB(); err != nil {
		return nil, err
	}
	if err := s.claimFormat(); err != nil {
		stop()
		return nil, errors.Join(err, s.db.Close())
	}
	s.background.Go(func() { s.keepReclaiming(ctx) })
	if options.BackupDir != "" {
		s.background.Go(func() { s.keepBackingUp(ctx) })
	}
	return s, nil
}

func (s *Store) openDB() (err error) {
	s.backoff.callers.Add(1)
	defer s.backoff.callers.Add(-1)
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
			s.log.Warn("dropped the unreadable end of the write-ahead log, which is usual after a crash; it held acknowledged writes only if the disk damaged it",
				"path", tail.path, "from_byte", tail.offset)
		}
	}
	if isCorruption(err) {
		return fmt.Errorf("it is damaged; restore a backup: %w", err)
	}
	return err
}

// memtableSize is small, because Pebble keeps up to four write-ahead logs of that size
// for reuse, and never gives their space back. A reused log is also quicker to sync, and
// small ones come to be reused sooner after a start.
func (o *Options) memtableSize() uint64 {
	const smallest, largest = 64 << 10, 2 << 20
	return min(max(o.MaxSize/64, smallest), largest)
}

func (s *Store) pebbleOptions() *pebble.Options {
	memtable := s.options.memtableSize()
	options := &pebble.Options{
		FS:                 disk{FS: s.options.FS, backoff: &s.backoff, log: s.log},
		Logger:             s.log,
		FormatMajorVersion: pebble.FormatTableFormatV6,
		CacheSize:          96 << 20, // memtables count against it

		// What else takes disk beside the games shrinks with the memtable too.
		MemTableSize:        memtable,
		LBaseMaxBytes:       int64(8 * memtable),
		MaxManifestFileSize: int64(memtable),

		// A compaction rewrites the whole level below, so eight flushes share one.
		L0CompactionThreshold: 16,
		// Flushed files pile up above a damaged one, which cannot be compacted. That
		// slows reads, but the default would stop all writes at the twelfth.
		L0StopWritesThreshold: math.MaxInt32,
		// Range deletions slow down reads only while they are in the memtable.
		FlushDelayDeleteRange: time.Minute,

		EventListener: &pebble.EventListener{
			BackgroundError: s.backgroundError,
			CompactionEnd:   s.backoff.compactionEnded,
			DataCorruption:  s.metDamage, // the default ends the process
			WALCreated:      func(info pebble.WALCreateInfo) { s.log.exitOn(info.Err) },
		},
	}
	options.TargetFileSizes[0] = int64(memtable / 4)
	options.Levels[0].FilterPolicy = gameFilter{} // the other levels inherit it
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
		s.log.Warn("the latest writes stay in the write-ahead log until the next start", "error", err)
	}
	s.background.Wait() // after the flush, because a backup's copying can outlast the process
	return s.db.Close()
}

type logger struct{ *slog.Logger }

func (l logger) Infof(format string, args ...any)  { l.Debug(fmt.Sprintf(format, args...)) }
func (l logger) Errorf(format string, args ...any) { l.Error(fmt.Sprintf(format, args...)) }
func (l logger) Fatalf(format string, args ...any) { l.exitOn(fmt.Errorf(format, args...)) }

// exitOn ends the process unless err is nil. What was acknowledged is on disk for the next start.
func (l logger) exitOn(err error) {
	if err != nil {
		l.Error("the store cannot go on; check its disk, then start the server again", "error", err)
		os.Exit(1)
	}
}
