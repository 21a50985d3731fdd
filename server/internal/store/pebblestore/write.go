package pebblestore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// maxLengths bounds the memory of Store.lengths.
const maxLengths = 1 << 16

// Append implements [store.Store].
func (s *Store) Append(entries []store.Entry) []error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.failed(); err != nil {
		return slices.Repeat([]error{err}, len(entries))
	}
	if len(s.lengths) > maxLengths {
		clear(s.lengths)
	}
	results, free := make([]error, len(entries)), s.freeSpace()
	err := s.commit(func(batch *pebble.Batch) error {
		for i, entry := range entries {
			if results[i] = s.admit(entry, free); results[i] != nil {
				continue
			}
			if err := errors.Join(s.raiseFormat(batch, entry), put(batch, entry)); err != nil {
				return err
			}
		}
		return nil
	})
	for i, entry := range entries {
		if results[i] != nil {
			continue
		}
		if results[i] = err; err == nil {
			s.lengths[entry.Key] = entry.Seq + 1
		}
	}
	return results
}

func (s *Store) admit(entry store.Entry, free uint64) error {
	length, known := s.lengths[entry.Key]
	if !known {
		if last, err := s.last(entry.Key); err == nil {
			length = last.Seq + 1
		} else if !errors.Is(err, store.ErrNotFound) || entry.Seq > 0 {
			return err
		}
	}
	switch {
	case entry.Seq != length:
		return store.ErrConflict
	case entry.Seq == 0:
		return s.roomForGames(free)
	default:
		return roomForMoves(free)
	}
}

func put(batch *pebble.Batch, entry store.Entry) error {
	if entry.Seq == 0 && !entry.Expires.IsZero() {
		if err := batch.Set(expiryKey(entry.Expires, entry.Key), nil, nil); err != nil {
			return err
		}
	}
	key := logKey(entry.Key, entry.Seq)
	op := batch.SetDeferred(len(key), timeSize+len(entry.Data))
	copy(op.Key, key)
	appendTime(op.Value[:0], entry.Expires)
	copy(op.Value[timeSize:], entry.Data)
	return op.Finish()
}

// Delete implements [store.Store].
func (s *Store) Delete(_ context.Context, key store.Key) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.commit(func(batch *pebble.Batch) error { return s.remove(batch, key) })
}

// DeleteExpired implements [store.Store].
func (s *Store) DeleteExpired(_ context.Context, key store.Key, now time.Time) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	last, err := s.last(key)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil || last.Expires.IsZero() || last.Expires.After(now) {
		return err
	}
	return s.commit(func(batch *pebble.Batch) error { return s.remove(batch, key) })
}

// remove deletes a log entry by entry, because range deletions make later reads
// many times slower.
func (s *Store) remove(batch *pebble.Batch, key store.Key) error {
	delete(s.lengths, key)
	return s.scanLog(key, func(it *pebble.Iterator) error {
		if !it.First() {
			return store.ErrNotFound
		}
		for ; it.Valid(); it.Next() {
			s.garbage += uint64(len(it.Key()) + len(it.Value()))
			if err := batch.DeleteSized(it.Key(), uint32(len(it.Value())), nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// commit durably writes what fill puts in a batch. The caller holds s.writing.
func (s *Store) commit(fill func(*pebble.Batch) error) error {
	batch := s.db.NewBatch()
	if err := fill(batch); err != nil || batch.Empty() {
		return errors.Join(err, batch.Close())
	}
	if cause := s.apply(batch); cause != nil {
		err := fmt.Errorf("%w: a write failed; check the disk, then restart the server: %w", store.ErrUnavailable, cause)
		s.failure.Store(&err)
		s.options.Log.Error("the store has stopped", "error", err)
		return err
	}
	return batch.Close()
}

// apply returns the error of a failed write or sync, on which plain Apply would end
// the process.
func (s *Store) apply(batch *pebble.Batch) error {
	if err := s.db.ApplyNoSyncWait(batch, pebble.Sync); err != nil {
		return err
	}
	return batch.SyncWait()
}
