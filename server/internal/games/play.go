package games

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Request is moves for one game, made in order with no other move between them.
type Request struct {
	Moves  []engine.Move
	Player string
	// ID makes a retry safe, if it is set.
	ID              string
	ExpectedVersion *int32
	// IncludeGame asks for Reply.Game in place of the patch.
	IncludeGame bool
}

// Reply is what a request did.
type Reply struct {
	Update Update
	// Outcomes has one item for each move; [Skipped] for those after the game's end.
	Outcomes []engine.Outcome
	Game     *View
}

// Skipped is the outcome of a move that came after the end of the game.
const Skipped engine.Outcome = 0

// Play makes moves, and returns once they are durable. On an error other than
// [store.ErrUnavailable] or that of ctx, none was made.
func (m *Manager) Play(ctx context.Context, id ID, request *Request) (Reply, error) {
	g := m.cache.pin(id.key())
	defer m.cache.unpin(g)
	c := playCall{
		manager:  m,
		game:     g,
		role:     id.Role,
		request:  request,
		identity: request.identity(),
		arrived:  time.Now(),
	}
	play := func() error { return c.playLatest(ctx) }

	err := g.withLock(ctx, admission.Cost{}, play)
	if errors.Is(err, errLargeDeal) {
		c.hasTurn = true
		err = g.withLock(ctx, admission.Cost{Temporary: buildBytes(c.history.header.Spec)}, play)
	}
	if err == nil && c.repeatedEntry > 0 {
		err = c.repeat(ctx)
	}
	if err == nil && !c.rendered {
		err = c.renderLarge(ctx)
	}
	if err != nil {
		return Reply{}, err
	}
	return c.reply, nil
}

// identity hashes a request. Stored games depend on how.
func (r *Request) identity() store.Request {
	if r.ID == "" {
		return store.Request{}
	}
	content := binary.AppendUvarint(make([]byte, 0, 128), uint64(len(r.Player)))
	content = append(content, r.Player...)
	for _, move := range r.Moves {
		content = append(content, byte(move.Action))
		content = binary.AppendVarint(content, int64(move.Row))
		content = binary.AppendVarint(content, int64(move.Col))
	}
	idSum, contentSum := sha256.Sum256([]byte(r.ID)), sha256.Sum256(content)
	return store.Request{ID: [16]byte(idSum[:]), Content: [16]byte(contentSum[:])}
}

// errLargeDeal means that a request must be played again, in a turn.
var errLargeDeal = errors.New("the request may deal a large board")

// A playCall is one call of Play.
type playCall struct {
	manager  *Manager
	game     *game
	role     Role
	request  *Request
	identity store.Request
	arrived  time.Time
	hasTurn  bool

	// The rest is set by playOnce, for the steps that run without the game's lock.
	history history
	// repeatedEntry is that of the earlier request which this one is a retry of, or 0.
	repeatedEntry int
	result        result
	reply         Reply
	rendered      bool // reply is set
}

// playLatest plays on the game as the store has it. It first tries the cached game
// without a read: if another replica has moved, the append fails, and an answer that
// appended nothing is not believed.
func (c *playCall) playLatest(ctx context.Context) error {
	m, g := c.manager, c.game
	trustCache := g.loaded() && !g.readAt.IsZero() && !g.writtenElsewhere && !passed(g.head.expires)
	if trustCache {
		endBefore := g.head.end
		err := c.playOnce()
		appended := g.head.end != endBefore
		appendFailed := g.readAt.IsZero() // commit has called distrust
		confirmed := appended || appendFailed || !m.mayBeStale(g, c.arrived)
		if confirmed && !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	return m.untilNoConflict(ctx, g, c.arrived, c.playOnce)
}

// playOnce makes the checks in the order that the rules give, and then the moves.
func (c *playCall) playOnce() error {
	g, request := c.game, c.request
	c.history, c.repeatedEntry, c.rendered = g.state.history, 0, false
	if c.role < Player {
		return &NotAllowedError{Has: c.role, Needs: Player}
	}
	p := g.state.current
	for i, move := range request.Moves {
		if cause, bad := errors.AsType[*engine.FieldError](p.game.Check(move)); bad {
			return &MoveError{Index: i, Cause: cause}
		}
	}
	if past, known := g.state.requests[c.identity.ID]; known {
		if past.content != c.identity.Content {
			return ErrRequestIDReused
		}
		c.repeatedEntry = int(past.entry)
		return nil
	}

	at := now()
	if at.Before(p.moved) {
		at = p.moved // the clock was set back, or another replica's runs ahead
	}
	if err := c.manager.timeOutIfDue(g, at); err != nil {
		return err
	}
	if p.over() {
		return p.gameOverError()
	}
	if want := request.ExpectedVersion; want != nil && int(*want) != p.version {
		return fmt.Errorf("%w: expected_version is %d, and the game is at %d", ErrVersionMismatch, *want, p.version)
	}
	if !c.hasTurn && !p.game.Dealt() && isLarge(p.header.Spec) && slices.ContainsFunc(request.Moves, isReveal) {
		return errLargeDeal
	}
	return c.moveAndStore(at)
}

func isReveal(move engine.Move) bool { return move.Action == engine.Reveal }

func (c *playCall) moveAndStore(at time.Time) (err error) {
	m, g := c.manager, c.game
	record := store.Record{Time: at, Player: c.request.Player, Request: c.identity}
	d := m.newDraft(g)
	c.result, err = d.current.playAll(c.request.Moves, func(move engine.Move) (engine.Change, error) {
		change, err := d.play(move, record.Player, at)
		if change.Outcome == engine.Applied {
			record.Moves.Add(move)
		}
		return change, err
	})
	if err != nil {
		g.rollBack()
		return err
	}
	if record.Moves.Len() > 0 {
		if err := m.commit(g, &d, &record); err != nil {
			return err
		}
	} else {
		g.publish(&d.state, nil) // it may have gained a checkpoint
	}
	c.history = d.history
	c.renderIfSmall(d.current)
	return nil
}

// repeat rebuilds the first result of a request, by playing it again where it was
// played then.
func (c *playCall) repeat(ctx context.Context) error {
	h := c.history // a pointer would put every playCall on the heap
	base, at := int(h.entries[c.repeatedEntry-1].version), h.entries[c.repeatedEntry].time()
	return admission.Do(ctx, admission.Cost{Temporary: replayBytes(h.header.Spec)}, func() error {
		r, err := h.replay(base)
		if err != nil {
			return err
		}
		c.result, err = r.playAll(c.request.Moves, func(move engine.Move) (engine.Change, error) { return r.play(move, at) })
		if err != nil {
			return err
		}
		c.renderIfSmall(r.position)
		return nil
	})
}

// shownArea returns the cells that the reply holds.
func (c *playCall) shownArea() engine.Rect {
	if c.request.IncludeGame {
		return engine.Rect{Rows: c.history.header.Spec.Rows, Cols: c.history.header.Spec.Cols}
	}
	return c.result.changed
}

func (c *playCall) renderIfSmall(p *position) {
	if p.renderBytes(c.shownArea()) <= admission.SmallBytes/2 {
		c.render(p)
	}
}

// renderLarge waits for a turn after the moves are stored, so it delays no other move.
func (c *playCall) renderLarge(ctx context.Context) error {
	h, area := c.history, c.shownArea()
	return admission.Do(ctx, renderCost(h.header.Spec, area.Rows, area.Cols), func() error {
		return c.game.usePosition(&h, c.result.version, c.render)
	})
}

func (c *playCall) render(p *position) {
	c.reply, c.rendered = Reply{Outcomes: c.result.outcomes}, true
	if c.request.IncludeGame {
		c.reply.Update = p.update(c.result.baseVersion, engine.Rect{})
		c.reply.Game = new(p.view())
	} else {
		c.reply.Update = p.update(c.result.baseVersion, c.result.changed)
	}
}
