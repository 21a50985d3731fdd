package games

import (
	"context"
	"time"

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

func (m *Manager) startUpkeep() {
	sweepInterval := maxSweepInterval
	if m.config.Retention > 0 {
		sweepInterval = min(max(m.config.Retention/2, minSweepInterval), maxSweepInterval)
	}
	m.every(sweepInterval, m.sweep)
	m.every(pollInterval, m.pollWatched)
	if m.shared != nil {
		m.running.Go(func() { m.shared.Listen(m.background, m.refreshSoon) })
	}
}

func (m *Manager) every(interval time.Duration, work func()) {
	m.running.Go(func() {
		ticks := time.Tick(interval)
		for {
			select {
			case <-ticks:
				work()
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

// pollWatched refreshes the watched games that have expired, have run out of time, or
// differ from the store.
func (m *Manager) pollWatched() {
	var (
		keys []store.Key
		ends []store.End
	)
	for _, g := range m.cache.watchedGames() {
		g.mu.Lock()
		head := g.head
		g.mu.Unlock()
		if passed(head.expires) || passed(head.deadline) {
			m.refreshSoon(g.key)
		} else if m.shared != nil {
			keys = append(keys, g.key)
			ends = append(ends, head.end)
		}
	}
	if len(keys) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(m.background, pollTimeout)
	defer cancel()
	stored, err := m.shared.Ends(ctx, keys)
	if err != nil {
		return // the health check reports it, and the next poll tries again
	}
	for i, key := range keys {
		if stored[i] != ends[i] {
			m.refreshSoon(key)
		}
	}
}

// refreshSoon brings a game that is in use up to date with the store and the clock, in
// the background. A game has one such goroutine at most.
func (m *Manager) refreshSoon(key store.Key) {
	g := m.cache.pinIfInUse(key)
	if g == nil {
		return
	}
	if g.refreshes.Add(1) > 1 {
		m.cache.unpin(g)
		return
	}
	m.running.Go(func() {
		defer m.cache.unpin(g)
		unmet := int32(1)
		for unmet > 0 {
			// A lasting error has ended the watchers, and after any other the poll asks again.
			_, _ = m.latestHistory(m.background, g)
			unmet = g.refreshes.Add(-unmet)
		}
	})
}
