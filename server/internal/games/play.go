package games

import (
	"context"
	"errors"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Play makes moves, and returns once they are durable. On an error other than
// [ErrUnavailable], or that of ctx or the scheduler, none was made.
func (m *Manager) Play(ctx context.Context, id ID, request *gamelog.Request) (*pb.PlayResponse, error) {
	g := m.cache.pin(id.key())
	defer m.cache.unpin(g)
	p, err := m.playLatest(ctx, g, id.Role, request)
	if err != nil || p.reply != nil {
		return p.reply, err
	}

	// A retry or a large reply waits only now that the lock is free, so it delays no other move.
	var reply *pb.PlayResponse
	cost := renderCost(p.log.Header().Spec)
	cost.Temporary += request.Bytes()
	err = m.config.Scheduler.Do(ctx, cost, func() error {
		reply = p.log.Repeat(request, p.span)
		return nil
	})
	return reply, err
}

// played is a request that is over. It has its reply if that was cheap, and otherwise all
// that it takes to make one.
type played struct {
	reply *pb.PlayResponse
	log   *gamelog.Log
	span  gamelog.Span
	// appended tells that the store was asked to take a record, whatever came of that.
	appended bool
}

// playLatest plays on the game as the store has it. With a shared store it first tries
// the cached game without a read, unless other replicas are known to move in it. An
// append proves that the cache was right; any other answer needs a read to confirm it.
//
// Only a single move is tried that way. The time that several take in a try that is then
// dropped could tell whether the first had hit a mine.
func (m *Manager) playLatest(ctx context.Context, g *game, role Role, request *gamelog.Request) (played, error) {
	arrived, hash := time.Now(), request.Hash()
	if err := g.writer.Acquire(ctx, 1); err != nil {
		return played{}, err
	}
	defer g.writer.Release(1)

	since := arrived
	if m.shared != nil && len(request.Moves) == 1 && !g.current().contended {
		since = time.Time{}
	}
	for {
		s, at, err := m.upToDate(ctx, g, since)
		if err != nil {
			return played{}, err
		}
		p, err := m.playOn(ctx, g, s, role, request, hash, at)
		confirmed := p.appended || !since.IsZero() || m.isFresh(s, arrived)
		if confirmed && !errors.Is(err, store.ErrConflict) {
			return p, err
		}
		since = arrived
	}
}

// playOn makes the checks in the order that the rules give, and then the moves.
func (m *Manager) playOn(
	ctx context.Context, g *game, s state, role Role, request *gamelog.Request, hash gamelog.RequestHash, at time.Time,
) (p played, err error) {
	if role < Player {
		return p, notAllowed(role, Player)
	}
	if err := s.position.CheckMoves(request.Moves); err != nil {
		return p, err
	}
	span, err := s.log.FindRetry(hash)
	if err != nil || span.To > 0 {
		return played{log: s.log, span: span}, err
	}
	if err := s.position.Check(request); err != nil {
		return p, err
	}

	span.From = s.log.Status().Version
	events := g.newEventBuffer(s)
	attempt := s.position.Begin(request, hash, at, events)
	g.withdrawPosition()
	if err := m.makeMoves(ctx, attempt); err != nil {
		return p, err
	}
	p.appended = attempt.Record() != nil
	if p.appended {
		s, err = m.commit(g, s, &attempt.Draft, events)
		if err != nil {
			return p, err
		}
	} else {
		g.publish(s, nil)
	}
	span.To = s.log.Status().Version
	return played{reply: attempt.Reply(smallBytes), log: s.log, span: span, appended: p.appended}, nil
}

// makeMoves needs the solver only from the first move that the fair rules might overturn.
// If that fails after a life was lost, the request ends there and is kept.
func (m *Manager) makeMoves(ctx context.Context, attempt *gamelog.Attempt) error {
	err := m.config.Scheduler.Do(ctx, Cost{Temporary: attempt.WorkBytes()}, func() error {
		attempt.Postpone(now())
		attempt.PlayWhile(solver.Stands)
		return nil
	})
	if err != nil || attempt.MovesLeft() == 0 {
		return err
	}
	err = m.config.Scheduler.Solve(ctx, attempt.MovesLeft(), func(ctx context.Context) error {
		attempt.Postpone(now())
		return attempt.PlayNext(func(game *engine.Game, move engine.Move) (engine.Change, bool, error) {
			return solver.Play(ctx, game, move)
		})
	})
	if err != nil && attempt.LostALife() {
		attempt.PlayWhile(solver.Stands)
		return nil
	}
	return err
}
