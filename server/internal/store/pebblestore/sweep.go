package pebblestore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// sweepBatch is about how many keys one write of the sweeper changes. Moves wait
// for that write.
const sweepBatch = 1000

// Sweep implements [store.Store].
func (s *Store) Sweep(ctx context.Context, now time.Time) (swept int, err error) {
	for from := []byte{expiryPrefix}; from != nil && err == nil; {
		var removed int
		from, removed, err = s.sweepFrom(from, now)
		swept += removed
		if errors.Is(err, errDamagedFile) {
			return swept, nil // the rest of the index is out of reach until the store is repaired
		}
		err = cmp.Or(err, ctx.Err())
	}
	return swept, err
}

// sweepFrom makes one write of a sweep. It returns the key of the expiry index to go on
// from, which is nil if no more is due.
func (s *Store) sweepFrom(from []byte, now time.Time) (next []byte, removed int, err error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	batch := s.db.NewBatch()
	defer s.commit(batch)
	gone := map[store.Key]bool{} // a game can be in the index more than once
	err = s.scan(from, expiryKey(now.Add(time.Microsecond), store.Key{}), func(it *pebble.Iterator) error {
		for it.First(); it.Valid(); it.Next() {
			if batch.Count() >= sweepBatch {
				next = slices.Clone(it.Key())
				return nil
			}
			key := gameOfExpiryKey(it.Key())
			expired, err := s.settle(batch, key, now)
			if err != nil {
				return err
			}
			if expired {
				gone[key] = true
			}
			s.log.exitOn(batch.Delete(it.Key(), nil))
		}
		return nil
	})
	return next, len(gone), err
}

// DeleteExpired implements [store.Store], as a sweep of one game.
func (s *Store) DeleteExpired(_ context.Context, key store.Key, now time.Time) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	batch := s.db.NewBatch()
	defer s.commit(batch)
	_, err := s.settle(batch, key, now)
	return err
}

// settle removes a game if it has expired, and otherwise indexes it at its new time.
func (s *Store) settle(batch *pebble.Batch, key store.Key, now time.Time) (expired bool, err error) {
	last, err := s.last(key)
	switch {
	case errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrCorrupt):
		return false, nil // one game must not keep the rest from being swept
	case err != nil || last.Expires.IsZero():
		return false, err
	case last.Expired(now):
		s.remove(batch, last)
		return true, nil
	default:
		return false, batch.Set(expiryKey(last.Expires, key), nil, nil)
	}
}
