package games

import (
	"maps"
	"slices"
	"sync"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A cache maps each key to at most one game. While the total is over the limit, it
// unloads the games that no call has pinned, least recently used first. A watcher pins
// nothing: its game may be unloaded, and only stays in the map.
type cache struct {
	mu           sync.Mutex
	games        map[store.Key]*game
	watched      map[*game]int // the count of each game's watchers, if it has any
	idle         game          // the head of a ring of the loaded, unpinned games, oldest first
	bytes, limit int
}

// cacheLinks is the part of a game that the cache's lock guards.
type cacheLinks struct {
	pins       int
	charged    int
	prev, next *game // set while the game is idle
}

func newCache(limit int) *cache {
	c := &cache{games: map[store.Key]*game{}, watched: map[*game]int{}, limit: limit}
	c.idle.prev, c.idle.next = &c.idle, &c.idle
	return c
}

// pin returns the game of a key, which is not loaded if it was not cached.
func (c *cache) pin(key store.Key) *game {
	c.mu.Lock()
	defer c.mu.Unlock()
	g := c.games[key]
	if g == nil {
		g = &game{key: key, locked: make(chan struct{}, 1)}
		c.games[key] = g
	}
	g.pins++
	g.unlink()
	return g
}

// pinIfInUse pins the game of a key if it has a call or a watcher, or returns nil.
func (c *cache) pinIfInUse(key store.Key) *game {
	c.mu.Lock()
	defer c.mu.Unlock()
	g := c.games[key]
	if g == nil || (g.pins == 0 && c.watched[g] == 0) {
		return nil
	}
	g.pins++
	g.unlink()
	return g
}

// unpin charges g's present size, and makes room for it.
func (c *cache) unpin(g *game) {
	c.mu.Lock()
	defer c.mu.Unlock()
	g.pins--
	c.charge(g)
	if g.pins == 0 && g.charged > 0 {
		g.prev, g.next = c.idle.prev, &c.idle
		g.prev.next, c.idle.prev = g, g
	}
	c.dropIfUnused(g)
	c.evict()
}

// evict unloads idle games until the rest fit. It spares the last one if that is watched,
// so that replaying a game larger than the cache does not load it for each batch.
func (c *cache) evict() {
	for c.bytes > c.limit && c.idle.next != &c.idle {
		oldest := c.idle.next
		if oldest == c.idle.prev && c.watched[oldest] > 0 {
			return
		}
		oldest.unlink()
		oldest.unload()
		c.charge(oldest)
		c.dropIfUnused(oldest)
	}
}

// addWatcher keeps a pinned game in the map until removeWatcher.
func (c *cache) addWatcher(g *game) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watched[g]++
}

func (c *cache) removeWatcher(g *game) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watched[g]--
	if c.watched[g] == 0 {
		delete(c.watched, g)
		c.charge(g)
		c.dropIfUnused(g)
		c.evict()
	}
}

// watchedGames returns the games that have watchers.
func (c *cache) watchedGames() []*game {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.watched))
}

// shrank gives back the bytes that a watched game has freed while it was not pinned.
func (c *cache) shrank(g *game) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.charge(g)
}

func (c *cache) charge(g *game) {
	bytes := int(g.bytes.Load())
	c.bytes += bytes - g.charged
	g.charged = bytes
}

func (c *cache) dropIfUnused(g *game) {
	if g.pins == 0 && g.charged == 0 && c.watched[g] == 0 {
		g.unlink()
		delete(c.games, g.key)
	}
}

func (l *cacheLinks) unlink() {
	if l.next != nil {
		l.prev.next, l.next.prev = l.next, l.prev
		l.prev, l.next = nil, nil
	}
}

func (c *cache) usage() (games, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.games), c.bytes
}
