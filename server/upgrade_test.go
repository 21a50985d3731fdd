package main

import (
	"testing"

	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestARollingUpgrade(t *testing.T) {
	t.Parallel()
	program := servertest.ReleasedServer(t)
	database := pgtest.Any(t).Database(t)
	released := servertest.Connect(t, servertest.StartFile(t, program, "--store", database).Addr)
	current := servertest.Connect(t, servertest.Start(t, "--store", database).Addr)

	classic := newGameRequest(t, `spec {preset: PRESET_EXPERT} keep_mines_hidden: true retention {seconds: 3600} rules {}`)
	for _, order := range [][2]servertest.Client{{released, current}, {current, released}} {
		maker, other := order[0], order[1]
		id := maker.New(classic).GameId
		stream, _ := other.Follow(id, nil)
		maker.Move(id, "flag 0,0")
		reveal := &pb.PlayRequest{GameId: id, RequestId: "deal", Moves: servertest.Moves("reveal 8,8")}
		reply, err := other.Play(t.Context(), reveal)
		must(t, err)
		maker.Move(id, "resign")

		again, err := maker.Play(t.Context(), reveal)
		must(t, err)
		wantSame(t, "the other release's reply to a retry", again, reply)
		updates, err := servertest.Drain(stream)
		must(t, err)
		wantSame(t, "the end", updates[len(updates)-1].GetUpdate().Progress, maker.Get(id).Progress)
	}

	for _, text := range []string{
		`rules {lives: 3}`, `rules {time_limit {seconds: 3600}}`, `owner_secret: "not for the first release"`, `spec {difficulty: DIFFICULTY_EASY}`,
	} {
		made := current.New(newGameRequest(t, text))
		for _, err := range []error{
			errOf(released.GetGame(t.Context(), &pb.GetGameRequest{GameId: made.GameId})),
			errOf(released.Play(t.Context(), &pb.PlayRequest{GameId: made.GameId, Moves: servertest.Moves("resign")})),
			errOf(released.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: made.OwnerId})),
			watchError(t, released, &pb.WatchRequest{GameId: made.GameId}),
		} {
			wantVerdict(t, err, "Internal SERVER_FAULT")
			wantText(t, status.Convert(err).Message(), "newer release", "format 2")
		}
		wantSame(t, "the game that was refused", current.Get(made.GameId), made.Game)
		current.Move(made.GameId, "resign")
	}
}
