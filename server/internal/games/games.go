// Package games keeps live games: their locks, cache, history, retries, watchers and
// clocks. It knows nothing of gRPC.
//
// A game is its log in the store, and all else is the replay of that log. Nobody
// sees a move before its record is durable.
//
// Work in proportion to a large board or a long game goes through [admission.Do], and
// so may wait for a turn. A small move on a cached game never does.
package games

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Config is what a [Manager] needs.
type Config struct {
	Store store.Store
	// Retention is the longest that a new game lives after its last move; 0 is for good.
	Retention time.Duration
	// CacheSize bounds the bytes of games in memory, with their checkpoints and the
	// messages that their watchers share. Only games that a call is using, and one
	// that is watched, may exceed it.
	CacheSize int
	Encoder   Encoder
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

	// longLoads has an item for each load of several pages that is under way.
	longLoads chan struct{}
	// backgroundTurn is held by a load while it works without a caller's turn.
	backgroundTurn sync.Mutex

	background context.Context
	stop       context.CancelFunc
	running    sync.WaitGroup
}

// NewManager starts a manager.
func NewManager(config Config) *Manager {
	m := &Manager{
		config:    config,
		batcher:   store.NewBatcher(config.Store, config.OnCommit),
		cache:     newCache(config.CacheSize),
		longLoads: make(chan struct{}, maxLongLoads),
	}
	m.shared, _ = config.Store.(store.Shared)
	m.background, m.stop = context.WithCancel(context.Background())
	m.startUpkeep()
	return m
}

// Close stops the manager, but not its store. No call may be under way.
func (m *Manager) Close() {
	m.stop()
	m.running.Wait()
	m.batcher.Close()
}

// Cached returns how many games are in memory, and their bytes.
func (m *Manager) Cached() (games, bytes int) { return m.cache.usage() }

// Get returns a game as it stands.
func (m *Manager) Get(ctx context.Context, id ID) (View, error) {
	g := m.cache.pin(id.key())
	defer m.cache.unpin(g)
	h, err := m.latestHistory(ctx, g)
	if err != nil {
		return View{}, err
	}
	return g.viewAt(ctx, h, h.version())
}

// Delete removes a game, even a damaged one. It appends no time-out that is due, because
// a full disk refuses appends, and deleting is how to make room.
func (m *Manager) Delete(ctx context.Context, id ID) error {
	g := m.cache.pin(id.key())
	defer m.cache.unpin(g)
	arrived := time.Now()
	err := g.withLock(ctx, admission.Cost{}, func() error { return m.refresh(ctx, g, arrived) })
	if err != nil && !errors.Is(err, store.ErrCorrupt) {
		return err
	}
	if id.Role < Owner {
		return &NotAllowedError{Has: id.Role, Needs: Owner}
	}
	return g.withLock(ctx, admission.Cost{}, func() error {
		if g.loading != nil {
			return errLoading
		}
		if err := m.config.Store.Delete(ctx, g.key); err != nil {
			g.distrust()
			return err
		}
		g.forget(store.ErrNotFound)
		return nil
	})
}

// now returns the time as the store keeps it, so that a replay gives the same.
func now() time.Time { return time.UnixMicro(time.Now().UnixMicro()) }

// passed reports whether a time has come. The zero time never does.
func passed(t time.Time) bool { return !t.IsZero() && !time.Now().Before(t) }
