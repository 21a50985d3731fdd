package games

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Each side is that of a board that is small, and of one that is large.
var sides = []int{40, 150}

func TestARetryGetsItsFirstReplyFromAnyPointOfALongGame(t *testing.T) {
	for _, side := range sides {
		s, random := newTestStore(t), rand.New(rand.NewPCG(1, 1))
		live := newHost(t, s, roomyCache)
		id := live.create(square(side, manyLives))
		requests, replies := make([]*gamelog.Request, 80), make([]*pb.PlayResponse, 80)
		for i := range requests {
			requests[i] = randomRequest(random, side, i)
			replies[i] = live.play(id, requests[i])
		}
		end := live.play(id, one(engine.Resign, 0, 0)).Update.Progress.GetVersion()
		if end < 3000 {
			t.Fatalf("a game of %d versions has too few checkpoints for this test", end)
		}

		for _, h := range []host{live, newHost(t, s, roomyCache)} {
			for i, request := range requests {
				if replies[i].Update.Progress.GetVersion() > replies[i].Update.GetBaseVersion() {
					want(t, fmt.Sprint("the retry of request ", i), h.play(id, request), replies[i])
				}
			}
			wantError(t, h.tryPlay(id, &gamelog.Request{ID: "40", Moves: toggles(1).Moves}), gamelog.ErrRequestIDReused)
			want(t, "the version", h.get(id).Progress.GetVersion(), end)
		}
	}
}

func TestAWriteOfUnknownFateIsSettledByTheStore(t *testing.T) {
	s := newTestStore(t)
	h := newHost(t, s, roomyCache)
	id := h.create(square(9, engine.Rules{}))
	request := one(engine.Flag, 0, 0)
	request.ID = "once"

	s.afterAppend = func(results []error) { results[0] = store.ErrUnavailable }
	wantError(t, h.tryPlay(id, request), store.ErrUnavailable)
	s.afterAppend = nil
	want(t, "the retry's outcome", h.play(id, request).Outcomes[0], pb.Outcome_OUTCOME_APPLIED)
	want(t, "the version", h.get(id).Progress.GetVersion(), 1)
}

func TestAReplicaThatWasOutrunPlaysOnTheLatestVersion(t *testing.T) {
	for _, side := range sides {
		stale, other := newReplicas(t)
		for name, check := range map[string]func(ID){
			"a move that applies": func(id ID) {
				want(t, "the base version", stale.play(id, one(engine.Flag, 0, 1)).Update.GetBaseVersion(), 3)
			},
			"a move that seems to change nothing": func(id ID) {
				want(t, "the outcome", stale.play(id, one(engine.Unmark, 0, 0)).Outcomes[0], pb.Outcome_OUTCOME_APPLIED)
			},
			"a deal of its own": func(id ID) {
				want(t, "the outcome", stale.play(id, one(engine.Reveal, 20, 21)).Outcomes[0], pb.Outcome_OUTCOME_ALREADY_OPEN)
			},
			"expected_version": func(id ID) {
				must(t, stale.tryPlay(id, &gamelog.Request{Moves: toggles(2).Moves, ExpectedVersion: new(int32(3))}))
			},
		} {
			id := stale.create(square(side, engine.Rules{}))
			other.play(id, one(engine.Flag, 0, 0))
			other.play(id, one(engine.Reveal, 20, 20))
			other.play(id, one(engine.Question, 0, 0))
			check(id)
			want(t, "after "+name, stale.get(id), other.get(id))
		}
	}
}

func TestReplicasThatRaceLoseNoMove(t *testing.T) {
	const each = 30
	first, second := newReplicas(t)
	id := first.create(square(each, engine.Rules{}))
	var players sync.WaitGroup
	for row, h := range []host{first, second, first, second} {
		players.Go(func() {
			for col := range each {
				wantError(t, h.tryPlay(id, one(engine.Flag, row, col)), nil)
			}
		})
	}
	players.Wait()
	want(t, "the version", first.get(id).Progress.GetVersion(), 4*each)
	want(t, "the game", second.get(id), first.get(id))
}
