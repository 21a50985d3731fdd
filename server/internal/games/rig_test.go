package games

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/store/pebblestore"
)

const (
	testRetention = time.Hour
	testSecret    = "sixteen bytes, or more"
)

var quiet = slog.New(slog.DiscardHandler)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// A testStore is the embedded store in memory, with hooks for faults and delays.
type testStore struct {
	store.Store
	appending sync.Mutex
	reads     atomic.Int64
	// Each of these may be nil.
	beforeRead  func(key store.Key, from int)
	afterAppend func(results []error)
}

func newTestStore(t *testing.T) *testStore {
	embedded, err := pebblestore.Open(pebblestore.Options{FS: vfs.NewMem(), Log: quiet})
	must(t, err)
	t.Cleanup(func() { must(t, embedded.Close()) })
	return &testStore{Store: embedded}
}

func (s *testStore) Read(ctx context.Context, key store.Key, from int) ([]store.Entry, error) {
	s.reads.Add(1)
	if s.beforeRead != nil {
		s.beforeRead(key, from)
	}
	return s.Store.Read(ctx, key, from)
}

func (s *testStore) Append(entries []store.Entry) []error {
	results := s.Store.Append(entries)
	if s.afterAppend != nil {
		s.afterAppend(results)
	}
	return results
}

// A sharedStore lets several managers use one testStore. It loses every notification.
type sharedStore struct{ *testStore }

func (s sharedStore) Append(entries []store.Entry) (results []error) {
	s.appending.Lock()
	defer s.appending.Unlock()
	for _, e := range entries {
		before, _ := s.Store.Read(context.Background(), e.Key, max(0, e.Seq-1))
		if e.After != nil && len(before) > 0 && !bytes.HasSuffix(before[0].Data, e.After) {
			results = append(results, store.ErrConflict)
		} else {
			results = append(results, s.testStore.Append([]store.Entry{e})...)
		}
	}
	return results
}

func (s sharedStore) Ends(ctx context.Context, keys []store.Key) ([]store.End, error) {
	ends := make([]store.End, len(keys))
	for i, key := range keys {
		if log, err := store.ReadAll(ctx, s.Store, key); err == nil && len(log) > 0 {
			ends[i] = log[len(log)-1].End()
		}
	}
	return ends, nil
}

func (sharedStore) Listen(context.Context, func(store.Key)) {}

// textOf returns a message in a form that a failed test can show.
func textOf(message *pb.WatchResponse) string {
	if game := message.GetSnapshot(); game != nil {
		return snapshotText(game)
	}
	update, patch := message.GetUpdate(), message.GetUpdate().Patch
	return fmt.Sprint(update.Progress.GetVersion(), update.Progress.State, update.Time.AsTime().UnixMicro(),
		update.Move.GetAction(), update.Player, patch.GetRow(), patch.GetCol(), patch.GetBoard())
}

func snapshotText(game *pb.Game) string {
	return fmt.Sprint(game.Progress.GetVersion(), game.Progress.State, game.UpdateTime.AsTime().UnixMicro(), game.Board)
}

// A testScheduler runs all work at once. Costly work goes through the function that its
// context carries, if there is one.
type testScheduler struct{}

type aroundCostlyWork struct{}

func withScheduler(ctx context.Context, run func(work func() error) error) context.Context {
	return context.WithValue(ctx, aroundCostlyWork{}, run)
}

func (testScheduler) Do(ctx context.Context, cost Cost, work func() error) error {
	run, set := ctx.Value(aroundCostlyWork{}).(func(func() error) error)
	if set && cost.Temporary+cost.Kept > 2*smallBytes {
		return run(work)
	}
	return work()
}

func (s testScheduler) Solve(ctx context.Context, count int, step func(context.Context) error) (err error) {
	for i := 0; i < count && err == nil; i++ {
		err = s.Do(ctx, Cost{Temporary: 1 << 20}, func() error { return step(ctx) })
	}
	return err
}

func errOf[Result any](_ Result, err error) error { return err }

// A host is a manager whose methods end the test on an error.
type host struct {
	*Manager
	t *testing.T
}

func newHost(t *testing.T, s store.Store, cacheSize int) host {
	m := NewManager(Config{
		Store: s, Retention: testRetention, CacheSize: cacheSize,
		Scheduler: testScheduler{}, OnCommit: func(int, time.Duration) {}, Log: quiet,
	})
	t.Cleanup(m.Close)
	return host{Manager: m, t: t}
}

const roomyCache = 64 << 20

func newReplicas(t *testing.T) (first, second host) {
	shared := sharedStore{newTestStore(t)}
	return newHost(t, shared, roomyCache), newHost(t, shared, roomyCache)
}

// square asks for a game that is dealt at its first reveal, with a mine on a fifth of its cells.
func square(side int, rules engine.Rules) NewGame {
	return NewGame{Header: gamelog.Header{Spec: engine.Spec{Rows: side, Cols: side, Mines: side * side / 5, Seed: "test"}, Rules: rules}}
}

func (h host) create(request NewGame) ID {
	h.t.Helper()
	created, err := h.Create(h.t.Context(), request)
	must(h.t, err)
	owner, err := ParseID(created.OwnerId)
	must(h.t, err)
	return owner
}

func (h host) get(id ID) *pb.Game {
	h.t.Helper()
	view, err := h.Get(h.t.Context(), id)
	must(h.t, err)
	return view
}

func (h host) play(id ID, request *gamelog.Request) *pb.PlayResponse {
	h.t.Helper()
	reply, err := h.Play(h.t.Context(), id, request)
	must(h.t, err)
	return reply
}

func (h host) tryPlay(id ID, request *gamelog.Request) error {
	_, err := h.Play(h.t.Context(), id, request)
	return err
}

func (h host) watch(id ID, from int) *Cursor {
	h.t.Helper()
	cursor, err := h.Watch(h.t.Context(), id, new(int32(from)))
	must(h.t, err)
	h.t.Cleanup(cursor.Close)
	return cursor
}

// next returns a cursor's next messages, or none after a minute.
func (h host) next(cursor *Cursor) (messages []string) {
	h.t.Helper()
	batch, err := cursor.Next(h.t.Context(), time.Minute)
	must(h.t, err)
	for _, message := range batch.Messages {
		var response pb.WatchResponse
		must(h.t, proto.Unmarshal(message.binary, &response))
		messages = append(messages, textOf(&response))
	}
	return messages
}

func one(action engine.Action, row, col int) *gamelog.Request {
	return &gamelog.Request{Moves: []engine.Move{{Action: action, Cell: engine.Cell{Row: row, Col: col}}}}
}

// toggles returns moves that each make a version, on a cell without a mark.
func toggles(count int) *gamelog.Request {
	request := &gamelog.Request{}
	for i := range count {
		request.Moves = append(request.Moves, engine.Move{Action: [...]engine.Action{engine.Flag, engine.Unmark}[i%2]})
	}
	return request
}

// manyLives keeps a game of random moves going.
var manyLives = engine.Rules{Lives: 1_000_000}

// randomRequest mostly marks. The first 30 reveal nothing, so the deal comes late.
func randomRequest(random *rand.Rand, side, number int) *gamelog.Request {
	request := &gamelog.Request{ID: fmt.Sprint(number), Player: fmt.Sprint("player ", random.IntN(3)), IncludeGame: random.IntN(4) == 0}
	for range 1 + random.IntN(150) {
		action := engine.Flag + engine.Action(random.IntN(3))
		if number >= 30 && random.IntN(10) == 0 {
			action = engine.Reveal + engine.Action(random.IntN(2))
		}
		request.Moves = append(request.Moves, one(action, random.IntN(side), random.IntN(side)).Moves...)
	}
	return request
}
