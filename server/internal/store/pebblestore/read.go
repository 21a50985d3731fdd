package pebblestore

import (
	"context"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Read implements [store.Store].
func (s *Store) Read(_ context.Context, key store.Key, from int) (entries []store.Entry, err error) {
	err = s.scanLog(key, func(it *pebble.Iterator) error {
		size := 0
		for it.SeekGE(logKey(key, from)); it.Valid() && len(entries) < store.PageEntries && size < store.PageBytes; it.Next() {
			entry, err := parseEntry(it.Key(), it.Value())
			if err != nil {
				return err
			}
			if want := from + len(entries); entry.Seq != want {
				return fmt.Errorf("%w: entry %d is missing", store.ErrCorrupt, want)
			}
			if len(entries) > 0 {
				size += len(entry.Data)
			}
			entries = append(entries, entry)
		}
		return nil
	})
	if err != nil || len(entries) > 0 {
		return entries, err
	}
	last, err := s.last(key)
	if err == nil && last.Seq+1 < from {
		err = store.ErrConflict
	}
	return nil, err
}

// last returns the last entry of a log.
func (s *Store) last(key store.Key) (entry store.Entry, err error) {
	err = s.scanLog(key, func(it *pebble.Iterator) (err error) {
		if !it.Last() {
			return store.ErrNotFound
		}
		entry, err = parseEntry(it.Key(), it.Value())
		return err
	})
	return entry, err
}

// Keys implements [store.Store].
func (s *Store) Keys(_ context.Context, after store.Key, limit int) (keys []store.Key, err error) {
	err = s.scan([]byte{logPrefix}, []byte{logPrefix + 1}, func(it *pebble.Iterator) error {
		for len(keys) < limit && it.SeekGE(logKey(after, endSeq)) {
			after = gameOfLogKey(it.Key())
			keys = append(keys, after)
		}
		return nil
	})
	return keys, err
}

func (s *Store) scanLog(key store.Key, visit func(*pebble.Iterator) error) error {
	return s.scan(logKey(key, 0), logKey(key, endSeq), visit)
}

// scan gives visit an iterator over a range of keys. The iterator's own error wins
// over visit's, because a failed iterator looks like an empty one.
func (s *Store) scan(lower, upper []byte, visit func(*pebble.Iterator) error) error {
	if err := s.failed(); err != nil {
		return err
	}
	var visitErr error
	it, err := s.db.NewIter(&pebble.IterOptions{LowerBound: lower, UpperBound: upper})
	if err == nil {
		visitErr = visit(it)
		err = it.Close()
	}
	switch {
	case err == nil:
		return visitErr
	case errors.Is(err, pebble.ErrCorruption) || pebble.IsCorruptionError(err):
		return fmt.Errorf("%w: %w", store.ErrCorrupt, err)
	default:
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}
}
