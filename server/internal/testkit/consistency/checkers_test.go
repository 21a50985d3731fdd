package consistency

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// sound returns a real history of four calls, one after another: a flag, a read, a
// question mark and a resignation. Its one watcher joined after the flag.
func sound(t *testing.T, c servertest.Client) *History {
	made := c.New(&pb.NewGameRequest{Layout: layout})
	g := &game{Race: &Race{Client: c, WatchEvery: 100}, id: made.GameId, history: History{Layout: layout, WatchID: made.Game.WatchId}}
	g.history.Creations = []*pb.NewGameResponse{made}
	move := func(text string) {
		g.call(t.Context(), &pb.PlayRequest{GameId: g.id, RequestId: text, Moves: servertest.Moves(text)}, true)
	}
	move("flag 0,0")
	g.call(t.Context(), nil, false)
	began := now()
	move("question 1,1")
	move("resign")
	w := g.watch(t.Context(), g.id, new(int32(1)))
	w.Began, w.From = began, nil
	g.history.Watches = []Watch{w}
	g.ReadRecord(t.Context(), &g.history)
	return &g.history
}

// timedOut returns a real history of a reveal, the time running out, and a read.
func timedOut(t *testing.T, c servertest.Client) *History {
	g, err := (&Race{Client: c}).start(t.Context(), 1)
	servertest.Must(t, err)
	g.finish(t.Context())
	g.call(t.Context(), nil, false)
	g.ReadRecord(t.Context(), &g.history)
	return &g.history
}

func TestEachCheckerCatchesItsFaults(t *testing.T) {
	c := servertest.Connect(t, servertest.ServeInMemory(t))
	servertest.Must(t, sound(t, c).Check())

	beat := &pb.WatchResponse{Event: &pb.WatchResponse_Heartbeat{Heartbeat: &pb.Heartbeat{Version: new(int32(2))}}}
	faults := map[string]func(*History, *Watch){
		"linearizable: a stale read":         func(h *History, _ *Watch) { h.Calls[1].Began, h.Calls[1].Ended = now(), now() },
		"linearizable: a read of the future": func(h *History, _ *Watch) { h.Calls[1].Began, h.Calls[1].Ended = 0, 1 },
		"linearizable: a wrong patch":        func(h *History, _ *Watch) { h.Calls[0].Reply.Update.Patch.Board[0] = "?" },
		"linearizable: a version ignored":    func(h *History, _ *Watch) { h.Calls[2].Request.ExpectedVersion = new(int32(0)) },
		"kept once: a lost move":             func(h *History, _ *Watch) { h.Record.Messages = h.Record.Messages[:3] },
		"kept once: another player's move":   func(h *History, _ *Watch) { h.Calls[0].Request.Player = "other" },
		"kept once: a move out of nowhere":   func(h *History, _ *Watch) { h.Calls = h.Calls[1:] },
		"retries the same: a second effect":  func(h *History, _ *Watch) { h.Calls[0].Again = h.Calls[2].Reply },
		"made once: twice":                   func(h *History, _ *Watch) { h.Creations = append(h.Creations, h.Creations[0]) },
		"made once: other IDs":               func(h *History, _ *Watch) { h.Creations = append(h.Creations, &pb.NewGameResponse{Existed: true}) },
		"made once: another game":            func(h *History, _ *Watch) { h.Creations[0].Game.CreateTime.Seconds-- },
		"snapshot first: none":               func(_ *History, w *Watch) { w.Messages = w.Messages[1:] },
		"snapshot first: two":                func(_ *History, w *Watch) { w.Messages = slices.Insert(w.Messages, 1, w.Messages[0]) },
		"starts where asked: too late":       func(_ *History, w *Watch) { w.From = new(int32(0)) },
		"starts fresh: a stale snapshot":     func(h *History, w *Watch) { w.Messages = h.Record.Messages },
		"in order: a gap":                    func(_ *History, w *Watch) { w.Messages = slices.Delete(w.Messages, 1, 2) },
		"in order: a repeat":                 func(_ *History, w *Watch) { w.Messages = slices.Insert(w.Messages, 1, w.Messages[1]) },
		"honest heartbeats: one ahead":       func(_ *History, w *Watch) { w.Messages = slices.Insert(w.Messages, 1, beat) },
		"nothing vanishes: an undone move":   func(_ *History, w *Watch) { w.Messages[1].GetUpdate().Move.Row = new(int32(2)) },
		"nothing vanishes: a wrong board":    func(_ *History, w *Watch) { w.Messages[0].GetSnapshot().Board[0] = "EEEEEE" },
		"nothing vanishes: a short record":   func(h *History, _ *Watch) { h.Record.Messages = h.Record.Messages[:2] },
		"ends with the game: OK too soon":    func(_ *History, w *Watch) { w.Messages = w.Messages[:2] },
		"ends with the game: no resuming":    func(_ *History, w *Watch) { w.Err = status.Error(codes.Internal, "") },
	}
	clockFaults := map[string]func(*History, *Watch){
		"on time: a late move":              func(h *History, _ *Watch) { h.Record.Messages[1].GetUpdate().Time.Seconds++ },
		"on time: a late time-out":          func(h *History, _ *Watch) { h.Record.Messages[2].GetUpdate().Time.Seconds++ },
		"linearizable: a time-out too soon": func(h *History, _ *Watch) { h.Calls[1].Began, h.Calls[1].Ended = h.Calls[0].Began, h.Calls[0].Began+1 },
	}
	servertest.Must(t, timedOut(t, c).Check())

	caught := map[string]bool{}
	feed := func(history func(*testing.T, servertest.Client) *History, faults map[string]func(*History, *Watch)) {
		for name, breakIt := range faults {
			promise, _, _ := strings.Cut(name, ":")
			h := history(t, c)
			breakIt(h, &h.Watches[0])
			if err := h.Check(); err == nil || !strings.Contains(err.Error(), promise+":") {
				t.Errorf("%s: got %v", name, err)
			}
			caught[promise] = true
		}
	}
	feed(sound, faults)
	feed(timedOut, clockFaults)
	if want := len(gamePromises) + len(watchPromises); len(caught) != want {
		t.Errorf("%d of %d checkers were fed a fault", len(caught), want)
	}
}
