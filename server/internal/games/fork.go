package games

import (
	"context"
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// Fork names a position to start a game from.
type Fork struct {
	Source ID
	// Version is nil for the last at which the game had not ended.
	Version *int32
	// OwnRules tells that the request sets rules, in place of the source's.
	OwnRules bool
}

// Header returns the header of a request for the fork. What was asked for stands in for its
// seed, so that a retry is known whatever has become of the source. Stored games depend on how.
func (f Fork) Header() gamelog.Header {
	version := int32(-1)
	if f.Version != nil {
		version = *f.Version
	}
	asked := fmt.Sprintf("%s %d %t", f.Source.As(Watcher).Text(), version, f.OwnRules)
	return gamelog.Header{Spec: engine.Spec{Seed: asked}, Forked: true}
}

// CompleteFork adds a fork's position to the header of its request. Playing a fork shows
// the mines, so only the owner may make one while the game does not show them.
func (m *Manager) CompleteFork(ctx context.Context, fork Fork, header *gamelog.Header) error {
	g := m.cache.pin(fork.Source.key())
	defer m.cache.unpin(g)
	log, err := m.read(ctx, g)
	if err != nil {
		return err
	}
	if fork.Source.Role < Owner && !log.Status().ShowsMines {
		return fmt.Errorf("%w, unless the game has ended and shows its mines", notAllowed(fork.Source.Role, Owner))
	}
	version, err := log.ForkVersion(fork.Version)
	if err != nil {
		return err
	}
	return m.config.Scheduler.Do(ctx, loadCost(log.Header().Spec), func() error {
		return log.Fork(g.positionAt(log, version), header, fork.OwnRules)
	})
}
