package games

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// NewGame is a request for a game.
type NewGame struct {
	// Header lacks its time. If it has no retention, it gets the server's.
	Header gamelog.Header
	// Secret gives the game its IDs, if it is set, which makes a retry safe.
	Secret string
	// Complete, if it is set, adds to the header what is costly to find, such as a dealt
	// board. It is not called for a retry.
	Complete func(*gamelog.Header) error
}

// maxCreateTries allows for an expired game in the way, and for a delete that races.
const maxCreateTries = 4

// Create stores a new game, or finds the one that the same request made before.
func (m *Manager) Create(ctx context.Context, request NewGame) (*pb.NewGameResponse, error) {
	header := &request.Header
	if limit := m.config.Retention; limit > 0 && header.Retention > limit {
		return nil, &engine.FieldError{
			Field:   "retention",
			Problem: fmt.Sprintf("%v is more than this server's --retention of %v", header.Retention, limit),
		}
	}
	owner := OwnerID(request.Secret)
	g := m.cache.pin(owner.key())
	defer m.cache.unpin(g)

	if request.Secret != "" {
		header.Fingerprint = store.Fingerprint(*header)
		header.Nonce = rand.Uint64()
		existing, err := m.findExisting(ctx, g, owner, header.Fingerprint)
		if !errors.Is(err, ErrNotFound) {
			return existing, err
		}
	}
	made, err := m.makeGame(ctx, g.key, request)
	if err != nil {
		return nil, err
	}
	for range maxCreateTries {
		err := m.storeGame(ctx, g, &made)
		if err == nil {
			return &pb.NewGameResponse{OwnerId: owner.Text(), GameId: owner.As(Player).Text(), Game: made.snapshot}, nil
		}
		if !errors.Is(err, store.ErrConflict) {
			return nil, err
		}
		// The key is taken: by a racing request, or by a game that is not yet swept.
		existing, err := m.findExisting(ctx, g, owner, header.Fingerprint)
		if !errors.Is(err, ErrNotFound) {
			return existing, err
		}
		if err := m.config.Store.DeleteExpired(ctx, g.key, time.Now()); err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%w: the key of game %s is taken, but holds no game", ErrUnavailable, WatchID(g.key))
}

func (m *Manager) findExisting(ctx context.Context, g *game, owner ID, fingerprint uint64) (*pb.NewGameResponse, error) {
	log, err := m.read(ctx, g)
	if err != nil {
		return nil, err
	}
	if log.Header().Fingerprint != fingerprint {
		return nil, ErrSecretReused
	}
	snapshot, err := m.snapshot(ctx, g, log, 0)
	return &pb.NewGameResponse{OwnerId: owner.Text(), GameId: owner.As(Player).Text(), Game: snapshot, Existed: true}, err
}

// An unstoredGame is a new game, ready to be stored and shown.
type unstoredGame struct {
	entry    store.Entry
	state    state
	snapshot *pb.Game
}

func (m *Manager) makeGame(ctx context.Context, key store.Key, request NewGame) (made unstoredGame, err error) {
	header := request.Header
	if header.Retention == 0 {
		header.Retention = m.config.Retention
	}
	if request.Complete != nil {
		if err := request.Complete(&header); err != nil {
			return made, err
		}
	}
	err = m.config.Scheduler.Do(ctx, loadCost(header.Spec), func() error {
		header.Created = now() // only now, since a clock may start with it
		log, position, err := gamelog.New(WatchID(key), header)
		if err != nil {
			return err
		}
		made.entry = store.Entry{Key: key, Data: store.EncodeHeader(header), Expires: log.Status().Expires}
		made.state = state{log: &log, position: position, end: made.entry.End()}
		made.snapshot = position.Snapshot()
		return nil
	})
	return made, err
}

// storeGame fails with [store.ErrConflict] if the store has a game with g's key.
func (m *Manager) storeGame(ctx context.Context, g *game, made *unstoredGame) error {
	if err := g.writer.Acquire(ctx, 1); err != nil {
		return err
	}
	defer g.writer.Release(1)
	made.state.readAt = time.Now()
	if err := m.batcher.Append(made.entry); err != nil {
		g.markStale()
		return err
	}
	g.forget(ErrNotFound) // any earlier game with this ID is gone
	g.publish(made.state, nil)
	return nil
}
