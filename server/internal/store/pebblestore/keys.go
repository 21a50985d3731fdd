package pebblestore

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// The database holds three kinds of key. Numbers are big-endian.
//
//	"format"              the format version, in decimal
//	'l' game seq(4)       expires(8) data: one entry of a log
//	'x' expires(8) game   empty: the expiry index, which says when to check on the game
//
// A game that can expire is in the index at its time or earlier, and perhaps later too.
// So only an entry that brings that time forward adds to the index. The sweeper takes a
// key of the index as a reminder, and goes by the game's last entry.
const (
	logPrefix    = 'l'
	expiryPrefix = 'x'
	timeSize     = 8
	keySize      = len(store.Key{})
	seqSize      = 4
	// endSeq lies past the end of any log.
	endSeq = 1<<31 - 1
)

var formatKey = []byte("format")

func logKey(key store.Key, seq int) []byte {
	b := append(make([]byte, 0, 1+keySize+seqSize), logPrefix)
	return binary.BigEndian.AppendUint32(append(b, key[:]...), uint32(seq))
}

func gameOfLogKey(b []byte) store.Key { return store.Key(b[1:]) }

func expiryKey(expires time.Time, key store.Key) []byte {
	return append(appendTime([]byte{expiryPrefix}, expires), key[:]...)
}

func gameOfExpiryKey(b []byte) store.Key { return store.Key(b[1+timeSize:]) }

// appendTime writes Unix microseconds, or 0 for never.
func appendTime(b []byte, t time.Time) []byte {
	if t.IsZero() {
		t = time.UnixMicro(0)
	}
	return binary.BigEndian.AppendUint64(b, uint64(t.UnixMicro()))
}

func parseEntry(key, value []byte) (store.Entry, error) {
	entry := store.Entry{Key: gameOfLogKey(key), Seq: int(binary.BigEndian.Uint32(key[1+keySize:]))}
	if len(value) < timeSize {
		return entry, fmt.Errorf("%w: entry %d is cut short", store.ErrCorrupt, entry.Seq)
	}
	if micros := binary.BigEndian.Uint64(value); micros != 0 {
		entry.Expires = time.UnixMicro(int64(micros))
	}
	entry.Data = slices.Clone(value[timeSize:])
	return entry, nil
}
