package store

import (
	"context"
	"errors"
)

// A page of a log ends with the entry that reaches either limit. Its first entry does
// not count towards PageBytes, so pages that overlap by one entry always make progress.
const (
	PageEntries = 1024
	PageBytes   = 64 << 10
)

// PageIsFull reports whether more entries may follow those that [Store.Read] returned.
func PageIsFull(page []Entry) bool {
	size := 0
	for i := 1; i < len(page); i++ {
		size += len(page[i].Data)
	}
	return len(page) >= PageEntries || size >= PageBytes
}

// ReadAll returns the whole log of a game that nobody is removing, which is empty if there is no such game.
func ReadAll(ctx context.Context, s Store, key Key) (log []Entry, err error) {
	for {
		page, err := s.Read(ctx, key, len(log))
		if err != nil && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
		log = append(log, page...)
		if !PageIsFull(page) {
			return log, nil
		}
	}
}
