package pgstore

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

const sweepBatch = 500

// The sweeper locks the games whose reminder is due, skipping those that are being
// moved or swept elsewhere. Only then does it look at their last entries, in a new
// statement, which sees every move that came before the lock.
const (
	lockDueSQL = `SELECT key FROM minesweeper_games WHERE check_at <= $1
		ORDER BY check_at LIMIT $2 FOR UPDATE SKIP LOCKED`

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
		var due, removed []store.Key
		err := s.write(ctx, queryTimeout, func(ctx context.Context, conn *pgx.Conn) error {
			lock, settle := begin(), &pgx.Batch{}
			lock.Queue(lockDueSQL, now, sweepBatch).Query(collectKeys(&due))
			if err := conn.SendBatch(ctx, lock).Close(); err != nil {
				return err
			}
			settle.Queue(settleSQL, now, uuids(due)).Query(collectKeys(&removed))
			return commit(settle)(ctx, conn)
		})
		if err != nil {
			return swept, err
		}
		if swept += len(removed); len(due) < sweepBatch {
			return swept, nil
		}
	}
}

// DeleteExpired implements [store.Store], as a sweep of one game.
func (s *Store) DeleteExpired(ctx context.Context, key store.Key, now time.Time) error {
	var locked []store.Key
	return s.write(ctx, queryTimeout, func(ctx context.Context, conn *pgx.Conn) error {
		lock, settle := begin(), &pgx.Batch{}
		lock.Queue(`SELECT key FROM minesweeper_games WHERE key = $1 FOR UPDATE`, uuid(key)).Query(collectKeys(&locked))
		if err := conn.SendBatch(ctx, lock).Close(); err != nil {
			return err
		}
		settle.Queue(settleSQL, now, uuids(locked))
		return commit(settle)(ctx, conn)
	})
}
