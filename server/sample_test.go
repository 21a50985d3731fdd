package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// Each format has a folder in testdata, and so have options that came after it. A folder
// never changes. It holds an embedded store, the same games as a dump of PostgreSQL, and
// what callers saw of them.

var writeSample = flag.String("write-sample", "", "write a sample to this folder, which must not exist")

type sampleGame struct {
	OwnerID string
	// Start is the request that made the game, if it had an owner_secret.
	Start json.RawMessage `json:",omitempty"`
	// Request is the last that changed the game, and Reply is its answer.
	Request, Reply json.RawMessage
	// Stream is a Watch from version 0, as far as the game has come.
	Stream []json.RawMessage
	// Review is there if the game's mines may have moved.
	Review json.RawMessage `json:",omitempty"`
}

func TestStoredGamesKeepOpening(t *testing.T) {
	t.Parallel()
	samples := []string{"format2-fair-and-forks"}
	for format := 1; format <= store.Format; format++ {
		samples = append(samples, fmt.Sprint("format", format))
	}
	for _, sample := range samples {
		folder := filepath.Join("testdata", sample)
		t.Run(sample+"/embedded", func(t *testing.T) { checkSample(t, folder, copyOf(t, filepath.Join(folder, "store"))) })
		t.Run(sample+"/PostgreSQL", func(t *testing.T) {
			dump, err := os.ReadFile(filepath.Join(folder, "postgres.sql"))
			must(t, err)
			database := pgtest.Any(t).Database(t)
			pgtest.Exec(t, database, string(dump))
			checkSample(t, folder, database)
		})
	}
}

func checkSample(t *testing.T, folder, place string) {
	var games []sampleGame
	text, err := os.ReadFile(filepath.Join(folder, "games.json"))
	must(t, err)
	must(t, json.Unmarshal(text, &games))
	wantEqual(t, "the sample has games", len(games) > 0, true)
	c := servertest.Connect(t, servertest.Start(t, "--store", place).Addr)
	for _, game := range games {
		if game.Start != nil {
			var start pb.NewGameRequest
			must(t, protojson.Unmarshal(game.Start, &start))
			made := c.New(&start)
			wantEqual(t, "the game of a secret", fmt.Sprint(made.OwnerId, made.Existed), fmt.Sprint(game.OwnerID, true))
		}
		stream, err := c.Watch(t.Context(), &pb.WatchRequest{GameId: game.OwnerID, FromVersion: new(int32(0))})
		must(t, err)
		for _, text := range game.Stream {
			var want pb.WatchResponse
			must(t, protojson.Unmarshal(text, &want))
			got, err := stream.Recv()
			must(t, err)
			if snapshot := want.GetSnapshot(); snapshot != nil && snapshot.UpdateTime == nil {
				snapshot.UpdateTime = snapshot.CreateTime // format 1's sample is older than the field
			}
			wantSame(t, "a replayed message", got, &want)
		}
		var (
			request pb.PlayRequest
			want    pb.PlayResponse
		)
		must(t, errors.Join(protojson.Unmarshal(game.Request, &request), protojson.Unmarshal(game.Reply, &want)))
		got, err := c.Play(t.Context(), &request)
		must(t, err)
		wantSame(t, "the reply to a retry", got, &want)
		if game.Review != nil {
			var want pb.ReviewGameResponse
			must(t, protojson.Unmarshal(game.Review, &want))
			wantReview(t, reviewOf(t, c, game.OwnerID), &want)
		}
		if c.Get(game.OwnerID).Progress.State == pb.State_STATE_PLAYING {
			c.Move(request.GameId, "reveal 0,0; resign")
		}
	}
}

// TestWriteSample leaves postgres.sql to be made with migrate-store and pg_dump --inserts.
func TestWriteSample(t *testing.T) {
	if *writeSample == "" {
		t.Skip("a new format or option needs one run with -write-sample")
	}
	folder, err := filepath.Abs(*writeSample)
	must(t, errors.Join(err, os.Mkdir(folder, 0o755)))
	server := servertest.Start(t, "--store", filepath.Join(folder, "store"), "--retention", "0")
	c := servertest.Connect(t, server.Addr)
	beginner := pb.Preset_PRESET_BEGINNER
	const fair = `rules {forgive_forced_guesses: true punish_needless_guesses: true lives: 3}`
	source := playSample(t, c, newGameRequest(t, `layout: ["M1EE", "EEEM"] rules {lives: 2}`), "reveal 0,0; flag 1,3; question 0,3", "reveal 1,0")
	text, err := json.MarshalIndent([]sampleGame{
		source,
		playSample(t, c, forkRequest(t, source.OwnerID, `version: 3`, `owner_secret: "the secret of the sample's fork"`), "unmark 1,3; reveal 1,1"),
		playSample(t, c, newGameRequest(t, `layout: "M1EEEEM" `+fair), "flag 0,6; reveal 0,0", "reveal 0,4; resign"),
		playSample(t, c, newGameRequest(t, `layout: "M1EE" `+fair), "reveal 0,2; resign"),
		playSample(t, c, newGameRequest(t, `spec {rows: 3 cols: 3 mines: 7 first_reveal: FIRST_REVEAL_UNPROTECTED} `+fair), "reveal 1,1"),
		playSample(t, c, &pb.NewGameRequest{}, "flag 9,9"),
		playSample(t, c, &pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: beginner}}, "question 8,8; reveal 4,4", "resign"),
		playSample(t, c, &pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: beginner, Seed: "sample", NoGuess: true}}, "resign"),
		playSample(t, c, &pb.NewGameRequest{Layout: []string{"B1MEE"}}, "flag 0,3; unmark 0,3", "reveal 0,4"),
		playSample(t, c, &pb.NewGameRequest{Layout: []string{"MEM", "EEE"}, KeepMinesHidden: true}, "reveal 1,0; flag 0,1", "chord 1,0"),
		playSample(t, c, newGameRequest(t, `layout: ["EEMM", "EEEM"] rules {lives: 3}`), "reveal 0,2; flag 0,3", "reveal 1,3"),
		playSample(t, c, newGameRequest(t, `layout: "B1MEE" rules {time_limit {seconds: 1 nanos: 1} start_clock_at_first_move: true}`), "flag 0,4"),
		playSample(t, c, newGameRequest(t, `spec {preset: PRESET_BEGINNER} owner_secret: "the sample's own secret"`), "reveal 4,4", "question 0,0; resign"),
		playSample(t, c, newGameRequest(t, `spec {preset: PRESET_BEGINNER difficulty: DIFFICULTY_MEDIUM}`), "resign"),
	}, "", " ")
	must(t, err)
	writeFile(t, filepath.Join(folder, "games.json"), string(text)+"\n")
	server.Stop(syscall.SIGTERM)
}

func playSample(t *testing.T, c servertest.Client, start *pb.NewGameRequest, requests ...string) sampleGame {
	made := c.New(start)
	game := sampleGame{OwnerID: made.OwnerId}
	if start.OwnerSecret != "" {
		game.Start = []byte(protojson.Format(start))
	}
	stream, snapshot := c.Follow(made.GameId, nil)
	record := func() {
		message, err := stream.Recv()
		must(t, err)
		game.Stream = append(game.Stream, []byte(protojson.Format(message)))
	}
	game.Stream = append(game.Stream, []byte(protojson.Format(&pb.WatchResponse{Event: &pb.WatchResponse_Snapshot{Snapshot: snapshot}})))
	for _, moves := range requests {
		request := &pb.PlayRequest{GameId: made.GameId, Player: "zoë", RequestId: moves, Moves: servertest.Moves(moves)}
		reply, err := c.Play(t.Context(), request)
		must(t, err)
		game.Request, game.Reply = []byte(protojson.Format(request)), []byte(protojson.Format(reply))
		for range reply.Update.Progress.GetVersion() - reply.Update.GetBaseVersion() {
			record()
		}
	}
	if start.Rules.GetTimeLimit() != nil {
		record() // the time-out
	}
	if start.Rules.GetForgiveForcedGuesses() && c.Get(made.GameId).Progress.Summary != nil {
		game.Review = []byte(protojson.Format(reviewOf(t, c, made.GameId)))
	}
	return game
}
