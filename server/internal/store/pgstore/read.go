package pgstore

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Reads share queries as writes share commits, because a replica reads before most
// answers. A long log comes a page at a time, so it holds up no other game for long.
const readers = 2

// readSQL returns a page of each log.
const readSQL = `SELECT place, seq, data, expires
	FROM unnest($1::uuid[], $2::integer[]) WITH ORDINALITY AS wanted (key, start, place),
	LATERAL (SELECT *, sum(octet_length(data)) FILTER (WHERE seq > start) OVER (ORDER BY seq ROWS UNBOUNDED PRECEDING) AS page_bytes
		FROM minesweeper_log WHERE key = wanted.key AND seq >= start ORDER BY seq LIMIT $3) AS log
	WHERE seq = start OR page_bytes - octet_length(data) < $4
	ORDER BY place, seq`

// A read is one call of Read. Its entries are set when done has a value.
type read struct {
	key     store.Key
	from    int
	entries []store.Entry
	done    chan error
}

// Read implements [store.Store].
func (s *Store) Read(ctx context.Context, key store.Key, from int) ([]store.Entry, error) {
	r := &read{key: key, from: from, done: make(chan error, 1)}
	if err := s.await(ctx, r); err != nil {
		return nil, err
	}
	if len(r.entries) == 0 {
		return nil, store.ErrNotFound
	}
	for i, entry := range r.entries {
		if entry.Seq != from+i {
			return nil, fmt.Errorf("%w: entry %d is missing", store.ErrCorrupt, from+i)
		}
	}
	return r.entries, nil
}

func (s *Store) await(ctx context.Context, r *read) error {
	select {
	case s.reads <- r:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-r.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Store) serveReads() {
	for first := range s.reads {
		reads := store.Gather(first, s.reads, func(*read) int { return keySize })
		err := s.fetch(reads)
		for _, r := range reads {
			r.done <- err
		}
	}
}

func (s *Store) fetch(reads []*read) error {
	keys, starts := make([]pgtype.UUID, len(reads)), make([]int32, len(reads))
	for i, r := range reads {
		keys[i], starts[i] = uuid(r.key), int32(r.from)
	}
	batch := begin()
	batch.Queue(readSQL, keys, starts, store.PageEntries, store.PageBytes).Query(func(rows pgx.Rows) error {
		var (
			place, seq int
			data       []byte
			expires    pgtype.Timestamptz
		)
		_, err := pgx.ForEachRow(rows, []any{&place, &seq, &data, &expires}, func() error {
			r := reads[place-1]
			r.entries = append(r.entries, store.Entry{Key: r.key, Seq: seq, Data: data, Expires: expires.Time})
			return nil
		})
		return err
	})
	return s.query(context.Background(), batch)
}
