package pebblestore

import (
	"errors"
	"strconv"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// claimFormat refuses a store of a newer format, and marks any other with this release's.
func (s *Store) claimFormat() error {
	marker, err := s.get(formatKey)
	switch {
	case errors.Is(err, errDamagedFile):
		return nil // the marker only gives early warning: each entry names its own format too
	case err == nil:
		format, err := strconv.Atoi(string(marker))
		if err := errors.Join(err, store.CheckFormat(format)); err != nil || format == store.Format {
			return err
		}
	case !errors.Is(err, store.ErrNotFound):
		return err
	}
	return s.db.Set(formatKey, []byte(strconv.Itoa(store.Format)), pebble.Sync)
}
