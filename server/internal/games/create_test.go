package games

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

func withSecret(request NewGame) NewGame {
	request.Secret = testSecret
	return request
}

// Stored games are found by these, so they never change.
func TestASecretGivesTheSameIDsInEveryRelease(t *testing.T) {
	owner := OwnerID(testSecret)
	want(t, "the IDs", owner.Text()+" "+owner.As(Watcher).Text(), "ohgmgazwkmpcn2exgf7b2im6ab4 wqmoyeqwqqsokxdli3jmbvueffm")
	want(t, "the fingerprint", store.Fingerprint(square(9, manyLives).Header), 17431662721134786920)
}

func TestRacingRequestsMakeOneGame(t *testing.T) {
	first, second := newReplicas(t)
	for round := range 20 {
		var (
			callers sync.WaitGroup
			made    atomic.Int32
			views   [4]*pb.Game
		)
		for i, h := range []host{first, second, first, second} {
			callers.Go(func() {
				request := square(9, engine.Rules{})
				request.Secret = fmt.Sprint(testSecret, round)
				request.Header.Spec.Seed, request.Header.SecretSeed = fmt.Sprint("picked by server ", i), true
				created, err := h.Create(t.Context(), request)
				wantError(t, err, nil)
				views[i] = created.Game
				if !created.Existed {
					made.Add(1)
				}
			})
		}
		callers.Wait()
		want(t, "the games made", made.Load(), 1)
		want(t, "the answers", views, [4]*pb.Game{views[0], views[0], views[0], views[0]})
	}
}

func TestARetryIsNotDealtAgain(t *testing.T) {
	h := newHost(t, newTestStore(t), roomyCache)
	request, deals := withSecret(square(9, engine.Rules{})), 0
	request.Complete = func(*gamelog.Header) error {
		deals++
		return nil
	}
	h.create(request)
	h.create(request)
	want(t, "deals", deals, 1)
}

// The clock stands still here, so the two games differ in nothing but what is meant to
// tell them apart: their logs are equally long, and end in the same move at the same time.
func TestNoReplicaTakesAReusedIDsGameForTheOld(t *testing.T) {
	for name, check := range map[string]func(stale host, id ID){
		"a read": func(stale host, id ID) {
			want(stale.t, "the board", stale.get(id).Board[0], "E?EEF")
		},
		"an append": func(stale host, id ID) {
			patch := stale.play(id, &gamelog.Request{Moves: append(one(engine.Flag, 0, 3).Moves, one(engine.Unmark, 0, 1).Moves...)}).Update.Patch.Board
			want(stale.t, "the patch", patch, []string{"EEF"})
		},
		"a retry": func(stale host, id ID) {
			want(stale.t, "its base version", stale.play(id, &gamelog.Request{ID: "old", Moves: toggles(1).Moves}).Update.GetBaseVersion(), 2)
		},
		"nothing": func(host, ID) {},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				stale, other := newReplicas(t)
				request := withSecret(square(5, engine.Rules{}))
				id := stale.create(request)
				stale.play(id, &gamelog.Request{ID: "old", Moves: toggles(1).Moves})
				stale.play(id, one(engine.Flag, 0, 4))
				cursor := stale.watch(id, 2)
				stale.next(cursor)

				must(t, other.Delete(t.Context(), id))
				other.create(request)
				other.play(id, one(engine.Question, 0, 1))
				other.play(id, one(engine.Flag, 0, 4))
				check(stale, id)
				wantError(t, errOf(cursor.Next(t.Context(), time.Minute)), store.ErrNotFound)
				want(t, "the game", stale.get(id), other.get(id))
			})
		})
	}
}

func TestAnExpiredGameGivesUpItsSecretSweptOrNot(t *testing.T) {
	for _, wait := range []time.Duration{time.Second, 2 * maxSweepInterval} {
		synctest.Test(t, func(t *testing.T) {
			first, second := newReplicas(t)
			brief := withSecret(square(9, engine.Rules{}))
			brief.Header.Retention = time.Second
			id := first.create(brief)
			first.play(id, toggles(1))
			wantError(t, errOf(second.Create(t.Context(), withSecret(square(5, engine.Rules{})))), ErrSecretReused)

			time.Sleep(wait)
			created, err := second.Create(t.Context(), withSecret(square(5, engine.Rules{})))
			must(t, err)
			want(t, "existed", created.Existed, false)
			time.Sleep(2 * maxSweepInterval)
			want(t, "the new game on the first replica", first.get(id), created.Game)
		})
	}
}

// A takenStore has every key and no game, like a database whose log table was emptied.
type takenStore struct{ store.Store }

func (takenStore) Append(entries []store.Entry) []error {
	return slices.Repeat([]error{store.ErrConflict}, len(entries))
}

func TestCreateGivesUpOnAKeyThatStaysTaken(t *testing.T) {
	h := newHost(t, takenStore{newTestStore(t)}, roomyCache)
	wantError(t, errOf(h.Create(t.Context(), withSecret(square(9, engine.Rules{})))), store.ErrUnavailable)
}
