package pebblestore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cockroachdb/pebble/v2/sstable"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// salvageKeys is Keys where damage stops Pebble's iterator, which merges all tables.
// It reads each table by itself, so it also lists games that were removed lately.
func (s *Store) salvageKeys(ctx context.Context, after store.Key, limit int) (keys []store.Key, err error) {
	if err := s.flush(ctx); err != nil {
		return nil, err
	}
	// An open iterator keeps compactions from deleting the tables.
	pin, err := s.db.NewIter(nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, pin.Close()) }()
	levels, err := s.db.SSTables()
	if err != nil {
		return nil, err
	}
	from, end := logKey(after, endSeq), []byte{logPrefix + 1}
	for _, table := range slices.Concat(levels...) {
		if bytes.Compare(table.Largest.UserKey, from) < 0 || bytes.Compare(table.Smallest.UserKey, end) >= 0 {
			continue
		}
		path := s.options.FS.PathJoin(s.options.Dir, fmt.Sprintf("%s.sst", table.BackingSSTNum))
		found, err := s.keysInTable(ctx, path, from, end, limit)
		if err != nil && !isCorruption(err) { // a table without a sound index lists nothing
			return nil, err
		}
		keys = append(keys, found...)
		slices.SortFunc(keys, store.Key.Compare)
		keys = slices.Compact(keys)
		if len(keys) > limit {
			keys, end = keys[:limit], logKey(keys[limit], 0)
		}
	}
	return keys, nil
}

// keysInTable returns up to limit games that a table's sound blocks hold in a range.
func (s *Store) keysInTable(ctx context.Context, path string, from, end []byte, limit int) (keys []store.Key, err error) {
	table, err := s.openTable(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = table.Close() }()
	it, err := table.NewIter(sstable.NoTransforms, nil, end, sstable.AssertNoBlobHandles)
	if err != nil {
		return nil, err
	}
	defer func() { _ = it.Close() }()

	for len(keys) < limit && bytes.Compare(from, end) < 0 {
		found := it.SeekGE(from, 0)
		switch {
		case found != nil:
			key := gameOfLogKey(found.K.UserKey)
			keys = append(keys, key)
			from = logKey(key, endSeq)
		case isCorruption(it.Error()):
			from, err = keyAfterBlock(table, from)
			if err != nil {
				return keys, err
			}
		default:
			return keys, it.Error()
		}
	}
	return keys, nil
}

// openTable opens one table's file, apart from the database.
func (s *Store) openTable(ctx context.Context, path string) (*sstable.Reader, error) {
	file, err := s.options.FS.Open(path)
	if err != nil {
		return nil, err
	}
	readable, err := sstable.NewSimpleReadable(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	options := s.pebbleOptions()
	options.EnsureDefaults()
	table, err := sstable.NewReader(ctx, readable, options.MakeReaderOptions())
	if err != nil {
		_ = readable.Close()
	}
	return table, err
}

// keyAfterBlock returns the first log key that a table's index puts in a later block than
// key. The index is public only through the estimate of a range's size, which grows by
// whole blocks. So this finds, bit by bit, the smallest key with a larger estimate.
func keyAfterBlock(table *sstable.Reader, key []byte) ([]byte, error) {
	sizeUpTo := func(end []byte) (uint64, error) { return table.EstimateDiskUsage([]byte{}, end, sstable.NoReadEnv) }
	limit, err := sizeUpTo(key)
	if err != nil {
		return nil, err
	}
	next := bytes.Repeat([]byte{0xff}, len(key))
	for i := range 8 * len(next) {
		bit := byte(0x80) >> (i % 8)
		next[i/8] &^= bit
		size, err := sizeUpTo(next)
		if err != nil {
			return nil, err
		}
		if size <= limit {
			next[i/8] |= bit
		}
	}
	return next, nil
}
