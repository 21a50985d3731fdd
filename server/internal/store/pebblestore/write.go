package pebblestore

import (
	"cmp"
	"errors"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// maxEnds bounds the memory of Store.ends.
const maxEnds = 1 << 16

// A logEnd is what an append must know of a log. The zero logEnd is that of no game.
type logEnd struct {
	length  int
	expires time.Time // zero for never
}

// Append implements [store.Store].
func (s *Store) Append(entries []store.Entry) []error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if len(s.ends) > maxEnds {
		clear(s.ends)
	}
	results := make([]error, len(entries))
	free := s.free.read(s.freeSpace)
	batch := s.db.NewBatch()
	for i, entry := range entries {
		results[i] = s.add(batch, entry, free)
	}
	s.commit(batch)
	return results
}

// Import implements [store.Store]. This store's Append can take a run of one game's entries.
func (s *Store) Import(entries []store.Entry) error { return cmp.Or(s.Append(entries)...) }

// add puts an entry in a batch, or returns why it cannot be appended.
func (s *Store) add(batch *pebble.Batch, entry store.Entry, free uint64) (err error) {
	var end logEnd
	if entry.Seq == 0 {
		err = s.admitGame(batch, entry.Key, free)
	} else {
		end, err = s.admitMove(entry, free)
	}
	if err != nil {
		return err
	}
	s.ends[entry.Key] = logEnd{length: entry.Seq + 1, expires: entry.Expires}
	if !entry.Expires.IsZero() && (end.expires.IsZero() || entry.Expires.Before(end.expires)) {
		s.log.exitOn(batch.Set(expiryKey(entry.Expires, entry.Key), nil, nil))
	}
	value := appendTime(make([]byte, 0, 128), entry.Expires)
	s.log.exitOn(batch.Set(logKey(entry.Key, entry.Seq), append(value, entry.Data...), nil))
	return nil
}

// admitMove returns the end of the log that an entry extends.
func (s *Store) admitMove(entry store.Entry, free uint64) (logEnd, error) {
	end, known := s.ends[entry.Key]
	if !known {
		last, err := s.last(entry.Key)
		if err != nil {
			return end, err
		}
		end = logEnd{length: last.Seq + 1, expires: last.Expires}
	}
	if entry.Seq != end.length {
		return end, store.ErrConflict
	}
	return end, checkSpaceForMoves(free)
}

// admitGame looks for the header alone, because a scan would fail near any damaged block.
func (s *Store) admitGame(batch *pebble.Batch, key store.Key, free uint64) error {
	_, err := s.lookUp(key, 0)
	inDamage := errors.Is(err, errDamagedFile)
	switch {
	case err == nil:
		return store.ErrConflict
	case !inDamage && !errors.Is(err, store.ErrNotFound):
		return err
	}
	if err := s.checkSpaceForGames(free); err != nil {
		return err
	}
	if inDamage {
		// No filter can tell, but the key is either random or was just read and not found.
		// Deleting the game's range keeps its lookups from reaching the damaged file.
		s.log.exitOn(batch.DeleteRange(logKey(key, 0), logKey(key, endSeq), nil))
	}
	return nil
}

// commit makes a batch durable, and closes it. The caller holds s.writing. Like every step of
// a write, it ends the process if it fails.
func (s *Store) commit(batch *pebble.Batch) {
	s.commitBegan.Store(new(time.Now()))
	defer s.commitBegan.Store(nil)
	s.log.exitOn(errors.Join(batch.Commit(pebble.Sync), batch.Close()))
}
