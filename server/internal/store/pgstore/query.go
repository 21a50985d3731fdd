package pgstore

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

const (
	appendTimeout = 5 * time.Second
	queryTimeout  = 15 * time.Second
)

// begin starts a batch that is one transaction, whatever the database's defaults:
// each statement sees what is committed, the commit is durable, warnings arrive, a
// replica that freezes loses its locks, and a plan made while the tables were small still
// walks their indexes in order. The settings end with the transaction, as a pooler needs.
func begin() *pgx.Batch {
	batch := &pgx.Batch{}
	batch.Queue(`BEGIN ISOLATION LEVEL READ COMMITTED`)
	batch.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
		set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true),
		set_config('client_min_messages', 'warning', true), set_config('idle_in_transaction_session_timeout', '3s', true),
		set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)`)
	return batch
}

// commit returns the work of sending a batch from begin and its commit in one round trip.
func commit(batch *pgx.Batch) func(context.Context, *pgx.Conn) error {
	batch.Queue(`COMMIT`)
	return func(ctx context.Context, conn *pgx.Conn) error { return conn.SendBatch(ctx, batch).Close() }
}

// query runs a batch from begin that only reads.
func (s *Store) query(ctx context.Context, batch *pgx.Batch) error {
	return s.unavailable(ctx, s.withConn(ctx, queryTimeout, commit(batch)))
}

// write runs work that changes games, unless commits are stuck.
func (s *Store) write(ctx context.Context, timeout time.Duration, work func(context.Context, *pgx.Conn) error) error {
	err := s.checkStandby(ctx)
	if err == nil {
		err = s.withConn(ctx, timeout, work)
	}
	return s.unavailable(ctx, err)
}

// remove is write for work that deletes games.
func (s *Store) remove(ctx context.Context, work func(context.Context, *pgx.Conn) error) error {
	if err := s.removals.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.removals.Release(1)
	return s.write(ctx, queryTimeout, work)
}

// withConn lets ctx end the wait for a connection, but not the work on it, which
// would cost the connection.
func (s *Store) withConn(ctx context.Context, timeout time.Duration, work func(context.Context, *pgx.Conn) error) error {
	deadline := time.Now().Add(timeout)
	waiting, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	conn, err := s.pool.Acquire(waiting)
	if err != nil {
		return err
	}
	defer conn.Release()
	working, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()

	err = work(working, conn.Conn())
	if working.Err() != nil {
		s.timedOut.Store(true)
	}
	if notes := conn.Conn().PgConn().CustomData(); notes[waitCancelled] != nil {
		clear(notes)
		return errors.New("the wait for a synchronous standby was cancelled")
	}
	if conn.Conn().IsClosed() {
		s.pool.Reset() // the others are likely to be dead too
	}
	return err
}

// unavailable logs a failure, once a second at most, and keeps the database's
// names and addresses from callers.
func (s *Store) unavailable(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return err
	}
	second := time.Now().Unix()
	if s.lastLogged.Swap(second) != second {
		s.log.Warn("a call to PostgreSQL failed", "error", err)
	}
	return store.ErrUnavailable
}

func uuid(key store.Key) pgtype.UUID { return pgtype.UUID{Bytes: key, Valid: true} }

func uuids(keys []store.Key) []pgtype.UUID {
	all := make([]pgtype.UUID, len(keys))
	for i, key := range keys {
		all[i] = uuid(key)
	}
	return all
}

// collectKeys returns a reader of rows that hold one key each.
func collectKeys(keys *[]store.Key) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		var key pgtype.UUID
		_, err := pgx.ForEachRow(rows, []any{&key}, func() error {
			*keys = append(*keys, key.Bytes)
			return nil
		})
		return err
	}
}
