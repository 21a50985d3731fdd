// Package pgstore keeps games in PostgreSQL, where any number of replicas share them.
package pgstore

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

const migrateTimeout = time.Minute

// Store implements [store.Shared].
type Store struct {
	pool       *pgxpool.Pool
	log        *slog.Logger
	lastLogged atomic.Int64 // in Unix seconds
	timedOut   atomic.Bool  // a query has, and may still be waiting in the database
	// removals has a slot for half of the pool, because a long game's removal keeps its
	// connection for seconds.
	removals *semaphore.Weighted

	name    string // tells its own notifications from those of other replicas
	changed chan store.Key
	// heartbeat is how often the listening connection is checked, or 0 if there is to be none.
	heartbeat time.Duration

	reads      chan *read
	background sync.WaitGroup
}

// Open connects to a database, and creates or migrates its schema. No error holds
// the URL's password.
func Open(ctx context.Context, url string, log *slog.Logger) (*Store, error) {
	config, heartbeat, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	s := &Store{
		pool: pool, log: log, removals: semaphore.NewWeighted(int64(max(config.MaxConns/2, 1))),
		name: rand.Text(), changed: make(chan store.Key, 8192), heartbeat: heartbeat, reads: make(chan *read),
	}
	if err := s.withConn(ctx, migrateTimeout, s.migrate); err != nil {
		pool.Close()
		return nil, err
	}
	s.background.Go(s.sendNotifications)
	for range readers {
		s.background.Go(s.serveReads)
	}
	return s, nil
}

// Ping implements [store.Store].
func (s *Store) Ping(ctx context.Context) error {
	err := s.pool.Ping(ctx)
	if err == nil {
		err = s.checkStandby(ctx)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", store.ErrUnavailable, err)
	}
	return nil
}

// Close implements [store.Store].
func (s *Store) Close() error {
	close(s.reads)
	close(s.changed)
	s.background.Wait()
	s.pool.Close()
	return nil
}
