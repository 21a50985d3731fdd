package pebblestore

import (
	"errors"
	"strconv"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// The format marker names the newest format of any entry that was ever written, so an
// earlier release can open the store for as long as it can read every game.

// claimFormat returns the marker, and writes the first format's if there is none.
func claimFormat(db *pebble.DB) (int, error) {
	value, closer, err := db.Get(formatKey)
	if errors.Is(err, pebble.ErrNotFound) {
		return store.ClassicFormat, db.Set(formatKey, []byte(strconv.Itoa(store.ClassicFormat)), pebble.Sync)
	}
	if isCorruption(err) {
		// The marker only gives early warning: each entry names its own format too.
		return store.Format, nil
	}
	if err != nil {
		return 0, err
	}
	format, err := strconv.Atoi(string(value))
	return format, errors.Join(err, store.CheckFormat(format), closer.Close())
}

// raiseFormat makes the marker cover an entry, in the batch that writes the entry. If
// that batch fails, the store takes no more writes. The caller holds s.writing.
func (s *Store) raiseFormat(batch *pebble.Batch, entry store.Entry) error {
	format := min(store.FormatOf(entry.Data), store.Format) // a copy of a newer entry must not lock this release out
	if format <= s.format {
		return nil
	}
	s.format = format
	return batch.Set(formatKey, []byte(strconv.Itoa(format)), nil)
}
