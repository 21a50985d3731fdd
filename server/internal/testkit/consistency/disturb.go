package consistency

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// kindsOfGame counts those that [Race.start] makes. As many games are played at once.
const kindsOfGame = 5

// Through keeps games going through each of the failures in turn, with moves before
// and after each. It then checks every game, and returns the first that broke a promise.
func (r *Race) Through(tb testing.TB, failures ...func()) error {
	tb.Helper()
	var (
		playing   sync.WaitGroup
		done      atomic.Bool
		unstarted atomic.Pointer[error]
		seeds     atomic.Uint64
		mu        sync.Mutex
		histories []*History
	)
	ctx, cancel := context.WithTimeout(tb.Context(), 5*servertest.Patience)
	defer playing.Wait()
	defer cancel()
	for range kindsOfGame {
		playing.Go(func() {
			for {
				history, err := r.Play(ctx, seeds.Add(1))
				if err != nil {
					unstarted.Store(&err)
					return
				}
				mu.Lock()
				histories = append(histories, history)
				mu.Unlock()
				if done.Load() {
					return
				}
			}
		})
	}
	for _, fail := range append(failures, func() { done.Store(true) }) {
		before := r.Acknowledged.Load()
		servertest.Eventually(tb, "moves are acknowledged", func() bool { return r.Acknowledged.Load() > before+60 })
		fail()
	}
	playing.Wait()
	if err := unstarted.Load(); err != nil {
		return fmt.Errorf("starting a game: %w", *err)
	}

	tb.Logf("checking %d games with %d acknowledged requests", len(histories), r.Acknowledged.Load())
	for _, history := range histories {
		r.ReadRecord(ctx, history)
		if err := history.Check(); err != nil {
			return err
		}
	}
	return nil
}
