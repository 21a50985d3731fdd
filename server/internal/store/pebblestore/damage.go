package pebblestore

import (
	"cmp"
	"errors"
	"fmt"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A damaged block fails every scan that crosses its range of keys, though most games in
// that range may lie in other files. Those are read by looking up one entry at a time.
// A lookup passes over any file whose [gameFilter] rules its key out.

// errDamagedFile is the kind of [store.ErrCorrupt] that may not be the game's own.
var errDamagedFile = fmt.Errorf("%w: it lies in a damaged file", store.ErrCorrupt)

func isCorruption(err error) bool {
	return errors.Is(err, pebble.ErrCorruption) || pebble.IsCorruptionError(err)
}

// damage is what has gone wrong with the files since the store was opened.
type damage struct {
	paths      sync.Map // the set of damaged files
	files      atomic.Int64
	lastLogged atomic.Int64 // the Unix second of the last background error in the log
}

// DamagedFiles returns how many files were found damaged since the store was opened.
func (s *Store) DamagedFiles() int { return int(s.damage.files.Load()) }

func (s *Store) metDamage(info pebble.DataCorruptionInfo) {
	s.noteDamage(info.Path, info.Details)
	s.backoff.pause()
}

func (s *Store) noteDamage(path string, cause error) {
	if _, known := s.damage.paths.LoadOrStore(path, nil); !known {
		s.damage.files.Add(1)
		s.log.Error("a file of the store is damaged; other games go on, but stop the server soon and copy them to a new folder with migrate-store",
			"path", path, "error", cause.Error())
	}
}

// backgroundError logs once a second at most, and leaves damage to noteDamage.
func (s *Store) backgroundError(err error) {
	second := time.Now().Unix()
	if !isCorruption(err) && s.damage.lastLogged.Swap(second) != second {
		s.log.Error("the store failed in the background", "error", err)
	}
}

// lookUp returns one entry, or fails with ErrNotFound.
func (s *Store) lookUp(key store.Key, seq int) (entry store.Entry, err error) {
	wanted := logKey(key, seq)
	err = s.iterate(&pebble.IterOptions{UseL6Filters: true}, func(it *pebble.Iterator) (err error) {
		if !it.SeekPrefixGE(wanted) {
			return store.ErrNotFound
		}
		entry, err = parseEntry(wanted, it.Value())
		return err
	})
	if !errors.Is(err, errDamagedFile) {
		return entry, err
	}
	// A seek asks every level. Get stops at the newest that has the key or a range deletion of it.
	value, err := s.get(wanted)
	if err != nil {
		return entry, err
	}
	return parseEntry(wanted, value)
}

// lookUpPage is scanPage by lookups.
func (s *Store) lookUpPage(key store.Key, from int) (page []store.Entry, err error) {
	for !store.PageIsFull(page) {
		entry, err := s.lookUp(key, from+len(page))
		if errors.Is(err, store.ErrNotFound) {
			break
		}
		if err != nil {
			return nil, err
		}
		page = append(page, entry)
	}
	return page, nil
}

// lookUpLast is scanLast by lookups, in a binary search for the first entry that is not there.
func (s *Store) lookUpLast(key store.Key) (store.Entry, error) {
	length := sort.Search(endSeq, func(seq int) bool {
		_, err := s.lookUp(key, seq)
		return err != nil
	})
	if _, err := s.lookUp(key, length); length == 0 || !errors.Is(err, store.ErrNotFound) {
		return store.Entry{}, cmp.Or(err, store.ErrUnavailable) // with no error, the search met one that has passed
	}
	return s.lookUp(key, length-1)
}
