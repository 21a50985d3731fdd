package games

import (
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A game is the one object of this process for a key. It may hold no stored game, and
// with an owner_secret it may hold one after another.
//
// Whoever holds writer may read or append to the store, and publishes each state once it
// is durable. Everybody else takes the published state under mu, and works on that copy.
// So a writer that fails or panics leaves the game as it was, at most without a position.
//
// Lock order: writer, mu, the cache's mu.
type game struct {
	key    store.Key
	cache  *cache
	writer *semaphore.Weighted // a mutex that a call can give up waiting for
	// checkStore asks one of the game's watchers to refresh it.
	checkStore chan struct{}
	entry      cacheEntry

	mu         sync.Mutex
	state      state
	latest     latest
	feed       *feed // nil while nobody watches
	logBytes   int
	cacheBytes int // what the cache counts for the log and the feed
}

// A state is what is in memory of a stored game. It is zero while the game is not loaded,
// and may be only the start of the game while it is being loaded.
type state struct {
	log *gamelog.Log
	// position is at the log's last version, or nil while a writer changes it.
	position *gamelog.Position
	end      store.End
	// readAt is when the last read began that reached the end of the stored log. It is
	// zero if the state is stale: it must not be used before another such read.
	readAt time.Time
	// contended tells that another replica has moved in this game.
	contended bool
}

// latest is the furthest that a game is known to have come. It outlasts an unload, so
// that a watched game can be followed without its board.
type latest struct {
	gamelog.Status
	end   store.End
	nonce uint64
}

func (g *game) current() state {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.state
}

func (g *game) latestKnown() latest {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.latest
}

// publish makes a durable state the current one, and wakes the watchers if it is new to
// them. updates may be nil, or hold the messages of its first new versions.
func (g *game) publish(s state, updates *Batch) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.state, g.logBytes = s, s.log.Bytes()
	if s.end.Length > g.latest.end.Length {
		if g.feed != nil {
			g.feed.add(batchKey{version: g.latest.Version}, updates)
			g.feed.wakeAll()
		}
		g.latest = latest{Status: s.log.Status(), end: s.end, nonce: s.log.Header().Nonce}
	}
	g.resize()
}

// withdrawPosition keeps readers from the position, which the writer is about to change.
func (g *game) withdrawPosition() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.state.position = nil
}

// positionAt returns a position of the caller's own at a version of log. It copies the
// published one if that is right, and otherwise replays.
func (g *game) positionAt(log *gamelog.Log, version int) *gamelog.Position {
	g.mu.Lock()
	if p := g.state.position; p != nil && p.Is(log, version) {
		defer g.mu.Unlock()
		return p.Clone()
	}
	g.mu.Unlock()
	return log.At(version)
}

// markStale makes the next call read the store first, as after a write of unknown fate.
func (g *game) markStale() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.state.readAt = time.Time{}
}

// askForRefresh never blocks. If nobody watches the game, its next call finds out.
func (g *game) askForRefresh() {
	select {
	case g.checkStore <- struct{}{}:
	default:
	}
}

// unload frees all that can be read from the store again. It is safe at any time, and
// the game's watchers stay.
func (g *game) unload() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.state, g.logBytes = state{}, 0
	if g.feed != nil {
		g.feed.clear()
	}
	g.resize()
}

// forget ends the watchers with cause, and leaves g as if its key had never been seen.
func (g *game) forget(cause error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed != nil {
		g.feed.end(cause)
	}
	g.state, g.logBytes, g.latest, g.feed = state{}, 0, latest{}, nil
	g.resize()
}

// resize tells the cache of the game's size, in whole KiB so that most moves need not.
// The caller holds mu.
func (g *game) resize() {
	bytes := g.logBytes
	if g.feed != nil {
		bytes += g.feed.bytes
	}
	bytes = (bytes + 1023) &^ 1023
	if bytes != g.cacheBytes {
		g.cacheBytes = bytes
		g.cache.resize(g, bytes)
	}
}
