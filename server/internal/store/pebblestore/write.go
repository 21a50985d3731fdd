package pebblestore

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// maxEnds bounds the memory of Store.ends.
const maxEnds = 1 << 16

// A logEnd is what an append must know of a log. The zero logEnd is that of no game.
type logEnd struct {
	length  int
	expires timestamp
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
	err := s.commit(func(batch *pebble.Batch) error {
		for i, entry := range entries {
			var end logEnd
			end, results[i] = s.admit(batch, entry, free)
			if results[i] != nil {
				continue
			}
			if err := s.put(batch, entry, end); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		clear(s.ends)
		return slices.Repeat([]error{err}, len(entries))
	}
	return results
}

// Import implements [store.Store]. This store's Append can take a run of one game's entries.
func (s *Store) Import(entries []store.Entry) error { return cmp.Or(s.Append(entries)...) }

// admit returns the end of the log that an entry extends, or why it cannot be appended.
func (s *Store) admit(batch *pebble.Batch, entry store.Entry, free uint64) (logEnd, error) {
	if entry.Seq == 0 {
		return logEnd{}, s.admitGame(batch, entry.Key, free)
	}
	end, err := s.endOf(entry.Key)
	switch {
	case err != nil:
		return end, err
	case entry.Seq != end.length:
		return end, store.ErrConflict
	default:
		return end, roomForMoves(free)
	}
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
	if err := s.roomForGames(free); err != nil {
		return err
	}
	if inDamage {
		// No filter can tell, but the key is either random or was just read and not found.
		// Deleting the game's range keeps its lookups from reaching the damaged file.
		return batch.DeleteRange(logKey(key, 0), logKey(key, endSeq), nil)
	}
	return nil
}

// endOf returns where a log ends, or fails with ErrNotFound.
func (s *Store) endOf(key store.Key) (logEnd, error) {
	if end, known := s.ends[key]; known {
		return end, nil
	}
	last, err := s.last(key)
	return logEnd{length: last.Seq + 1, expires: timestampOf(last.Expires)}, err
}

// put adds an entry to the log that has the given end.
func (s *Store) put(batch *pebble.Batch, entry store.Entry, end logEnd) error {
	expires := timestampOf(entry.Expires)
	s.ends[entry.Key] = logEnd{length: entry.Seq + 1, expires: expires}
	if expires.before(end.expires) {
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

// commit durably writes what fill puts in a batch. The caller holds s.writing.
func (s *Store) commit(fill func(*pebble.Batch) error) error {
	batch := s.db.NewBatch()
	if err := fill(batch); err != nil || batch.Empty() {
		return errors.Join(err, batch.Close())
	}
	s.commitBegan.Store(new(time.Now()))
	defer s.commitBegan.Store(nil)
	return errors.Join(batch.Commit(pebble.Sync), batch.Close())
}
