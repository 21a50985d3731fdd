package pebblestore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Read implements [store.Store].
func (s *Store) Read(_ context.Context, key store.Key, from int) ([]store.Entry, error) {
	page, err := s.scanPage(key, from)
	if errors.Is(err, errDamagedFile) {
		page, err = s.lookUpPage(key, from)
	}
	if err == nil && len(page) == 0 {
		return nil, store.ErrNotFound
	}
	return page, err
}

func (s *Store) scanPage(key store.Key, from int) (page []store.Entry, err error) {
	err = s.scanLog(key, func(it *pebble.Iterator) error {
		size := 0
		for it.SeekGE(logKey(key, from)); it.Valid() && len(page) < store.PageEntries && size < store.PageBytes; it.Next() {
			entry, err := parseEntry(it.Key(), it.Value())
			if err != nil {
				return err
			}
			if want := from + len(page); entry.Seq != want {
				return fmt.Errorf("%w: entry %d is missing", store.ErrCorrupt, want)
			}
			if len(page) > 0 {
				size += len(entry.Data)
			}
			page = append(page, entry)
		}
		return nil
	})
	return page, err
}

// last returns the last entry of a log.
func (s *Store) last(key store.Key) (store.Entry, error) {
	entry, err := s.scanLast(key)
	if errors.Is(err, errDamagedFile) {
		return s.lookUpLast(key)
	}
	return entry, err
}

func (s *Store) scanLast(key store.Key) (entry store.Entry, err error) {
	err = s.scanLog(key, func(it *pebble.Iterator) (err error) {
		if !it.Last() {
			return store.ErrNotFound
		}
		entry, err = parseEntry(it.Key(), it.Value())
		return err
	})
	return entry, err
}

// Keys implements [store.Store]. It leaves out games that lie wholly in damaged blocks.
func (s *Store) Keys(ctx context.Context, after store.Key, limit int) (keys []store.Key, err error) {
	err = s.scan([]byte{logPrefix}, []byte{logPrefix + 1}, func(it *pebble.Iterator) error {
		last := after
		for len(keys) < limit && it.SeekGE(logKey(last, endSeq)) {
			last = gameOfLogKey(it.Key())
			keys = append(keys, last)
		}
		return nil
	})
	if errors.Is(err, errDamagedFile) {
		return s.salvageKeys(ctx, after, limit)
	}
	return keys, err
}

func (s *Store) scanLog(key store.Key, visit func(*pebble.Iterator) error) error {
	return s.scan(logKey(key, 0), logKey(key, endSeq), visit)
}

func (s *Store) scan(lower, upper []byte, visit func(*pebble.Iterator) error) error {
	return s.iterate(&pebble.IterOptions{LowerBound: lower, UpperBound: upper}, visit)
}

// iterate gives visit an iterator. The iterator's own error wins over visit's, because
// a failed iterator looks like an empty one.
func (s *Store) iterate(options *pebble.IterOptions, visit func(*pebble.Iterator) error) error {
	s.backoff.callers.Add(1)
	defer s.backoff.callers.Add(-1)
	var visitErr error
	it, err := s.db.NewIter(options)
	if err == nil {
		visitErr = visit(it)
		err = it.Close()
	}
	return cmp.Or(readError(err), visitErr)
}

// get returns a copy of a key's value, or fails with ErrNotFound.
func (s *Store) get(key []byte) ([]byte, error) {
	s.backoff.callers.Add(1)
	defer s.backoff.callers.Add(-1)
	value, closer, err := s.db.Get(key)
	if err != nil {
		return nil, readError(err)
	}
	return slices.Clone(value), closer.Close()
}

// readError turns one of Pebble's errors into the store's.
func readError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, pebble.ErrNotFound):
		return store.ErrNotFound
	case isCorruption(err):
		return fmt.Errorf("%w: %w", errDamagedFile, err)
	default:
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}
}
