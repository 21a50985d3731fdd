package pgstore

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// One transaction of the sweeper looks at up to sweepGames games, and deletes up to
// sweepEntries entries. Moves in those games wait for it, so a longer game goes alone.
const (
	sweepGames   = 500
	sweepEntries = 10_000
)

// The sweeper lists the games whose check_at has come. It then locks some, skipping those
// that are being moved or swept elsewhere. Only then does it go by their last entries, in
// a new statement, which sees every move that came before the lock.
const (
	listDueSQL = `SELECT key, CASE WHEN expires <= $1 THEN seq + 1 ELSE 0 END AS expired_entries
		FROM (SELECT key FROM minesweeper_games WHERE check_at <= $1 ORDER BY check_at LIMIT $2) AS due
		LEFT JOIN LATERAL (SELECT seq, expires FROM minesweeper_log WHERE key = due.key ORDER BY seq DESC LIMIT 1) AS last ON true
		ORDER BY expired_entries`

	lockSQL = `SELECT key FROM minesweeper_games WHERE key = ANY ($1) FOR UPDATE`

	settleSQL = `WITH last AS MATERIALIZED (
			SELECT key, (SELECT expires FROM minesweeper_log WHERE key = t.key ORDER BY seq DESC LIMIT 1)
			FROM unnest($2::uuid[]) AS t (key)),
		put_off AS (
			UPDATE minesweeper_games AS game SET check_at = last.expires FROM last
			WHERE game.key = ANY ($2) AND game.key = last.key AND coalesce(last.expires > $1, true)),
		emptied AS (
			DELETE FROM minesweeper_log WHERE key = ANY (ARRAY (SELECT key FROM last WHERE expires <= $1)))
		DELETE FROM minesweeper_games WHERE key = ANY (ARRAY (SELECT key FROM last WHERE expires <= $1)) RETURNING key`
)

// Sweep implements [store.Store].
func (s *Store) Sweep(ctx context.Context, now time.Time) (swept int, err error) {
	for {
		groups, err := s.listDue(ctx, now)
		if err != nil {
			return swept, err
		}
		due, settled := 0, 0
		for _, group := range groups {
			locked, removed, err := s.settle(ctx, lockSQL+` SKIP LOCKED`, group, now)
			if err != nil {
				return swept, err
			}
			due += len(group)
			settled += locked
			swept += removed
		}
		if due < sweepGames || settled == 0 {
			return swept, nil
		}
	}
}

// listDue returns some of the games to check on, in groups of one transaction each.
func (s *Store) listDue(ctx context.Context, now time.Time) (groups [][]store.Key, err error) {
	batch := begin()
	batch.Queue(listDueSQL, now, sweepGames).Query(func(rows pgx.Rows) error {
		var (
			key              pgtype.UUID
			entries, inGroup int
		)
		_, err := pgx.ForEachRow(rows, []any{&key, &entries}, func() error {
			if len(groups) == 0 || inGroup+entries > sweepEntries {
				groups, inGroup = append(groups, nil), 0
			}
			last := len(groups) - 1
			groups[last] = append(groups[last], key.Bytes)
			inGroup += entries
			return nil
		})
		return err
	})
	err = s.query(ctx, batch)
	return groups, err
}

// DeleteExpired implements [store.Store], as a sweep of one game.
func (s *Store) DeleteExpired(ctx context.Context, key store.Key, now time.Time) error {
	_, _, err := s.settle(ctx, lockSQL, []store.Key{key}, now)
	return err
}

// settle locks games with the given statement. It removes those that have expired, and
// moves the others' check_at to when they will.
func (s *Store) settle(ctx context.Context, lockStatement string, keys []store.Key, now time.Time) (locked, removed int, err error) {
	var lockedKeys, removedKeys []store.Key
	err = s.remove(ctx, func(ctx context.Context, conn *pgx.Conn) error {
		lock, settle := begin(), &pgx.Batch{}
		lock.Queue(lockStatement, uuids(keys)).Query(collectKeys(&lockedKeys))
		if err := conn.SendBatch(ctx, lock).Close(); err != nil {
			return err
		}
		settle.Queue(settleSQL, now, uuids(lockedKeys)).Query(collectKeys(&removedKeys))
		return commit(settle)(ctx, conn)
	})
	return len(lockedKeys), len(removedKeys), err
}
