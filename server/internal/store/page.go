package store

import (
	"bytes"
	"context"
	"slices"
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

// ReadAll returns a game's whole log. It fails as [Store.Read] does, and with
// ErrConflict if another game takes the key meanwhile.
func ReadAll(ctx context.Context, s Store, key Key) ([]Entry, error) {
	page, err := s.Read(ctx, key, 0)
	if err != nil {
		return nil, err
	}
	pages := [][]Entry{page}
	for PageIsFull(page) {
		last := page[len(page)-1]
		page, err = s.Read(ctx, key, last.Seq)
		if err != nil {
			return nil, err
		}
		if len(page) == 0 || !bytes.Equal(page[0].Data, last.Data) {
			return nil, ErrConflict
		}
		pages = append(pages, page[1:])
	}
	return slices.Concat(pages...), nil
}
