package pgstore

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Ends implements [store.Shared].
func (s *Store) Ends(ctx context.Context, keys []store.Key) (ends []store.End, err error) {
	batch := begin()
	batch.Queue(`SELECT coalesce(seq + 1, 0), substring(data FROM octet_length(data) - 3)
		FROM unnest($1::uuid[]) WITH ORDINALITY AS t (key, place)
		LEFT JOIN LATERAL (SELECT seq, data FROM minesweeper_log WHERE key = t.key ORDER BY seq DESC LIMIT 1) AS last ON true
		ORDER BY place`, uuids(keys),
	).Query(func(rows pgx.Rows) error {
		var (
			length   int
			checksum []byte
		)
		_, err := pgx.ForEachRow(rows, []any{&length, &checksum}, func() error {
			end := store.End{Length: length}
			copy(end.Checksum[:], checksum)
			ends = append(ends, end)
			return nil
		})
		return err
	})
	err = s.query(ctx, batch)
	return ends, err
}

// Keys implements [store.Store].
func (s *Store) Keys(ctx context.Context, after store.Key, limit int) (keys []store.Key, err error) {
	batch := begin()
	batch.Queue(`SELECT key FROM minesweeper_games WHERE key > $1 ORDER BY key LIMIT $2`, uuid(after), limit).Query(collectKeys(&keys))
	err = s.query(ctx, batch)
	return keys, err
}
