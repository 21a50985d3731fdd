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

// Next returns the next messages. If the game stays as it is for maxWait, the batch has
// none. A large batch is charged to the call in ctx, so call admission.Release once it
// is sent.
func (c *Cursor) Next(ctx context.Context, maxWait time.Duration) (*Batch, error) {
	batch, err := c.await(ctx, maxWait)
	if err != nil {
		return nil, err
	}
	c.next = batchKey{version: batch.Version}
	return batch, nil
}

func (c *Cursor) await(ctx context.Context, maxWait time.Duration) (*Batch, error) {
	for maxWait > 0 {
		status, err := c.checkOrPark()
		switch {
		case err != nil:
			return nil, err
		case status.smallBatch != nil:
			return status.smallBatch, nil
		case status.behind:
			return c.render(ctx)
		}
		if status.freedBytes > smallBatchBytes {
			c.manager.cache.shrank(c.game)
		}

		wait := maxWait
		if passed(status.deadline) {
			c.manager.refreshSoon(c.game.key) // which appends the time-out
		} else if !status.deadline.IsZero() {
			wait = min(wait, time.Until(status.deadline))
		}
		select {
		case <-c.wake:
		case <-c.after(wait):
			maxWait -= wait
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return &Batch{Version: c.next.version}, nil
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

// A cursorStatus tells what a cursor must do next: send, render or wait.
type cursorStatus struct {
	smallBatch *Batch // the next batch, if the feed has it and it needs no turn
	behind     bool

	// These are set if the cursor must wait.
	deadline   time.Time // when the game's time runs out
	freedBytes int       // what the feed dropped, as no watcher is behind any more
}

// checkOrPark sets c.wake if the cursor is not behind. Checking and taking the channel
// are one step, so no move can fall between them.
func (c *Cursor) checkOrPark() (cursorStatus, error) {
	g, f := c.game, c.feed
	g.mu.Lock()
	defer g.mu.Unlock()
	batch := f.batches[c.next]
	switch {
	case batch != nil && batch.bytes <= smallBatchBytes:
		return cursorStatus{smallBatch: batch}, nil
	case f.ended != nil:
		return cursorStatus{}, f.ended
	case c.next.snapshot || c.next.version < g.head.version:
		return cursorStatus{behind: true}, nil
	}

	before := f.bytes
	c.wake = f.park(c.wake)
	if f.bytes != before {
		g.measure()
	}
	return cursorStatus{deadline: g.head.deadline, freedBytes: before - f.bytes}, nil
}
