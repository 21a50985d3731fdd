// Package games keeps live games: it is the concurrent shell around package gamelog,
// with the locks, the cache, loads, commits and watchers. It knows nothing of gRPC.
//
// A game is its log in the store, and all else is the replay of that log. Nobody sees a
// move before its record is durable.
//
// Work in proportion to a large board or a long request goes through the [Scheduler].
// Such work never waits for a game's write lock or for the store.
package games

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Config is what a [Manager] needs.
type Config struct {
	Store store.Store
	// Retention is the longest that a new game lives after its last move; 0 is for good.
	Retention time.Duration
	// CacheSize bounds the bytes of games in memory, with their histories and the
	// messages that their watchers share. Only games that a call is using, and the one
	// that was used last, may exceed it.
	CacheSize int
	Scheduler Scheduler
	// OnCommit is told of each batch of writes.
	OnCommit func(entries int, took time.Duration)
	Log      *slog.Logger
}

// Manager hosts games. It is safe for concurrent use.
type Manager struct {
	config  Config
	shared  store.Shared // nil if no other process writes to the store
	batcher *store.Batcher
	cache   *cache
	// overflow is held by the one load that may go on while the cache is over its size.
	overflow *semaphore.Weighted

	stop    context.CancelFunc
	running sync.WaitGroup
}

// NewManager starts a manager.
func NewManager(config Config) *Manager {
	ctx, stop := context.WithCancel(context.Background())
	m := &Manager{
		config:   config,
		batcher:  store.NewBatcher(config.Store, config.OnCommit),
		cache:    newCache(config.CacheSize),
		overflow: semaphore.NewWeighted(1),
		stop:     stop,
	}
	m.shared, _ = config.Store.(store.Shared)
	m.startUpkeep(ctx)
	return m
}

// Close stops the manager, but not its store. No call may be under way.
func (m *Manager) Close() {
	m.stop()
	m.running.Wait()
	m.batcher.Close()
}

// Usage is how many games are in memory, and their size.
type Usage struct{ Games, Bytes int }

// Cached returns the cache's usage.
func (m *Manager) Cached() Usage {
	m.cache.mu.Lock()
	defer m.cache.mu.Unlock()
	return Usage{Games: len(m.cache.games), Bytes: m.cache.bytes}
}

// Get returns a game as it stands.
func (m *Manager) Get(ctx context.Context, id ID) (*pb.Game, error) {
	g := m.cache.pin(id.key())
	defer m.cache.unpin(g)
	log, err := m.read(ctx, g)
	if err != nil {
		return nil, err
	}
	return m.snapshot(ctx, g, log, log.Status().Version)
}

// snapshot renders the whole game at a version of log.
func (m *Manager) snapshot(ctx context.Context, g *game, log *gamelog.Log, version int) (snapshot *pb.Game, err error) {
	err = m.config.Scheduler.Do(ctx, renderCost(log.Header().Spec), func() error {
		snapshot = g.positionAt(log, version).Snapshot()
		return nil
	})
	return snapshot, err
}

// WithFinished calls use with the log of a game that has ended, or fails with
// [ErrGameNotOver]. It holds no lock meanwhile, but the cache cannot evict the log, so
// work that lasts must count that as its own memory.
func (m *Manager) WithFinished(ctx context.Context, id ID, use func(*gamelog.Log) error) error {
	g := m.cache.pin(id.key())
	defer m.cache.unpin(g)
	log, err := m.read(ctx, g)
	if err != nil {
		return err
	}
	if status := log.Status(); !status.Over {
		return fmt.Errorf("%w: it is at version %d; finish it or resign first", ErrGameNotOver, status.Version)
	}
	return use(log)
}

// Delete removes a game, even a damaged one. It appends no time-out that is due, because
// a full disk refuses appends, and deleting is how to free space.
func (m *Manager) Delete(ctx context.Context, id ID) error {
	g := m.cache.pin(id.key())
	defer m.cache.unpin(g)
	arrived := time.Now()
	if err := g.writer.Acquire(ctx, 1); err != nil {
		return err
	}
	defer g.writer.Release(1)

	_, err := m.refresh(ctx, g, arrived)
	if err != nil && !errors.Is(err, store.ErrCorrupt) {
		return err
	}
	if id.Role < Owner {
		return notAllowed(id.Role, Owner)
	}
	if err := m.config.Store.Delete(ctx, g.key); err != nil {
		g.markStale()
		return err
	}
	g.forget(ErrNotFound)
	return nil
}

// now returns the time as the store keeps it, so that a replay gives the same.
func now() time.Time { return time.UnixMicro(time.Now().UnixMicro()) }

// reached reports whether t has come by the time at. The zero time never does.
func reached(t, at time.Time) bool { return !t.IsZero() && !at.Before(t) }
