package pebblestore

import (
	"bytes"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/bloom"
)

// A gameFilter is a Bloom filter of a table's keys and also of their games. A lookup must
// pass both tests. One false positive in a damaged table makes a whole game unreadable,
// and Pebble's filter alone gives a few in a thousand keys.
type gameFilter struct{}

const bloomFilter = bloom.FilterPolicy(16) // bits a key

// Name is stored in each table. A release that does not know it ignores the filter.
func (gameFilter) Name() string { return "minesweeper.GameFilter" }

func (gameFilter) MayContain(kind pebble.FilterType, filter, key []byte) bool {
	return bloomFilter.MayContain(kind, filter, key) && bloomFilter.MayContain(kind, filter, gamePrefix(key))
}

func (gameFilter) NewWriter(kind pebble.FilterType) pebble.FilterWriter {
	return &gameFilterWriter{FilterWriter: bloomFilter.NewWriter(kind)}
}

type gameFilterWriter struct {
	pebble.FilterWriter
	lastPrefix []byte
}

func (w *gameFilterWriter) AddKey(key []byte) {
	if prefix := gamePrefix(key); !bytes.Equal(prefix, w.lastPrefix) {
		w.FilterWriter.AddKey(prefix)
		w.lastPrefix = append(w.lastPrefix[:0], prefix...)
	}
	w.FilterWriter.AddKey(key)
}

func (w *gameFilterWriter) Finish(dst []byte) []byte {
	w.lastPrefix = nil // the writer may go on to another table
	return w.FilterWriter.Finish(dst)
}

// gamePrefix returns what all keys of one log have in common. Other keys stay whole.
func gamePrefix(key []byte) []byte {
	if len(key) == 1+keySize+seqSize && key[0] == logPrefix {
		return key[:1+keySize]
	}
	return key
}
