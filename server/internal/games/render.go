package games

import (
	"context"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// render returns the cursor's next batch, in a turn if the board is large. It takes the
// batch from the feed if another watcher has rendered it by then.
func (c *Cursor) render(ctx context.Context) (batch *Batch, err error) {
	m := c.manager
	g := m.cache.pin(c.game.key)
	defer m.cache.unpin(g)
	h, err := c.history(ctx)
	if err != nil {
		return nil, err
	}
	err = admission.Do(ctx, h.batchCost(c.next), func() (err error) {
		batch = c.shared()
		if batch != nil {
			return nil
		}
		if c.next.snapshot {
			batch, err = g.renderSnapshot(h, c.next.version, m.config.Encoder)
		} else {
			batch, err = h.renderUpdates(c.next.version, m.config.Encoder)
		}
		if err == nil {
			c.share(batch)
		}
		return err
	})
	return batch, err
}

// history returns the history of the cursor's game, which must be pinned. It loads the
// game if the cache has unloaded it.
func (c *Cursor) history(ctx context.Context) (*history, error) {
	g := c.game
	for {
		g.mu.Lock()
		h, loaded, ended := g.state.history, g.loaded(), c.feed.ended
		g.mu.Unlock()
		if ended != nil {
			return nil, ended
		}
		if loaded {
			return &h, nil
		}
		if _, err := c.manager.latestHistory(ctx, g); err != nil {
			return nil, err
		}
	}
}

func (c *Cursor) shared() *Batch {
	c.game.mu.Lock()
	defer c.game.mu.Unlock()
	return c.feed.batches[c.next]
}

// share offers a batch to the other watchers, unless the cache would not count it.
func (c *Cursor) share(batch *Batch) {
	g := c.game
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed == c.feed && g.loaded() && c.feed.watchers > 1 {
		c.feed.add(c.next, batch)
		g.measure()
	}
}

// batchLimit is the size of a full batch of updates. It grows with the board, to be worth
// the replay that each batch begins with.
func (h *history) batchLimit() int { return max(smallBatchBytes, BoardBytes(h.header.Spec)/8) }

func (h *history) batchCost(key batchKey) admission.Cost {
	spec := h.header.Spec
	if key.snapshot {
		text := TextBytes(spec.Rows, spec.Cols)
		return admission.Cost{Temporary: replayBytes(spec) + text, Kept: text}
	}
	first := h.steps[key.version].updateBytes()
	return admission.Cost{Temporary: replayBytes(spec) + first, Kept: max(first, h.batchLimit())}
}

func (g *game) renderSnapshot(h *history, version int, encoder Encoder) (*Batch, error) {
	batch := &Batch{}
	err := g.usePosition(h, version, func(p *position) { batch.add(encoder.EncodeSnapshot(p.view()), p) })
	return batch, err
}

// renderUpdates returns the update after a version, and those after it that fit in a batch.
func (h *history) renderUpdates(version int, encoder Encoder) (*Batch, error) {
	r, err := h.replay(version)
	if err != nil {
		return nil, err
	}
	batch, limit := &Batch{}, h.batchLimit()
	for {
		move, change := r.step()
		batch.add(encoder.EncodeEvent(r.event(move, r.player(), change)), r.position)
		if r.version == h.version() || batch.bytes+h.steps[r.version].updateBytes() > limit {
			return batch, nil
		}
	}
}
