package pebblestore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2/record"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/wal"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

const (
	// flushMargin is the free space that a flush leaves for Pebble's other files.
	flushMargin = 4 << 20
	// flushTimeout bounds the wait for a flush, which Pebble retries for as long as it fails.
	flushTimeout = 30 * time.Second
)

// flush moves all writes so far from the write-ahead log into tables.
func (s *Store) flush(ctx context.Context) error {
	s.writing.Lock()
	garbage := s.garbage
	s.writing.Unlock()
	unflushed := s.db.Metrics().WAL.Size
	if s.freeSpace() < excess(unflushed, garbage)+flushMargin {
		return fmt.Errorf("%w: its disk has no room for a flush", store.ErrUnavailable)
	}
	flushed, err := s.db.AsyncFlush()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, flushTimeout)
	defer cancel()
	select {
	case <-flushed:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("waiting for a flush: %w", ctx.Err())
	}
}

// An unreadableTail is the part of a write-ahead log that Pebble cannot replay.
type unreadableTail struct {
	path   string
	offset int64
	// wasSynced means that later blocks or logs prove damage, so Pebble refuses to open. Without
	// that proof it takes the tail for a write that a crash cut off, and drops it silently.
	wasSynced bool
}

// findUnreadableTails returns those of all logs, newest first. It leaves any other trouble
// for pebble.Open to report.
func findUnreadableTails(disk vfs.FS, dir string) (tails []unreadableTail) {
	logs, _ := wal.Scan(wal.Dir{FS: disk, Dirname: dir})
	for i, log := range slices.Backward(logs) {
		offset, err := readLog(log)
		if isUnreadableRecord(err) {
			wasSynced := i < len(logs)-1 || !errors.Is(err, record.ErrUnexpectedEOF)
			tails = append(tails, unreadableTail{path: offset.PhysicalFile, offset: offset.Physical, wasSynced: wasSynced})
		}
	}
	return tails
}

// readLog returns where and why reading a log ends.
func readLog(log wal.LogicalLog) (wal.Offset, error) {
	reader := log.OpenForRead()
	defer func() { _ = reader.Close() }()
	for {
		batch, offset, err := reader.NextRecord()
		if err == nil {
			_, err = io.Copy(io.Discard, batch)
		}
		if err != nil {
			return offset, err
		}
	}
}

func isUnreadableRecord(err error) bool {
	return errors.Is(err, record.ErrUnexpectedEOF) || errors.Is(err, record.ErrInvalidChunk) || errors.Is(err, record.ErrZeroedChunk)
}
