// Package store defines how games are kept: what a back end must do, the format of
// what it holds, and the batcher that stands in front of it.
//
// A game is a log. Entry 0 is its header, and each later entry is the record of
// one request that changed it. Back ends treat entries as opaque bytes.
package store

import (
	"bytes"
	"context"
	"errors"
	"time"
)

// Key names a game. It is the game's watch_id, which allows no move.
type Key [16]byte

// Compare orders keys as the back ends do.
func (k Key) Compare(other Key) int { return bytes.Compare(k[:], other[:]) }

// Entry is one item of a game's log.
type Entry struct {
	Key Key
	// Seq is the entry's index in the log, from 0.
	Seq  int
	Data []byte
	// Expires is when the game may be swept if no entry follows this one, to the
	// microsecond. Zero means never. It may be earlier than that of the entry before.
	Expires time.Time
	// After, if set, is the [End.Checksum] of the log before it. See [Shared].
	After []byte
}

// Expired reports whether a game whose last entry is e has expired by now.
func (e *Entry) Expired(now time.Time) bool { return !e.Expires.IsZero() && !e.Expires.After(now) }

// End returns the end of a log whose last entry is e.
func (e *Entry) End() End {
	end := End{Length: e.Seq + 1}
	copy(end.Checksum[:], e.Data[max(0, len(e.Data)-len(end.Checksum)):])
	return end
}

// The errors of a [Store]. Only ErrUnavailable leaves the fate of a write unknown,
// and only it and ErrBusy are worth retrying as they are.
var (
	// ErrNotFound means that the store has no such game.
	ErrNotFound = errors.New("no such game: its ID is unknown, or it was deleted or has expired")
	// ErrConflict means that the log is not as long as the caller thinks.
	ErrConflict = errors.New("the game's log has another length")
	// ErrCorrupt means that one game's log is damaged.
	ErrCorrupt = errors.New("the stored game is damaged")
	// ErrNewerFormat means that a later release wrote the store or the game.
	ErrNewerFormat = errors.New("written by a newer release")
	// ErrBusy means that nothing was written, because the game is locked for removal.
	// Only Append returns it, in place of keeping the other entries waiting.
	ErrBusy = errors.New("the game is locked")
	// ErrUnavailable means that the store is out of reach or failing.
	ErrUnavailable = errors.New("the store is unavailable")
)

// Store keeps logs. It is safe for concurrent use. Any method may fail with
// ErrUnavailable. Package storetest holds a back end to this contract.
type Store interface {
	// Append adds each entry to the end of its log, and returns one result for each.
	// Those with a nil result are durable; a failure of one does not affect the
	// others. No two entries of a call have the same key.
	//
	// Seq 0 makes a game, or fails with ErrConflict if it exists or, if the store is
	// full, with a *gamelog.LimitError.
	// Any other fails with ErrNotFound, or with ErrConflict unless the log holds
	// exactly Seq entries. It may also fail with ErrBusy.
	//
	// It takes no context, because giving up would not stop the write. A back end
	// bounds its own waiting.
	Append(entries []Entry) []error

	// Import is Append for copying games into a store that no server is using. A game
	// may have many entries, in order. After an error, each log has some first part of them.
	Import(entries []Entry) error

	// Read returns a page of a game's entries, from Seq from on. Unless [PageIsFull],
	// all that were appended before the call are among them. It fails with ErrCorrupt,
	// or with ErrNotFound if there is no such game or it has no entry with that Seq.
	// It may return an entry whose Append is still under way in this process.
	Read(ctx context.Context, key Key, from int) ([]Entry, error)

	// Delete durably removes a game, or fails with ErrNotFound. However a game was
	// removed, its key is free for a new one at once.
	Delete(ctx context.Context, key Key) error

	// DeleteExpired removes a game if its last entry has expired by now, and otherwise
	// does nothing. The check and the removal are one step.
	DeleteExpired(ctx context.Context, key Key, now time.Time) error

	// Sweep removes the games whose last entry has expired by now, and counts them.
	Sweep(ctx context.Context, now time.Time) (int, error)

	// Keys returns, in order, up to limit keys that are greater than after.
	Keys(ctx context.Context, after Key, limit int) ([]Key, error)

	// Ping returns nil if the store can take writes.
	Ping(ctx context.Context) error

	// Close releases the store. No other call may be under way.
	Close() error
}

// Shared is a store that other processes write to as well, so that whatever one
// of them remembers of it may be out of date. A failover may even lose entries, and
// others take their places, so Append also fails with ErrConflict unless After matches.
type Shared interface {
	Store

	// Ends returns where each game's log ends, or the zero End if the game is gone.
	Ends(ctx context.Context, keys []Key) ([]End, error)

	// Listen calls changed with the games that other processes append to or delete,
	// until ctx ends. These are only hints: any may be lost. changed must not block.
	Listen(ctx context.Context, changed func(Key))
}

// End tells a log from a shorter one, and from another that has taken its key.
type End struct {
	// Length is the count of entries.
	Length int
	// Checksum is the end of the last entry's data, which stands for all of it.
	Checksum [4]byte
}
