package games

import (
	"context"
	"errors"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// read returns g's log, with every move that was acknowledged anywhere before the call,
// and its time-out if that is due. It waits for a writer only if it needs the store.
func (m *Manager) read(ctx context.Context, g *game) (*gamelog.Log, error) {
	arrived := time.Now()
	if s := g.current(); m.isFresh(s, arrived) && !needsUpkeep(s.log.Status(), arrived) {
		return s.log, nil
	}
	if err := g.writer.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer g.writer.Release(1)
	s, _, err := m.upToDate(ctx, g, arrived)
	return s.log, err
}

// isFresh reports whether s is no older than the store was at since.
func (m *Manager) isFresh(s state, since time.Time) bool {
	return !s.readAt.IsZero() && (m.shared == nil || s.readAt.After(since))
}

func needsUpkeep(status gamelog.Status, at time.Time) bool {
	return reached(status.Deadline, at) || reached(status.Expires, at)
}

// upToDate is refresh, after which it appends the time-out if that is due. It returns
// the present time, which is before any deadline of the state.
func (m *Manager) upToDate(ctx context.Context, g *game, since time.Time) (state, time.Time, error) {
	for {
		s, err := m.refresh(ctx, g, since)
		at := now()
		if err != nil || !reached(s.log.Status().Deadline, at) {
			return s, at, err
		}
		g.withdrawPosition()
		events := g.newEventBuffer(s)
		draft, err := s.position.TimeOut(events)
		if err != nil {
			return state{}, at, err
		}
		s, err = m.commit(g, s, &draft, events)
		if !errors.Is(err, store.ErrConflict) {
			return s, at, err
		}
	}
}

// refresh returns a state of g that has a position, has not expired, and is no older than
// the store was at since. Callers that queue behind one read of the store share it. The
// caller holds g.writer.
func (m *Manager) refresh(ctx context.Context, g *game, since time.Time) (s state, err error) {
	s = g.current()
	if s.log != nil && s.position == nil {
		s, err = m.restorePosition(ctx, g, s)
		if err != nil {
			return state{}, err
		}
	}
	// Only the store can say that a game has expired, since another replica may have moved.
	if !m.isFresh(s, since) || reached(s.log.Status().Expires, time.Now()) {
		s, err = m.load(ctx, g, s)
		if err != nil {
			return state{}, g.storeFailed(err)
		}
	}
	if reached(s.log.Status().Expires, time.Now()) {
		return state{}, g.storeFailed(ErrNotFound)
	}
	return s, nil
}

// restorePosition replays the position that a failed writer has dropped.
func (m *Manager) restorePosition(ctx context.Context, g *game, s state) (state, error) {
	cost := Cost{Temporary: gamelog.BoardBytes(s.log.Header().Spec)}
	err := m.config.Scheduler.Do(ctx, cost, func() error {
		s.position = s.log.At(s.log.Status().Version)
		g.publish(s, nil)
		return nil
	})
	return s, err
}
