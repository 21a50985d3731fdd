package games

import (
	"context"

	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// render returns the next batch and moves past it, as costly work if the board is large. It
// takes the batch from the feed if another watcher has rendered it by then.
func (c *Cursor) render(ctx context.Context) (batch *Batch, err error) {
	m := c.manager
	g := m.cache.pin(c.game.key)
	defer m.cache.unpin(g)
	log, err := c.log(ctx)
	if err != nil {
		return nil, err
	}
	err = m.config.Scheduler.Do(ctx, batchCost(log, c.next), func() error {
		batch = c.fromFeed()
		if batch != nil {
			return nil
		}
		if c.next.snapshot {
			batch = encodeSnapshot(g.positionAt(log, c.next.version).Snapshot())
		} else {
			batch = encodeUpdates(log.Events(c.next.version, batchLimit(log)))
		}
		c.share(batch)
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.next = batchKey{version: batch.Version}
	return batch, nil
}

// log returns all that is known of the cursor's game, which must be pinned. It loads the
// game if the cache has unloaded it.
func (c *Cursor) log(ctx context.Context) (*gamelog.Log, error) {
	g := c.game
	for {
		g.mu.Lock()
		log, whole, ended := g.state.log, g.state.end == g.latest.end, c.feed.ended
		g.mu.Unlock()
		if ended != nil {
			return nil, ended
		}
		if whole {
			return log, nil
		}
		if _, err := c.manager.read(ctx, g); err != nil {
			return nil, err
		}
	}
}

func (c *Cursor) fromFeed() *Batch {
	c.game.mu.Lock()
	defer c.game.mu.Unlock()
	return c.feed.batches[c.next]
}

// share offers a batch to the other watchers, unless the cache could not evict it.
func (c *Cursor) share(batch *Batch) {
	g := c.game
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed == c.feed && g.state.log != nil && c.feed.watchers > 1 {
		c.feed.add(c.next, batch)
		g.resize()
	}
}

// batchLimit is the size of a full batch of updates. It grows with the board, to be worth
// the replay that each batch begins with.
func batchLimit(log *gamelog.Log) int {
	return max(smallBytes, gamelog.BoardBytes(log.Header().Spec)/4)
}

func batchCost(log *gamelog.Log, key batchKey) Cost {
	spec := log.Header().Spec
	if key.snapshot {
		text := gamelog.TextBytes(spec.Rows, spec.Cols)
		return Cost{Temporary: gamelog.ReplayBytes(spec) + text, Kept: text}
	}
	first := log.EventBytes(key.version)
	return Cost{Temporary: gamelog.ReplayBytes(spec) + first, Kept: max(first, batchLimit(log))}
}
