package main

import (
	"crypto/rand"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

const gameOver = "FailedPrecondition GAME_OVER"

// newGameRequest parses a request in text format.
func newGameRequest(t *testing.T, text string) *pb.NewGameRequest {
	var request pb.NewGameRequest
	must(t, prototext.Unmarshal([]byte(text), &request))
	return &request
}

func lives(t *testing.T, c servertest.Client) {
	standing := func(id string) string {
		game := c.Get(id)
		return fmt.Sprint(slashed(game.Board), " ", game.Progress.State, game.Progress.GetLivesLeft(), game.Progress.GetMinesLeft())
	}
	request := newGameRequest(t, `layout: ["MEE", "EEM"] rules {lives: 2}`)
	won, lost := c.New(request), c.New(request)
	wantSame(t, "the rules", won.Game.Rules, request.Rules)
	c.Move(won.GameId, "reveal 0,0; reveal 1,0")
	wantEqual(t, "after a mine", standing(won.GameId), "XEE/1EE STATE_PLAYING 1 1")
	c.Move(won.GameId, "chord 1,0; reveal 0,2")
	wantEqual(t, "after a chord beside it", standing(won.GameId), "X21/12M STATE_WON 1 0")
	c.Move(lost.GameId, "reveal 0,0; reveal 1,2")
	wantEqual(t, "after two mines", standing(lost.GameId), "XEE/EEX STATE_LOST 0 0")

	classic := c.New(newGameRequest(t, `rules {} keep_mines_hidden: true`)).Game
	wantEqual(t, "the classic rules", classic.Rules, nil)
	wantEqual(t, "their lives_left", classic.Progress.LivesLeft, nil)
}

func timeLimit(t *testing.T, c servertest.Client) {
	const limit = 150*time.Millisecond + 1
	request := newGameRequest(t, `layout: "B1MEE" rules {start_clock_at_first_move: true}`)
	request.Rules.TimeLimit = durationpb.New(limit)
	made := c.New(request)
	wantEqual(t, "start_time before a move", made.Game.Progress.StartTime, nil)
	stream, _ := c.Follow(made.Game.WatchId, nil)
	flag := &pb.PlayRequest{GameId: made.GameId, RequestId: "in time", Moves: servertest.Moves("flag 0,3")}
	reply, err := c.Play(t.Context(), flag)
	must(t, err)

	messages, err := servertest.Drain(stream)
	must(t, err)
	end := messages[len(messages)-1].GetUpdate()
	wantEqual(t, "the end", fmt.Sprint(end.Progress.State, end.Progress.GetVersion(), end.Progress.Summary.TimedOut), "STATE_LOST 2 true")
	wantEqual(t, "its move", end.Move, nil)
	wantEqual(t, "its time", end.Time.AsTime(), reply.Update.Progress.StartTime.AsTime().Add(limit))
	wantEqual(t, "the duration", end.Progress.Summary.Duration.AsDuration(), limit)
	game := c.Get(made.GameId)
	wantEqual(t, "the board", slashed(game.Board), "B1MWE")
	wantSame(t, "update_time", game.UpdateTime, end.Time)

	wantVerdict(t, errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: made.GameId, Moves: servertest.Moves("reveal 0,4")})), gameOver)
	again, err := c.Play(t.Context(), flag)
	must(t, err)
	wantSame(t, "the reply to a retry", again, reply)
}

func ownerSecret(t *testing.T, c servertest.Client) {
	request := newGameRequest(t, `spec {preset: PRESET_EXPERT start {row: 8 col: 8}}`)
	request.OwnerSecret = rand.Text()
	bySecret := &pb.GetGameRequest{OwnerSecret: request.OwnerSecret}
	wantVerdict(t, errOf(c.GetGame(t.Context(), bySecret)), notFound)
	made := c.New(request)
	wantEqual(t, "existed", made.Existed, false)
	found, err := c.GetGame(t.Context(), bySecret)
	must(t, err)
	wantSame(t, "the game of the secret", found.Game, made.Game)
	seed := c.Move(made.GameId, "resign").Update.Progress.Summary.Seed
	made.Existed = true
	wantSame(t, "the reply to a retry", c.New(request), made)

	for _, change := range []string{
		`spec {preset: PRESET_BEGINNER}`, `spec {seed: "s"}`, `spec {start {row: 7}}`, `spec {difficulty: DIFFICULTY_EASY}`,
		`keep_mines_hidden: true`, `rules {lives: 1}`, `retention {seconds: 60}`,
	} {
		other := proto.CloneOf(request)
		proto.Merge(other, newGameRequest(t, change))
		wantVerdict(t, errOf(c.NewGame(t.Context(), other)), "AlreadyExists SECRET_REUSED")
	}

	must(t, errOf(c.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: made.OwnerId})))
	second := c.New(request)
	wantEqual(t, "existed after a delete", second.Existed, false)
	wantEqual(t, "the ID", second.GameId, made.GameId)
	wantEqual(t, "the seed is the first game's", c.Move(made.GameId, "resign").Update.Progress.Summary.Seed == seed, false)
}

func TestATimeOutHappensWhileTheServerIsDown(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t)
	made := servertest.Connect(t, server.Addr).New(newGameRequest(t, `layout: "B1ME" rules {time_limit {nanos: 100000000}}`))
	server.Kill()
	deadline := made.Game.CreateTime.AsTime().Add(100 * time.Millisecond)
	eventually(t, "the deadline has passed", func() bool { return time.Now().After(deadline) })
	server.Restart()
	game := servertest.Connect(t, server.Addr).Get(made.Game.WatchId)
	wantEqual(t, "timed_out", game.Progress.Summary.GetTimedOut(), true)
	wantEqual(t, "update_time", game.UpdateTime.AsTime(), deadline)
}

// The replicas hear nothing of each other, and sweep too rarely to matter.
func TestASecretIsReusedOnAnotherReplica(t *testing.T) {
	t.Parallel()
	database := pgtest.Any(t).Database(t)
	replicas, addresses := startReplicas(t, 2, pgtest.WithoutNotifications(t, database), "--log-level", "debug")
	stale, other := servertest.Connect(t, addresses[0]), servertest.Connect(t, addresses[1])
	const secret = "a secret for these two replicas"
	request := func(text string) *pb.NewGameRequest { return newGameRequest(t, text+` owner_secret: "`+secret+`"`) }
	remove := func(id string) { must(t, errOf(other.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: id}))) }

	id := stale.New(request(`layout: "EEM" retention {seconds: 1}`)).OwnerId
	eventually(t, "the game expires", func() bool {
		return servertest.Verdict(errOf(other.GetGame(t.Context(), &pb.GetGameRequest{GameId: id}))) == notFound
	})
	wantEqual(t, "existed after an expiry", other.New(request(`layout: "EEEM"`)).Existed, false)
	stream, snapshot := stale.Follow(id, nil)
	wantEqual(t, "the second game", slashed(snapshot.Board), "EEEE")

	remove(id)
	other.New(request(`layout: "EEEEM"`))
	wantVerdict(t, errOf(stream.Recv()), notFound)
	wantEqual(t, "the third game", slashed(stale.Get(id).Board), "EEEEE")

	remove(id)
	other.New(request(`layout: "EEEEEM"`))
	wantEqual(t, "a move in the fourth", slashed(stale.Move(id, "reveal 0,0").Update.Patch.Board), "BBBB1M")

	wantEqual(t, "entries that hold the secret", pgtest.Count(t, database, `SELECT count(*) FROM minesweeper_log WHERE position('`+secret+`' IN data) > 0`), 0)
	for _, replica := range replicas {
		replica.Stop(syscall.SIGTERM)
		wantEqual(t, "the log holds the secret", strings.Contains(replica.Log(), secret), false)
	}
}
