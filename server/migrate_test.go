package main

import (
	"path/filepath"
	"syscall"
	"testing"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestMigrateStoreThereAndBack(t *testing.T) {
	t.Parallel()
	first, database, last := t.TempDir(), pgtest.Any(t).Database(t), filepath.Join(t.TempDir(), "store")
	games := map[string]*pb.Game{}
	playOn := func(place, moves string) {
		server := servertest.Start(t, "--store", place)
		c := servertest.Connect(t, server.Addr)
		for len(games) < 20 {
			made := c.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}})
			games[made.OwnerId] = made.Game
		}
		for id, want := range games {
			wantSame(t, "a game", c.Get(id), want)
			c.Move(id, moves)
			games[id] = c.Get(id)
		}
		server.Stop(syscall.SIGTERM)
	}
	migrate := func(from, to string, wantStatus int, says ...string) {
		t.Helper()
		output, status := run(t, "migrate-store", from, to)
		wantEqual(t, "the status", status, wantStatus)
		wantText(t, output, says...)
	}
	playOn(first, "flag 0,0")
	playOn(first, "reveal 8,8")

	// The database fails on the first try.
	servertest.Start(t, "--store", database).Stop(syscall.SIGTERM)
	pgtest.Exec(t, database, `ALTER TABLE minesweeper_log ADD CONSTRAINT break CHECK (seq < 2)`)
	migrate(first, database, 1, "run the same command")
	pgtest.Exec(t, database, `ALTER TABLE minesweeper_log DROP CONSTRAINT break`)
	migrate(first, database, 0, "copying games", "done copied=20 ")
	migrate(first, database, 0, "done copied=0 already_there=20 ")

	playOn(database, "unmark 0,0")
	migrate(database, last, 0, "done copied=20 ")
	playOn(last, "resign")

	wantRefusal(t, 1, "there is no store", "migrate-store", last+"s", database)
	wantRefusal(t, 1, "the same store", "migrate-store", last, last)
}
