package games

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// NewGame is a request for a game.
type NewGame struct {
	// Header lacks its time. If it has no retention, it gets the server's.
	Header store.Header
	// Secret gives the game its IDs, if it is set, which makes a retry safe.
	Secret string
	// Deal, if it is set, returns the header's board. It runs in a turn, where it may use
	// DealBytes besides the board's own memory, and not at all for a retry.
	Deal      func() (store.Board, error)
	DealBytes int
}

// Created is the answer to a [NewGame].
type Created struct {
	Owner ID
	// Game is at version 0.
	Game View
	// Existed tells that an earlier request with the same secret made the game.
	Existed bool
}

// maxCreateTries allows for an expired game in the way, and for a delete that races.
const maxCreateTries = 4

// Create stores a new game, or finds the one that the same request made before.
func (m *Manager) Create(ctx context.Context, request NewGame) (Created, error) {
	header := &request.Header
	if limit := m.config.Retention; limit > 0 && header.Retention > limit {
		return Created{}, &engine.FieldError{
			Field:   "retention",
			Problem: fmt.Sprintf("%v is more than this server's --retention of %v", header.Retention, limit),
		}
	}
	owner := newOwnerID(request.Secret)
	g := m.cache.pin(owner.key())
	defer m.cache.unpin(g)

	if request.Secret != "" {
		header.Fingerprint = fingerprint(*header)
		header.Nonce = rand.Uint64()
		existing, err := m.findExisting(ctx, g, owner, header.Fingerprint)
		if !errors.Is(err, store.ErrNotFound) {
			return existing, err
		}
	}
	made, err := m.makeGame(ctx, g.key, &request)
	if err != nil {
		return Created{}, err
	}
	for range maxCreateTries {
		err := m.storeGame(ctx, g, &made)
		if err == nil {
			return Created{Owner: owner, Game: made.view}, nil
		}
		if !errors.Is(err, store.ErrConflict) {
			return Created{}, err
		}
		// The key is taken: by a racing request, or by a game that is not yet swept.
		existing, err := m.findExisting(ctx, g, owner, header.Fingerprint)
		if !errors.Is(err, store.ErrNotFound) {
			return existing, err
		}
		if err := m.config.Store.DeleteExpired(ctx, g.key, time.Now()); err != nil {
			return Created{}, err
		}
	}
	return Created{}, fmt.Errorf("%w: the key of game %s is taken, but holds no game", store.ErrUnavailable, WatchID(g.key))
}

// fingerprint hashes a header as the caller asked for it. Stored games depend on it.
func fingerprint(asked store.Header) uint64 {
	asked.Created = time.UnixMicro(0)
	if asked.SecretSeed {
		asked.Spec.Seed = ""
	}
	sum := sha256.Sum256(asked.Encode())
	return binary.BigEndian.Uint64(sum[:])
}

func (m *Manager) findExisting(ctx context.Context, g *game, owner ID, fingerprint uint64) (Created, error) {
	h, err := m.latestHistory(ctx, g)
	if err != nil {
		return Created{}, err
	}
	if h.header.Fingerprint != fingerprint {
		return Created{}, ErrSecretReused
	}
	view, err := g.viewAt(ctx, h, 0)
	return Created{Owner: owner, Game: view, Existed: true}, err
}

// An unstoredGame is a new game, ready to be stored and shown.
type unstoredGame struct {
	state state
	data  []byte
	view  View
}

func (m *Manager) makeGame(ctx context.Context, key store.Key, request *NewGame) (made unstoredGame, err error) {
	header := request.Header
	if header.Retention == 0 {
		header.Retention = m.config.Retention
	}
	err = admission.Do(ctx, arrivalCost(header.Spec, request.DealBytes), func() (err error) {
		if request.Deal != nil {
			header.Board, err = request.Deal()
			if err != nil {
				return err
			}
		}
		header.Created = now() // only now, since a clock may start with it
		made.data = header.Encode()
		made.state, err = newState(key, &header, made.data)
		if err != nil {
			return err
		}
		made.view = made.state.current.view()
		return nil
	})
	return made, err
}

// storeGame fails with [store.ErrConflict] if the store has a game with g's key.
func (m *Manager) storeGame(ctx context.Context, g *game, made *unstoredGame) error {
	return g.withLock(ctx, admission.Cost{}, func() error {
		if g.loading != nil {
			return errLoading
		}
		began := time.Now()
		err := m.batcher.Append(store.Entry{Key: g.key, Data: made.data, Expires: made.state.current.expires()})
		if err != nil {
			g.distrust()
			return err
		}
		return m.install(g, &draft{state: made.state}, began)
	})
}
