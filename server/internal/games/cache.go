package games

import (
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A cache maps each key to at most one game. While the total is over the limit, it
// unloads the games that no call has pinned, least recently used first. A watcher pins
// nothing: its game may be unloaded, and only stays in the map.
type cache struct {
	mu           sync.Mutex
	games        map[store.Key]*game
	watched      map[*game]int // the count of each game's watchers, if it has any
	idle         game          // the sentinel of a ring of the loaded, unpinned games, oldest first
	bytes, limit int
}

// A cacheEntry is the part of a game that the cache's lock guards.
type cacheEntry struct {
	pins       int
	bytes      int
	prev, next *game // set while the game is idle
}

func newCache(limit int) *cache {
	c := &cache{games: map[store.Key]*game{}, watched: map[*game]int{}, limit: limit}
	c.idle.entry.prev, c.idle.entry.next = &c.idle, &c.idle
	return c
}

// pin returns the game of a key, which is not loaded if it was not cached.
func (c *cache) pin(key store.Key) *game {
	c.mu.Lock()
	defer c.mu.Unlock()
	g := c.games[key]
	if g == nil {
		g = &game{key: key, cache: c, writer: semaphore.NewWeighted(1), checkStore: make(chan struct{}, 1)}
		c.games[key] = g
	}
	g.entry.pins++
	g.entry.unlink()
	return g
}

// unpin ends a pin, and evicts other games to fit. It spares g itself, so that a game
// larger than the cache is not loaded again for each call.
func (c *cache) unpin(g *game) {
	if c.release(g) {
		c.evict(g)
	}
}

// release ends a pin, and reports whether the cache is over its limit.
func (c *cache) release(g *game) (over bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := &g.entry
	e.pins--
	if e.pins == 0 && e.bytes > 0 {
		e.prev, e.next = c.idle.entry.prev, &c.idle
		e.prev.entry.next, c.idle.entry.prev = g, g
	}
	c.dropIfUnused(g)
	return c.bytes > c.limit
}

// evict unloads idle games other than spared until the rest fit, and reports whether they do.
func (c *cache) evict(spared *game) (fits bool) {
	for {
		victim, fits := c.pinVictim(spared)
		if victim == nil {
			return fits
		}
		victim.unload()
		c.release(victim)
	}
}

func (c *cache) pinVictim(spared *game) (victim *game, fits bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	oldest := c.idle.entry.next
	if c.bytes <= c.limit || oldest == &c.idle || oldest == spared {
		return nil, c.bytes <= c.limit
	}
	oldest.entry.pins++
	oldest.entry.unlink()
	return oldest, false
}

// resize records a game's size. The next unpin evicts if need be.
func (c *cache) resize(g *game, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bytes += bytes - g.entry.bytes
	g.entry.bytes = bytes
}

// addWatchers changes the count of a game's watchers. It needs a pin to add the first.
func (c *cache) addWatchers(g *game, count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watched[g] += count
	if c.watched[g] == 0 {
		delete(c.watched, g)
		c.dropIfUnused(g)
	}
}

// watchedGames returns the games that have watchers.
func (c *cache) watchedGames() []*game {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.watched))
}

// find returns the game of a key without a pin, or nil.
func (c *cache) find(key store.Key) *game {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.games[key]
}

func (c *cache) dropIfUnused(g *game) {
	if g.entry.pins == 0 && g.entry.bytes == 0 && c.watched[g] == 0 {
		g.entry.unlink()
		delete(c.games, g.key)
	}
}

func (e *cacheEntry) unlink() {
	if e.next != nil {
		e.prev.entry.next, e.next.entry.prev = e.next, e.prev
		e.prev, e.next = nil, nil
	}
}
