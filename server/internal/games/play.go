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
	played, err := m.playLatest(ctx, g, id.Role, request)
	if err == nil && played.isRetry {
		played, err = m.repeat(ctx, played, request)
	}
	if err != nil || played.reply != nil {
		return played.reply, err
	}

	// A large reply waits only now that the lock is free, so it delays no other move.
	var reply *pb.PlayResponse
	log, result := played.log, played.result
	err = m.config.Scheduler.Do(ctx, renderCost(log.Header().Spec, result.Area.Rows, result.Area.Cols), func() error {
		reply = g.positionAt(log, result.Version).Reply(result)
		return nil
	})
	return reply, err
}

// played is how far a request has come on its way to a reply.
type played struct {
	log *gamelog.Log
	// appended tells that the store was asked to take a record, whatever came of that.
	appended bool

	// isRetry tells that the request was played before, at retryOf, and has no result yet.
	isRetry bool
	retryOf int

	result gamelog.Result
	reply  *pb.PlayResponse // nil until it is rendered
}

// finish takes an attempt's result, and renders it at once if it is small.
func (p *played) finish(attempt *gamelog.Attempt) {
	p.result = attempt.Result()
	if position := attempt.Position(); position.RenderBytes(p.result.Area) <= smallBytes {
		p.reply = position.Reply(p.result)
	}
}

// playLatest plays on the game as the store has it. With a shared store it first tries
// the cached game without a read, unless other replicas are known to move in it. An
// append proves that the cache was right; any other answer needs a read to confirm it.
//
// Only a single move is tried that way. The time that several take in a try that is then
// dropped could tell whether the first had hit a mine.
func (m *Manager) playLatest(ctx context.Context, g *game, role Role, request *gamelog.Request) (played, error) {
	arrived, hash := time.Now(), request.Hash()
	if err := g.writer.acquire(ctx); err != nil {
		return played{}, err
	}
	defer g.writer.release()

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
	p.log = s.log
	if role < Player {
		return p, &NotAllowedError{Has: role, Needs: Player}
	}
	if err := s.position.CheckMoves(request.Moves); err != nil {
		return p, err
	}
	p.retryOf, p.isRetry, err = s.log.FindRetry(hash)
	if err != nil || p.isRetry {
		return p, err
	}
	events := g.newEventBuffer(s)
	attempt, err := s.position.Begin(request, hash, at, events)
	if err != nil {
		return p, err
	}

	g.withdrawPosition()
	if err := m.makeMoves(ctx, attempt); err != nil {
		return p, err
	}
	if attempt.Record() == nil {
		g.publish(s, nil)
	} else {
		p.appended = true
		s, err = m.commit(g, s, &attempt.Draft, events)
		if err != nil {
			return p, err
		}
	}
	p.log = s.log
	p.finish(attempt)
	return p, nil
}

// makeMoves needs the solver only from the first move that the fair rules might overturn.
// If that fails after a life was lost, the request ends there and is kept.
func (m *Manager) makeMoves(ctx context.Context, attempt *gamelog.Attempt) error {
	err := m.config.Scheduler.Do(ctx, Cost{Temporary: attempt.WorkBytes()}, func() error {
		attempt.Postpone(now())
		return attempt.PlayWhile(solver.Stands)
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
		return attempt.CutShort(solver.Stands)
	}
	return err
}

// repeat finds the first result of a request again, without the game's lock.
func (m *Manager) repeat(ctx context.Context, p played, request *gamelog.Request) (played, error) {
	cost := Cost{Temporary: gamelog.ReplayBytes(p.log.Header().Spec) + request.Bytes()}
	err := m.config.Scheduler.Do(ctx, cost, func() error {
		attempt, err := p.log.Repeat(*request, p.retryOf)
		if err == nil {
			p.finish(attempt)
		}
		return err
	})
	return p, err
}
