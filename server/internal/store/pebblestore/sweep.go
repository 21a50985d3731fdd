package pebblestore

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// sweepBatch is about how many keys one write of the sweeper changes. Moves wait
// for that write.
const sweepBatch = 1000

// Sweep implements [store.Store]. It also gives back the space of removed games.
func (s *Store) Sweep(ctx context.Context, now time.Time) (int, error) {
	sweep := sweep{Store: s, now: now, next: []byte{expiryPrefix}}
	for sweep.next != nil {
		if err := errors.Join(ctx.Err(), sweep.step()); err != nil {
			return sweep.removed, err
		}
	}
	return sweep.removed, s.reclaim(ctx)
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
		return s.scan(from, end, func(it *pebble.Iterator) error {
			for it.First(); it.Valid(); it.Next() {
				if batch.Count() >= sweepBatch {
					s.next = append(s.next, it.Key()...)
					return nil
				}
				if err := errors.Join(batch.Delete(it.Key(), nil), s.settle(batch, gameOfExpiryKey(it.Key()))); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// settle removes a game if it has expired, and otherwise indexes it at its new time.
func (s *sweep) settle(batch *pebble.Batch, key store.Key) error {
	last, err := s.last(key)
	if err == nil && last.Expires.After(s.now) {
		return batch.Set(expiryKey(last.Expires, key), nil, nil)
	}
	if err == nil && !last.Expires.IsZero() {
		if err = s.remove(batch, key); err == nil {
			s.removed++
		}
	}
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrCorrupt) {
		return nil // one game must not keep the rest from being swept
	}
	return err
}

// reclaim compacts the store once a quarter of it is garbage. Pebble alone would
// wait for more writes, which a full store does not take.
func (s *Store) reclaim(ctx context.Context) error {
	s.writing.Lock()
	due := s.garbage > s.recentSize()/4
	if due {
		s.garbage = 0
	}
	s.writing.Unlock()
	if !due || s.freeSpace() < minFreeForMoves {
		return nil
	}
	if err := s.db.Compact(ctx, []byte{logPrefix}, []byte{expiryPrefix + 1}, false); err != nil {
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}
	return nil
}
