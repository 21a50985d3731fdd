package games

import (
	"context"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/periodic"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

const (
	// pollInterval is how often watched games are checked for expiry, for a time-out that
	// could not be stored, and for moves on other replicas whose notification was lost.
	pollInterval = 500 * time.Millisecond
	pollTimeout  = 5 * time.Second
	// Expired games are swept twice per retention, but within these bounds.
	minSweepInterval, maxSweepInterval = time.Second, 30 * time.Second
)

// startUpkeep starts all the manager's goroutines. None of them works on a game: they
// ask one of its watchers to, so that all such work is some call's.
func (m *Manager) startUpkeep(ctx context.Context) {
	sweepInterval := maxSweepInterval
	if m.config.Retention > 0 {
		sweepInterval = min(max(m.config.Retention/2, minSweepInterval), maxSweepInterval)
	}
	m.running.Go(func() { periodic.Run(ctx, sweepInterval, func() { m.sweep(ctx) }) })
	m.running.Go(func() { periodic.Run(ctx, pollInterval, func() { m.pollWatched(ctx) }) })
	if m.shared != nil {
		m.running.Go(func() { m.shared.Listen(ctx, m.changedElsewhere) })
	}
}

func (m *Manager) sweep(ctx context.Context) {
	swept, err := m.config.Store.Sweep(ctx, time.Now())
	if err != nil && ctx.Err() == nil {
		m.config.Log.Warn("cannot sweep expired games", "error", err)
	} else if swept > 0 {
		m.config.Log.Debug("swept expired games", "games", swept)
	}
}

func (m *Manager) changedElsewhere(key store.Key) {
	if g := m.cache.find(key); g != nil {
		g.askForRefresh()
	}
}

// pollWatched finds the watched games that have expired, have run out of time, or differ
// from the store.
func (m *Manager) pollWatched(ctx context.Context) {
	var (
		keys []store.Key
		ends []store.End
	)
	for _, g := range m.cache.watchedGames() {
		known := g.latestKnown()
		if needsUpkeep(known.Status, time.Now()) {
			g.askForRefresh()
		} else if m.shared != nil {
			keys = append(keys, g.key)
			ends = append(ends, known.end)
		}
	}
	if len(keys) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	stored, err := m.shared.Ends(ctx, keys)
	if err != nil {
		return // the health check reports it, and the next poll tries again
	}
	for i, key := range keys {
		if stored[i] != ends[i] {
			m.changedElsewhere(key)
		}
	}
}
