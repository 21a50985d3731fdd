package pgstore

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Both statements take their rows as arrays, sorted by key so that replicas lock in
// one order. A conflict skips its row and spares the others, and neither statement waits
// for a game that is being removed. They return each key with its outcome.
const (
	inputSQL = `input AS (
		SELECT * FROM unnest($1::uuid[], $2::integer[], $3::bytea[], $4::timestamptz[], $5::bytea[])
		AS t (key, seq, data, expires, after))`

	// Unlike EXISTS, this is never planned as a scan of all games.
	existsSQL = `(SELECT true FROM minesweeper_games WHERE key = input.key)`

	createSQL = `WITH ` + inputSQL + `,
		made AS (
			INSERT INTO minesweeper_games (key, check_at) SELECT key, expires FROM input WHERE ` + existsSQL + ` IS NULL
			ON CONFLICT DO NOTHING RETURNING key),
		added AS (
			INSERT INTO minesweeper_log (key, seq, data, expires)
			SELECT key, seq, data, expires FROM input WHERE key IN (SELECT key FROM made) RETURNING key)
		SELECT key, CASE WHEN key IN (SELECT key FROM added) THEN 'added' ELSE 'conflict' END FROM input`

	// The lock on the game's row keeps a delete and the sweeper away until the commit. The row
	// changes only for an entry that expires sooner than the one before, so that check_at is never late.
	extendSQL = `WITH ` + inputSQL + `,
		live AS (
			SELECT input.* FROM input,
			LATERAL (SELECT FROM minesweeper_games WHERE key = input.key FOR KEY SHARE SKIP LOCKED) AS locked),
		next AS (
			SELECT live.*, live.expires < coalesce(previous.expires, 'infinity') AS expires_sooner FROM live,
			LATERAL (SELECT data, expires FROM minesweeper_log WHERE key = live.key AND seq = live.seq - 1 LIMIT 1) AS previous
			WHERE live.after IS NULL OR live.after = substring(previous.data FROM length(previous.data) - 3)),
		added AS (
			INSERT INTO minesweeper_log (key, seq, data, expires) SELECT key, seq, data, expires FROM next
			ON CONFLICT DO NOTHING RETURNING key),
		brought_forward AS (
			UPDATE minesweeper_games AS game SET check_at = least(check_at, (SELECT expires FROM next WHERE key = game.key))
			WHERE key = ANY (ARRAY (SELECT key FROM next WHERE expires_sooner AND key IN (SELECT key FROM added))))
		SELECT key, CASE
			WHEN key IN (SELECT key FROM added) THEN 'added'
			WHEN key IN (SELECT key FROM live) THEN 'conflict'
			WHEN ` + existsSQL + ` THEN 'busy'
			ELSE 'missing' END
		FROM input`
)

var outcomeErrors = map[string]error{"added": nil, "conflict": store.ErrConflict, "busy": store.ErrBusy, "missing": store.ErrNotFound}

// Append implements [store.Store].
func (s *Store) Append(entries []store.Entry) []error {
	var creations, extensions columns
	for _, entry := range slices.SortedFunc(slices.Values(entries), func(a, b store.Entry) int { return a.Key.Compare(b.Key) }) {
		if entry.Seq == 0 {
			creations.add(entry)
		} else {
			extensions.add(entry)
		}
	}
	batch := begin()
	outcomes := make(map[store.Key]error, len(entries))
	if len(creations.keys) > 0 {
		creations.queue(batch, createSQL).Query(collectOutcomes(outcomes))
	}
	if len(extensions.keys) > 0 {
		extensions.queue(batch, extendSQL).Query(collectOutcomes(outcomes))
	}
	if err := s.write(context.Background(), appendTimeout, commit(batch)); err != nil {
		return slices.Repeat([]error{err}, len(entries))
	}

	results := make([]error, len(entries))
	for i, entry := range entries {
		results[i] = outcomes[entry.Key]
		if results[i] == nil && entry.Seq > 0 {
			s.announce(entry.Key)
		}
	}
	return results
}

func collectOutcomes(outcomes map[store.Key]error) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		var (
			key     pgtype.UUID
			outcome string
		)
		_, err := pgx.ForEachRow(rows, []any{&key, &outcome}, func() error {
			outcomes[key.Bytes] = outcomeErrors[outcome]
			return nil
		})
		return err
	}
}

// columns are the arguments of inputSQL.
type columns struct {
	keys    []pgtype.UUID
	seqs    []int32
	data    [][]byte
	expires []pgtype.Timestamptz
	after   [][]byte
}

func (c *columns) add(entry store.Entry) {
	c.keys = append(c.keys, uuid(entry.Key))
	c.seqs = append(c.seqs, int32(entry.Seq))
	c.data = append(c.data, entry.Data)
	c.expires = append(c.expires, pgtype.Timestamptz{Time: entry.Expires, Valid: !entry.Expires.IsZero()})
	c.after = append(c.after, entry.After)
}

func (c *columns) queue(batch *pgx.Batch, sql string) *pgx.QueuedQuery {
	return batch.Queue(sql, c.keys, c.seqs, c.data, c.expires, c.after)
}

// Delete implements [store.Store]. The first statement waits for appends under way,
// so the second sees their rows.
func (s *Store) Delete(ctx context.Context, key store.Key) error {
	var deleted []store.Key
	batch := begin()
	batch.Queue(`DELETE FROM minesweeper_games WHERE key = $1 RETURNING key`, uuid(key)).Query(collectKeys(&deleted))
	batch.Queue(`DELETE FROM minesweeper_log WHERE key = $1`, uuid(key))
	if err := s.remove(ctx, commit(batch)); err != nil {
		return err
	}
	if len(deleted) == 0 {
		return store.ErrNotFound
	}
	s.announce(key)
	return nil
}
