package pebblestore

import (
	"context"
	"errors"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// longLog is the length from which a log is deleted as one range, in constant time.
// Shorter ones go entry by entry, because many range deletions make reads slow.
const longLog = 1000

// Delete implements [store.Store].
func (s *Store) Delete(_ context.Context, key store.Key) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	batch := s.db.NewBatch()
	defer s.commit(batch)
	last, err := s.last(key)
	switch {
	case errors.Is(err, store.ErrCorrupt):
		s.removeRange(batch, key)
	case err != nil:
		return err
	default:
		s.remove(batch, last)
	}
	return nil
}

// remove deletes the log that ends with last.
func (s *Store) remove(batch *pebble.Batch, last store.Entry) {
	if last.Seq >= longLog {
		s.garbage += uint64(last.Seq) * uint64(keySize) // a floor, for what is not in tables yet
		s.removeRange(batch, last.Key)
		return
	}
	delete(s.ends, last.Key)
	err := s.scanLog(last.Key, func(it *pebble.Iterator) error {
		for it.First(); it.Valid(); it.Next() {
			s.garbage += uint64(len(it.Key()) + len(it.Value()))
			s.log.exitOn(batch.DeleteSized(it.Key(), uint32(len(it.Value())), nil))
		}
		return nil
	})
	if err != nil {
		s.removeRange(batch, last.Key)
	}
}

// removeRange deletes a log without reading it.
func (s *Store) removeRange(batch *pebble.Batch, key store.Key) {
	s.backoff.callers.Add(1)
	defer s.backoff.callers.Add(-1)
	delete(s.ends, key)
	start, end := logKey(key, 0), logKey(key, endSeq)
	size, _ := s.db.EstimateDiskUsage(start, end) // it fails only where no space can be won back
	s.garbage += size
	s.log.exitOn(batch.DeleteRange(start, end, nil))
}
