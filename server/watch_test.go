package main

import (
	"testing"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func replayFromAnyVersion(t *testing.T, c servertest.Client) {
	made := c.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}})
	live, _ := c.Follow(made.Game.WatchId, nil)
	versions, moves := []*pb.Game{made.Game}, servertest.Moves("flag 0,0; reveal 8,8; question 0,0; resign")
	for _, move := range moves {
		reply, err := c.Play(t.Context(), &pb.PlayRequest{GameId: made.GameId, Player: "ann", Moves: []*pb.Move{move, move}, IncludeGame: true})
		must(t, err)
		versions = append(versions, reply.Game)
	}
	seen, err := servertest.Drain(live)
	must(t, err)
	if len(seen) != len(moves) {
		t.Fatalf("a live watcher got %d updates for %d moves", len(seen), len(moves))
	}
	for i, message := range seen {
		update := message.GetUpdate()
		wantSame(t, "the move", update.Move, moves[i])
		wantEqual(t, "the player", update.Player, "ann")
		wantEqual(t, "the patched board", slashed(servertest.Patched(versions[i].Board, update.Patch)), slashed(versions[i+1].Board))
	}
	for from, want := range versions {
		stream, snapshot := c.Follow(made.Game.WatchId, new(int32(from)))
		wantSame(t, "the snapshot", snapshot, want)
		replayed, err := servertest.Drain(stream)
		must(t, err)
		wantEqual(t, "the count of updates", len(replayed), len(seen)-from)
		for i, message := range replayed {
			wantSame(t, "a replayed update", message, seen[from+i])
		}
	}
	wantVerdict(t, watchError(t, c, &pb.WatchRequest{GameId: made.GameId, FromVersion: new(int32(5))}), "OutOfRange FUTURE_VERSION")
}

func deletionEndsWatchers(t *testing.T, c servertest.Client) {
	made := c.NewLayout("EM")
	stream, _ := c.Follow(made.Game.WatchId, nil)
	must(t, errOf(c.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: made.OwnerId})))
	wantVerdict(t, errOf(stream.Recv()), notFound)
}
