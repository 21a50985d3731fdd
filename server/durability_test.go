package main

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/consistency"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestAGameGoesOnAfterARestart(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t)
	c := servertest.Connect(t, server.Addr)
	id := c.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}}).GameId
	request := &pb.PlayRequest{GameId: id, RequestId: "first", Moves: servertest.Moves("flag 0,0; reveal 8,8"), IncludeGame: true}
	before, err := c.Play(t.Context(), request)
	must(t, err)

	server.Stop(syscall.SIGINT)
	server.Restart()
	c = servertest.Connect(t, server.Addr)
	wantSame(t, "the game", c.Get(id), before.Game)
	wantEqual(t, "the next version", c.Move(id, "resign").Update.Progress.GetVersion(), 3)
	again, err := c.Play(t.Context(), request)
	must(t, err)
	wantSame(t, "the reply to a retry", again, before)
}

func TestWatchersJoinFromEveryVersionWhilePlayersRace(t *testing.T) {
	t.Parallel()
	race := consistency.Race{Client: servertest.Connect(t, servertest.Start(t).Addr), WatchEvery: 1}
	must(t, race.Through(t))
}

func TestGamesSurviveConstantEviction(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "--cache-size", "1", "--metrics-listen", "127.0.0.1:0")
	c := servertest.Connect(t, server.Addr)
	for _, watchEvery := range []int32{0, 10} {
		race := consistency.Race{Client: c, WatchEvery: watchEvery}
		must(t, race.Through(t))
	}
	if live := server.Metric("minesweeper_live_games"); live > 1 {
		t.Errorf("%v games are live, want only the one that was used last", live)
	}
}

func TestAKillLosesNothing(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t)
	race := consistency.Race{Client: servertest.Connect(t, server.Addr), WatchEvery: 10}
	must(t, race.Through(t, slices.Repeat([]func(){crash(server)}, 20)...))
}

func crash(server *servertest.Server) func() {
	return func() {
		server.Kill()
		server.Restart()
	}
}

func TestADamagedRecordCostsOnlyItsGame(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := servertest.Start(t, "--store", dir)
	c := servertest.Connect(t, server.Addr)
	damaged, whole := c.NewLayout("EEM"), c.NewLayout("EEM")
	must(t, errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: damaged.GameId, Player: "target", Moves: servertest.Moves("flag 0,0")})))
	server.Stop(syscall.SIGTERM)
	replaceInValues(t, dir, "target", "tarjet")
	server.Restart()

	const dataLoss = "DataLoss SERVER_FAULT"
	c = servertest.Connect(t, server.Addr)
	wantSame(t, "the other game", c.Get(whole.GameId), whole.Game)
	wantVerdict(t, errOf(c.GetGame(t.Context(), &pb.GetGameRequest{GameId: damaged.GameId})), dataLoss)
	wantVerdict(t, errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: damaged.GameId, Moves: servertest.Moves("resign")})), dataLoss)
	wantVerdict(t, watchError(t, c, &pb.WatchRequest{GameId: damaged.GameId}), dataLoss)
	wantText(t, server.Log(), "damaged", damaged.Game.WatchId)
	must(t, errOf(c.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: damaged.OwnerId})))
}

func replaceInValues(t *testing.T, dir, old, replacement string) {
	db, err := pebble.Open(dir, nil)
	must(t, err)
	it, err := db.NewIter(nil)
	must(t, err)
	for it.First(); it.Valid(); it.Next() {
		must(t, db.Set(it.Key(), bytes.ReplaceAll(it.Value(), []byte(old), []byte(replacement)), pebble.Sync))
	}
	must(t, it.Close())
	must(t, db.Close())
}

func copyOf(t *testing.T, dir string) string {
	to := filepath.Join(t.TempDir(), "copy")
	must(t, os.CopyFS(to, os.DirFS(dir)))
	return to
}

func TestABackupRestores(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := servertest.Start(t, "--store", dir)
	c := servertest.Connect(t, server.Addr)
	id := c.NewLayout("EEMEE").GameId
	c.Move(id, "reveal 0,0")
	saved := c.Get(id)

	server.Kill() // the files are now as a snapshot of a running server would hold them
	snapshot := copyOf(t, dir)
	server.Restart()
	server.Stop(syscall.SIGTERM)
	for _, backup := range []string{snapshot, copyOf(t, dir)} {
		restored := servertest.Connect(t, servertest.Start(t, "--store", backup).Addr)
		wantSame(t, "the restored game", restored.Get(id), saved)
		wantEqual(t, "its end", restored.Move(id, "reveal 0,4").Update.Progress.State, pb.State_STATE_WON)
	}
}
