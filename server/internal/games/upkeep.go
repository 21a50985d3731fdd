package games

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

const (
	// pollInterval is how often watched games are checked for expiry, and for moves
	// on other replicas whose notification was lost.
	pollInterval = 500 * time.Millisecond
	// Expired games are swept twice per retention, but within these bounds.
	minSweepInterval, maxSweepInterval = time.Second, time.Minute
	refreshTimeout                     = 5 * time.Second
)

// watchList is the set of games that have watchers. Its lock comes before a game's mu.
type watchList struct {
	mu    sync.Mutex
	games map[*game]struct{}
}

func (w *watchList) join(g *game) {
	w.mu.Lock()
	defer w.mu.Unlock()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.feed.watchers++
	w.games[g] = struct{}{}
}

func (w *watchList) leave(g *game, wake <-chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed.leave(wake); g.feed.watchers == 0 {
		delete(w.games, g)
	}
}

func (w *watchList) all() []*game {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.games))
}

// trimFeeds clears the feeds that do not fit in allFeedsBytes.
func (w *watchList) trimFeeds() {
	room := allFeedsBytes
	for _, g := range w.all() {
		g.mu.Lock()
		if g.feed.bytes() > room {
			g.feed.clear()
		}
		room -= g.feed.bytes()
		g.mu.Unlock()
	}
}

func (m *Manager) startUpkeep() {
	sweepInterval := maxSweepInterval
	if m.config.Retention > 0 {
		sweepInterval = min(max(m.config.Retention/2, minSweepInterval), maxSweepInterval)
	}
	m.every(sweepInterval, m.sweep)
	m.every(pollInterval, m.pollWatched)
	m.every(pollInterval, m.watched.trimFeeds)
	if m.shared != nil {
		m.running.Go(func() { m.shared.Listen(m.background, m.refreshSoon) })
	}
}

func (m *Manager) every(interval time.Duration, work func()) {
	m.running.Go(func() {
		for ticks := time.Tick(interval); ; work() {
			select {
			case <-ticks:
			case <-m.background.Done():
				return
			}
		}
	})
}

func (m *Manager) sweep() {
	swept, err := m.config.Store.Sweep(m.background, time.Now())
	if err != nil && m.background.Err() == nil {
		m.config.Log.Warn("cannot sweep expired games", "error", err)
	} else if swept > 0 {
		m.config.Log.Debug("swept expired games", "games", swept)
	}
}

// pollWatched refreshes the watched games that have expired or are behind the store.
func (m *Manager) pollWatched() {
	var (
		keys    []store.Key
		lengths []int
	)
	for _, g := range m.watched.all() {
		g.mu.Lock()
		length, expires := g.history.length(), g.expires
		g.mu.Unlock()
		if expired(expires) {
			m.refreshSoon(g.key)
		} else if m.shared != nil {
			keys, lengths = append(keys, g.key), append(lengths, length)
		}
	}
	if len(keys) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(m.background, refreshTimeout)
	defer cancel()
	stored, err := m.shared.Ends(ctx, keys)
	if err != nil {
		return // the health check reports it, and the next poll tries again
	}
	for i, key := range keys {
		if stored[i].Length != lengths[i] {
			m.refreshSoon(key)
		}
	}
}

// refreshSoon brings a game that is in use up to date with the store, in the
// background. A game has one such goroutine at most.
func (m *Manager) refreshSoon(key store.Key) {
	g := m.cache.pinInUse(key)
	if g == nil {
		return
	}
	if g.refreshing.Add(1) > 1 {
		m.cache.unpin(g)
		return
	}
	m.running.Go(func() {
		defer m.cache.unpin(g)
		for asked := int32(1); asked > 0; asked = g.refreshing.Add(-asked) {
			ctx, cancel := context.WithTimeout(m.background, refreshTimeout)
			// A lasting error has retired the game, and after any other the poll asks again.
			_ = m.withLatest(ctx, g, func() error { return nil })
			cancel()
		}
	})
}
