package minesweeper

import (
	"errors"
	"fmt"
	"iter"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/minesweeper/minesweeper/client/internal/testkit"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// shared is the real server that the example and most tests call.
var shared = &testkit.Server{Store: "memory"}

func TestMain(m *testing.M) {
	if err := runWithServer(m); err != nil {
		log.Fatal(err)
	}
}

func runWithServer(m *testing.M) error {
	dir, err := os.MkdirTemp("", "minesweeper")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is a temporary folder
	shared.Binary, err = testkit.Build(dir)
	if err != nil {
		return err
	}
	defer shared.Kill()
	if err := shared.Start(dir); err != nil {
		return err
	}
	if err := os.Setenv("MINESWEEPER_ADDR", shared.Addr); err != nil {
		return err
	}
	m.Run()
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantCode(t *testing.T, err error, want codes.Code) {
	t.Helper()
	if status.Code(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func dial(t *testing.T, addr string, options ...grpc.DialOption) *Client {
	client, err := Dial(addr, Config{RetryFor: time.Hour}, options...)
	must(t, err)
	t.Cleanup(func() { _ = client.Close() }) // the test may have closed it
	return client
}

func TestAFollowedGameOutlivesACrash(t *testing.T) {
	dir := t.TempDir()
	server := &testkit.Server{Binary: shared.Binary, Store: filepath.Join(dir, "store")}
	t.Cleanup(server.Kill)
	must(t, server.Start(dir))
	client := dial(t, server.Addr)
	made, err := client.NewGame(t.Context(), &pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, Seed: "s"}})
	must(t, err)
	next, stop := iter.Pull2(client.Follow(t.Context(), &pb.WatchRequest{GameId: made.GetGameId()}))
	defer stop()
	await := func(want EventKind) *pb.Game {
		t.Helper()
		event, err, _ := next()
		for event.Kind == Heartbeat {
			event, err, _ = next()
		}
		if event.Kind != want {
			t.Fatalf("got event %d, %v; want %d", event.Kind, err, want)
		}
		return event.Game
	}
	play := func(action pb.Action, row, col int32) {
		t.Helper()
		moves := []*pb.Move{{Action: action, Row: &row, Col: &col}}
		reply, err := client.Play(t.Context(), &pb.PlayRequest{GameId: made.GetGameId(), Moves: moves, IncludeGame: true})
		must(t, err)
		if diff := cmp.Diff(reply.GetGame(), await(Updated), protocmp.Transform()); diff != "" {
			t.Errorf("after %s (-server's +followed):\n%s", action, diff)
		}
	}

	await(Opened)
	play(pb.Action_ACTION_FLAG, 0, 0)
	play(pb.Action_ACTION_REVEAL, 8, 8)
	server.Kill()
	await(Disconnected)
	read := make(chan error)
	go func() {
		_, err := client.GetGame(t.Context(), &pb.GetGameRequest{GameId: made.GetGameId()})
		read <- err
	}()
	must(t, server.Start(dir))
	must(t, <-read)
	await(Reconnected)
	play(pb.Action_ACTION_RESIGN, 0, 0)
	if _, _, more := next(); more {
		t.Error("events go on after the game's end")
	}
}

func TestAFollowedGameRunsOutOfTime(t *testing.T) {
	client := dial(t, shared.Addr)
	rules := &pb.Rules{Lives: 2, TimeLimit: durationpb.New(100 * time.Millisecond)}
	made, err := client.NewGame(t.Context(), &pb.NewGameRequest{Layout: []string{"1ME"}, Rules: rules})
	must(t, err)
	var last Event
	for event, err := range client.Follow(t.Context(), &pb.WatchRequest{GameId: made.GetGameId(), FromVersion: new(int32(0))}) {
		must(t, err)
		last = event
	}
	if last.Kind != Updated || !last.Game.GetProgress().GetSummary().GetTimedOut() {
		t.Errorf("the last event is %v, want the time-out", last)
	}
	reply, err := client.GetGame(t.Context(), &pb.GetGameRequest{GameId: made.GetGameId()})
	must(t, err)
	if diff := cmp.Diff(reply.GetGame(), last.Game, protocmp.Transform()); diff != "" {
		t.Errorf("(-server's +followed):\n%s", diff)
	}
}

func TestCallsAreSpreadOverTheAddressesOfAName(t *testing.T) {
	var calls [2]atomic.Int32
	var addresses resolver.State
	for i := range calls {
		replica := &fakeServer{move: func(string) error {
			calls[i].Add(1)
			return nil
		}}
		addresses.Addresses = append(addresses.Addresses, resolver.Address{Addr: replica.listen(t)})
	}
	addresses.Addresses = append(addresses.Addresses, resolver.Address{Addr: "unix:" + t.TempDir() + "/no-server"})
	names := manual.NewBuilderWithScheme("test")
	names.InitialState(addresses)
	client := dial(t, "test:///replicas", grpc.WithResolvers(names))
	if !testkit.Eventually(func() bool {
		_, err := client.Play(t.Context(), &pb.PlayRequest{})
		must(t, err)
		return calls[0].Load() >= 5 && calls[1].Load() >= 5
	}) {
		t.Errorf("the replicas got %d and %d calls", calls[0].Load(), calls[1].Load())
	}
}

func TestReasonAndField(t *testing.T) {
	client := dial(t, shared.Addr)
	_, invalid := client.NewGame(t.Context(), &pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: 99}})
	_, missing := client.GetGame(t.Context(), &pb.GetGameRequest{GameId: "none"})
	for err, want := range map[error]string{
		invalid:                            "ERROR_REASON_INVALID_FIELD spec.preset",
		fmt.Errorf("wrapped: %w", invalid): "ERROR_REASON_INVALID_FIELD spec.preset",
		missing:                            "ERROR_REASON_GAME_NOT_FOUND ",
		errors.New("no status"):            "ERROR_REASON_UNSPECIFIED ",
		nil:                                "ERROR_REASON_UNSPECIFIED ",
	} {
		if got := Reason(err).String() + " " + Field(err); got != want {
			t.Errorf("%v gives %q, want %q", err, got, want)
		}
	}
}

func TestOnlyGRPCAndProtobufAreImported(t *testing.T) {
	output, err := exec.Command("go", "list", "-f", `{{join .Imports " "}}`).Output()
	must(t, err)
	for path := range strings.FieldsSeq(string(output)) {
		isStandard := !strings.Contains(path, ".")
		if !isStandard && !strings.HasPrefix(path, "google.golang.org/") && !strings.HasSuffix(path, "/gen/minesweeperv1") {
			t.Errorf("the package imports %s", path)
		}
	}
}

func TestAFollowedGameIsRestoredFromABackup(t *testing.T) {
	for name, test := range map[string]struct {
		flags []int32 // the columns that are flagged after the restore
		want  []string
	}{
		"an earlier version": {[]int32{2}, []string{"disconnected FFEEE", "reconnected EEFEE", "opened EEFEE"}},
		"the same version":   {[]int32{2, 3}, []string{"disconnected FFEEE", "reconnected EEFFE", "opened EEFFE"}},
		"the same board":     {[]int32{1, 0}, []string{"disconnected FFEEE", "reconnected FFEEE", "opened FFEEE"}},
		"a later version":    {[]int32{2, 3, 4}, []string{"disconnected FFEEE", "reconnected EEFFE", "opened EEFFE", "updated EEFFF"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			server := &testkit.Server{Binary: shared.Binary, Store: filepath.Join(dir, "store")}
			t.Cleanup(server.Kill)
			must(t, server.Start(dir))
			client := dial(t, server.Addr)
			made, err := client.NewGame(t.Context(), &pb.NewGameRequest{Layout: []string{"EEMEE"}})
			must(t, err)
			flag := func(cols ...int32) {
				for _, col := range cols {
					moves := []*pb.Move{{Action: pb.Action_ACTION_FLAG, Row: new(int32(0)), Col: &col}}
					_, err := client.Play(t.Context(), &pb.PlayRequest{GameId: made.GetGameId(), Moves: moves})
					must(t, err)
				}
			}
			server.Kill()
			backup := filepath.Join(dir, "backup")
			must(t, os.CopyFS(backup, os.DirFS(server.Store)))
			must(t, server.Start(dir))
			flag(0, 1)
			next, stop := iter.Pull2(client.Follow(t.Context(), &pb.WatchRequest{GameId: made.GetGameId()}))
			defer stop()
			_, err, _ = next()
			must(t, err)

			server.Kill()
			server.Store = backup
			must(t, server.Start(dir))
			flag(test.flags...)
			for _, want := range test.want {
				event, err, _ := next()
				must(t, err)
				if got := describe(event); got != want {
					t.Fatalf("got %s, want %s", got, want)
				}
			}
		})
	}
}
