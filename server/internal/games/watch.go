package games

import (
	"context"
	"fmt"
	"time"
)

// Cursor is one watcher's place in a game's log. It has no queue, so no move ever
// waits for it, and between calls it holds nothing large. It is for one goroutine.
type Cursor struct {
	manager *Manager
	game    *game
	feed    *feed
	next    batchKey
	wake    <-chan struct{} // the one that the feed last gave it
	timer   *time.Timer
}

// Watch returns a cursor whose first batch is the snapshot at version from, or at the
// latest if that is nil. The caller closes the cursor.
func (m *Manager) Watch(ctx context.Context, id ID, from *int32) (*Cursor, error) {
	g := m.cache.pin(id.key())
	defer m.cache.unpin(g)
	c := &Cursor{manager: m, game: g}
	err := m.withLatest(ctx, g, func() error {
		c.next = batchKey{version: g.head.version, snapshot: true}
		if from != nil {
			c.next.version = int(*from)
		}
		if c.next.version > g.head.version {
			return fmt.Errorf("%w: from_version is %d, and the latest is %d", ErrFutureVersion, c.next.version, g.head.version)
		}
		c.join()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Cursor) join() {
	g := c.game
	c.manager.cache.addWatcher(g)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed == nil {
		g.feed = &feed{}
	}
	c.feed = g.feed
	c.feed.watchers++
}

// Close ends the watch.
func (c *Cursor) Close() {
	g := c.game
	g.mu.Lock()
	c.feed.leave(c.wake)
	if g.feed == c.feed && c.feed.watchers == 0 {
		g.feed = nil
	}
	g.measure()
	g.mu.Unlock()
	c.manager.cache.removeWatcher(g)
}

// Next returns the next messages. If the game stays as it is for as long as patience, the
// batch has none. A large batch is charged to the call in ctx, so call
// admission.Release once it is sent.
func (c *Cursor) Next(ctx context.Context, patience time.Duration) (*Batch, error) {
	batch, err := c.await(ctx, patience)
	if err != nil {
		return nil, err
	}
	c.next = batchKey{version: batch.Version}
	return batch, nil
}

func (c *Cursor) await(ctx context.Context, patience time.Duration) (*Batch, error) {
	for {
		found, err := c.look()
		switch {
		case err != nil:
			return nil, err
		case found.small != nil:
			return found.small, nil
		case found.behind:
			return c.render(ctx)
		}

		wait := patience
		if passed(found.deadline) {
			c.manager.refreshSoon(c.game.key) // which appends the time-out
		} else if !found.deadline.IsZero() {
			wait = min(wait, time.Until(found.deadline))
		}
		select {
		case <-c.wake:
		case <-c.after(wait):
			patience -= wait
			if patience == 0 {
				return &Batch{Version: c.next.version}, nil
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// after is [time.After] with one timer for the cursor's whole life.
func (c *Cursor) after(wait time.Duration) <-chan time.Time {
	if c.timer == nil {
		c.timer = time.NewTimer(wait)
	} else {
		c.timer.Reset(wait)
	}
	return c.timer.C
}

// A sighting is what lies ahead of a cursor.
type sighting struct {
	small  *Batch // the next batch, if the feed has it and it needs no turn
	behind bool
	// deadline is when the game's time runs out, if the cursor is not behind.
	deadline time.Time
}

// look sets c.wake if the cursor is not behind. Looking and taking the channel are one
// step, so no move can fall between them.
func (c *Cursor) look() (sighting, error) {
	g, f := c.game, c.feed
	g.mu.Lock()
	batch := f.batches[c.next]
	switch {
	case batch != nil && batch.bytes <= smallBatchBytes:
		g.mu.Unlock()
		return sighting{small: batch}, nil
	case f.ended != nil || c.next.snapshot || c.next.version < g.head.version:
		defer g.mu.Unlock()
		return sighting{behind: true}, f.ended
	}

	kept, deadline := f.bytes, g.head.deadline
	c.wake = f.park(c.wake)
	freed := kept - f.bytes
	if freed > 0 {
		g.measure()
	}
	g.mu.Unlock()
	if freed > smallBatchBytes {
		c.manager.cache.shrank(g)
	}
	return sighting{deadline: deadline}, nil
}
