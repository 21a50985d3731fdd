package pebblestore

import (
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
func (s *Store) Sweep(ctx context.Context, now time.Time) (int, error) {
	sweep := sweep{Store: s, now: now, next: []byte{expiryPrefix}}
	for sweep.next != nil {
		if err := errors.Join(ctx.Err(), sweep.step()); err != nil {
			return sweep.removed, err
		}
	}
	return sweep.removed, nil
}

type sweep struct {
	*Store
	now     time.Time
	next    []byte // the key of the expiry index to go on from; nil when all are done
	removed int
}

func (s *sweep) step() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	from, end := s.next, expiryKey(s.now.Add(time.Microsecond), store.Key{})
	s.next = nil
	return s.commit(func(batch *pebble.Batch) error {
		err := s.scan(from, end, func(it *pebble.Iterator) error {
			settled := map[store.Key]bool{} // a game can be in the index more than once
			for it.First(); it.Valid(); it.Next() {
				if batch.Count() >= sweepBatch {
					s.next = slices.Clone(it.Key())
					return nil
				}
				if err := batch.Delete(it.Key(), nil); err != nil {
					return err
				}
				key := gameOfExpiryKey(it.Key())
				if settled[key] {
					continue
				}
				settled[key] = true
				if err := s.settle(batch, key); err != nil {
					return err
				}
			}
			return nil
		})
		if errors.Is(err, errDamagedFile) {
			return nil // the rest of the index is out of reach until the store is repaired
		}
		return err
	})
}

// settle removes a game if it has expired, and otherwise indexes it at its new time.
func (s *sweep) settle(batch *pebble.Batch, key store.Key) error {
	last, err := s.last(key)
	switch {
	case errors.Is(err, store.ErrNotFound), errors.Is(err, store.ErrCorrupt):
		return nil // one game must not keep the rest from being swept
	case err != nil || last.Expires.IsZero():
		return err
	case last.Expired(s.now):
		s.removed++
		return s.remove(batch, last)
	default:
		return batch.Set(expiryKey(last.Expires, key), nil, nil)
	}
}
