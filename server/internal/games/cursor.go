package games

import (
	"context"
	"fmt"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// Cursor is how far one watcher has come in a game's log. It has no queue, so a slow
// reader delays no move, and between calls it holds nothing large. It is for one goroutine.
type Cursor struct {
	manager *Manager
	game    *game
	feed    *feed
	next    batchKey
	wake    <-chan struct{} // the one that the feed last gave it
	timer   *time.Timer
	// sawDeadline tells that it has asked for the time-out. If that fails, the poll asks again.
	sawDeadline bool
}

// Watch returns a cursor whose first batch is the snapshot at version from, or at the
// latest if that is nil. The caller closes the cursor.
func (m *Manager) Watch(ctx context.Context, id ID, from *int32) (*Cursor, error) {
	g := m.cache.pin(id.key())
	defer m.cache.unpin(g)
	if _, err := m.read(ctx, g); err != nil {
		return nil, err
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	if g.latest.end.Length == 0 {
		return nil, ErrNotFound // it was removed just now
	}
	first := batchKey{version: g.latest.Version, snapshot: true}
	if from != nil {
		first.version = int(*from)
	}
	if first.version > g.latest.Version {
		return nil, fmt.Errorf("%w: from_version is %d, and the latest is %d", gamelog.ErrFutureVersion, first.version, g.latest.Version)
	}
	if g.feed == nil {
		g.feed = &feed{batches: map[batchKey]*Batch{}}
	}
	g.feed.watchers++
	m.cache.addWatchers(g, +1)
	return &Cursor{manager: m, game: g, feed: g.feed, next: first, timer: time.NewTimer(time.Hour)}, nil
}

// Close ends the watch.
func (c *Cursor) Close() {
	g := c.game
	g.mu.Lock()
	defer g.mu.Unlock()
	c.feed.leave(c.wake)
	if g.feed == c.feed && c.feed.watchers == 0 {
		g.feed = nil
	}
	g.resize()
	c.manager.cache.addWatchers(g, -1)
}

// Next returns the next messages. If the game stays as it is for maxWait, the batch has
// none. The call in ctx keeps memory for a large batch, and can release it once that is sent.
func (c *Cursor) Next(ctx context.Context, maxWait time.Duration) (*Batch, error) {
	var waitUntil time.Time
	for {
		batch, latest, err := c.checkOrPark()
		switch {
		case err != nil:
			return nil, err
		case batch != nil:
			c.next = batchKey{version: batch.Version}
			return batch, nil
		case c.isBehind(latest.Version):
			return c.render(ctx)
		}

		at := time.Now()
		if waitUntil.IsZero() {
			waitUntil = at.Add(maxWait)
		}
		if reached(waitUntil, at) {
			return &Batch{Version: c.next.version}, nil
		}
		wait := waitUntil.Sub(at)
		if latest.Deadline.After(at) {
			wait = min(wait, latest.Deadline.Sub(at))
		} else if !latest.Deadline.IsZero() && !c.sawDeadline {
			c.sawDeadline = true
			c.game.askForRefresh()
		}
		c.timer.Reset(wait)
		select {
		case <-c.wake:
		case <-c.timer.C:
		case <-c.game.checkStore:
			// A lasting error ends the feed, and after any other the poll asks again.
			_ = c.refresh(ctx)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// refresh brings the game up to date for all its watchers.
func (c *Cursor) refresh(ctx context.Context) error {
	g := c.manager.cache.pin(c.game.key)
	defer c.manager.cache.unpin(g)
	_, err := c.manager.read(ctx, g)
	return err
}

// checkOrPark returns the next batch, if the feed has it and it needs no scheduling. Otherwise
// it sets c.wake, unless the cursor is behind. Checking and taking the channel are one step,
// so no move can fall between them.
func (c *Cursor) checkOrPark() (small *Batch, latest gamelog.Status, err error) {
	g, f := c.game, c.feed
	g.mu.Lock()
	defer g.mu.Unlock()
	if batch := f.batches[c.next]; batch != nil && batch.bytes <= smallBytes {
		return batch, g.latest.Status, nil
	}
	if f.ended == nil && !c.isBehind(g.latest.Version) {
		c.wake = f.park(c.wake)
		g.resize()
	}
	return nil, g.latest.Status, f.ended
}

func (c *Cursor) isBehind(version int) bool { return c.next.snapshot || c.next.version < version }
