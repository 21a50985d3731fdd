package games

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A game is the one object of this process for a key. It may hold no stored game, and
// with an owner_secret it may hold one after another.
//
// Lock order: the game's lock, the cache's mu, the game's mu.
type game struct {
	key store.Key
	cacheLinks
	// bytes estimates the memory of state and feed. It is 0 unless the game is loaded.
	bytes atomic.Int64
	// refreshes counts the requests for a background refresh that are not yet met.
	refreshes atomic.Int32

	// locked is the game's lock, as a channel so that a caller can give up waiting. It is
	// held from a move's checks until its record is durable, and only with a pin.
	locked  chan struct{}
	loading *load // nil unless a load is under way
	// readAt is when the last read of the store began. It is zero if the state must not
	// be used before another.
	readAt           time.Time
	writtenElsewhere bool // another replica has moved in this game

	// mu guards what watchers read, so that they never wait for a disk. Writing state or
	// head takes both locks, unless the game has no pin. Reading them takes either.
	mu         sync.Mutex
	state      state // zero unless the game is loaded
	stateBytes int
	head       head
	feed       *feed // nil while nobody watches; only mu guards it
}

// A head is the latest that is known of a game. It outlasts an unload, so that a
// watched game can be followed without its board.
type head struct {
	nonce   uint64
	end     store.End
	version int
	// Each of these is zero if it will not come.
	expires, deadline time.Time
}

// errLoading means that work must be run again once the game's load has ended.
var errLoading = errors.New("the game is being loaded")

// withLock runs work under g's lock, in a turn of the given cost. If work returns
// errLoading, it waits for the load with neither the lock nor the turn, and starts again.
func (g *game) withLock(ctx context.Context, cost admission.Cost, work func() error) error {
	for {
		var awaited *load
		err := admission.Do(ctx, cost, func() error {
			if err := g.lock(ctx); err != nil {
				return err
			}
			defer g.unlock()
			err := work()
			awaited = g.loading
			return err
		})
		if !errors.Is(err, errLoading) {
			return err
		}
		if err := awaited.wait(ctx); err != nil {
			return err
		}
	}
}

func (g *game) lock(ctx context.Context) error {
	if g.tryLock() {
		return nil
	}
	select {
	case g.locked <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *game) tryLock() bool {
	select {
	case g.locked <- struct{}{}:
		return true
	default:
		return false
	}
}

func (g *game) unlock() { <-g.locked }

func (g *game) loaded() bool { return g.state.current != nil }

// distrust makes the next call read the store first, as after a write of unknown fate.
func (g *game) distrust() { g.readAt = time.Time{} }

// publish makes a durable state the current one, and wakes the watchers. updates holds
// the messages of its first new versions, or is nil.
func (g *game) publish(next *state, updates *Batch) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed != nil && next.version() != g.head.version {
		if updates != nil {
			g.feed.add(batchKey{version: g.head.version}, updates)
		}
		g.feed.wakeAll()
	}
	g.state, g.stateBytes = *next, next.bytes()
	g.head = head{
		nonce:    next.header.Nonce,
		end:      next.end(),
		version:  next.version(),
		expires:  next.current.expires(),
		deadline: next.current.deadline(),
	}
	g.measure()
}

// unload frees all that can be read from the store again. The game's watchers stay.
func (g *game) unload() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.state, g.stateBytes = state{}, 0
	if g.feed != nil {
		g.feed.clear()
	}
	g.measure()
}

// forget ends the watchers with cause, and leaves g as if its key had never been seen.
func (g *game) forget(cause error) {
	g.writtenElsewhere = false
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed != nil {
		g.feed.end(cause)
	}
	g.state, g.stateBytes, g.head, g.feed = state{}, 0, head{}, nil
	g.measure()
}

// measure brings g.bytes up to date. The caller holds mu.
func (g *game) measure() {
	bytes := g.stateBytes
	if g.feed != nil {
		bytes += g.feed.bytes
	}
	g.bytes.Store(int64(bytes))
}

// usePosition calls use with the game at a version of h. That is the current position
// if it is the right one and no move is under way, and otherwise a replay.
func (g *game) usePosition(h *history, version int, use func(*position)) error {
	if g.useCurrent(h, version, use) {
		return nil
	}
	r, err := h.replay(version)
	if err != nil {
		return err
	}
	use(r.position)
	return nil
}

func (g *game) useCurrent(h *history, version int, use func(*position)) (used bool) {
	if !g.tryLock() {
		return false
	}
	defer g.unlock()
	if g.state.header != h.header || g.state.version() != version {
		return false
	}
	use(g.state.current)
	return true
}

// viewAt renders the whole game at a version of h, in a turn if it is large.
func (g *game) viewAt(ctx context.Context, h *history, version int) (view View, err error) {
	spec := h.header.Spec
	err = admission.Do(ctx, renderCost(spec, spec.Rows, spec.Cols), func() error {
		return g.usePosition(h, version, func(p *position) { view = p.view() })
	})
	return view, err
}
