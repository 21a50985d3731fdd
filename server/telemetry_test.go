package main

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	tracepb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestMetrics(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "--metrics-listen", "127.0.0.1:0")
	c := servertest.Connect(t, server.Addr)
	id := c.NewLayout("EEM").GameId
	c.Follow(id, nil)
	c.Move(id, "flag 0,0")
	wantVerdict(t, errOf(c.GetGame(t.Context(), &pb.GetGameRequest{GameId: "unknown"})), notFound)
	for series, want := range map[string]float64{
		`minesweeper_calls_total{code="OK",method="Play"}`:          1,
		`minesweeper_calls_total{code="NotFound",method="GetGame"}`: 1,
		`minesweeper_call_duration_seconds_count{method="NewGame"}`: 1,
		`minesweeper_live_games`:                                    1,
		`minesweeper_watchers`:                                      1,
		`minesweeper_store_batch_size_sum`:                          2,
		`minesweeper_store_commit_duration_seconds_count`:           2,
	} {
		wantEqual(t, series, server.Metric(series), want)
	}
	wantEqual(t, "streams have a latency", strings.Contains(server.Metrics(), `seconds_count{method="Watch"}`), false)
}

// A collector keeps the traces that it is sent, as text.
type collector struct {
	tracepb.UnimplementedTraceServiceServer
	mu   sync.Mutex
	text string
}

func (c *collector) Export(_ context.Context, request *tracepb.ExportTraceServiceRequest) (*tracepb.ExportTraceServiceResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text += request.String()
	return &tracepb.ExportTraceServiceResponse{}, nil
}

func TestTracesAreSentAndNothingHoldsASecret(t *testing.T) {
	traces, listener, sink := &collector{}, servertest.Listen(t, "127.0.0.1:0"), grpc.NewServer(grpc.WaitForHandlers(true))
	tracepb.RegisterTraceServiceServer(sink, traces)
	go func() { _ = sink.Serve(listener) }()
	defer sink.Stop()
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://"+listener.Addr().String())

	const token, wrongToken, seed, player = "right-token", "wrong-token", "daily-seed", "ann-the-player"
	tokens := writeFile(t, filepath.Join(t.TempDir(), "tokens"), token)
	server, httpAddress := startHTTP(t, "--token-file", tokens, "--metrics-listen", "127.0.0.1:0", "--log-level", "debug")
	c := servertest.Connect(t, server.Addr)
	ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+token)
	made, err := c.NewGame(ctx, &pb.NewGameRequest{Spec: &pb.BoardSpec{Seed: seed}})
	must(t, err)
	resign := &pb.PlayRequest{GameId: made.GameId, Player: player, Moves: servertest.Moves("resign")}
	must(t, errOf(c.Play(ctx, resign)))

	var refusals string
	for _, err := range []error{
		errOf(c.Play(ctx, resign)),
		errOf(c.Play(metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+wrongToken), resign)),
		errOf(c.Analyze(t.Context(), &pb.AnalyzeRequest{})),
		errOf(servertest.ConnectHTTP(t, httpAddress).GenerateBoard(ctx, &pb.GenerateBoardRequest{Spec: &pb.BoardSpec{Seed: seed, Preset: 9}})),
		errOf(c.Play(ctx, &pb.PlayRequest{GameId: made.GameId, Player: strings.Repeat(player, 10), Moves: resign.Moves})),
		errOf(c.DeleteGame(ctx, &pb.DeleteGameRequest{OwnerId: made.GameId})),
		errOf(c.GetGame(ctx, &pb.GetGameRequest{GameId: made.OwnerId + " "})),
		errOf(c.NewGame(ctx, &pb.NewGameRequest{Spec: &pb.BoardSpec{Seed: strings.Repeat(seed, 100)}})),
	} {
		refusals += err.Error()
	}
	metrics := server.Metrics()
	server.Stop(syscall.SIGTERM)
	sink.Stop()

	wantText(t, traces.text, "minesweeper.v1.MinesweeperService/NewGame", "minesweeper.v1.MinesweeperService/DeleteGame")
	wantText(t, traces.text, "MinesweeperService/Analyze", "MinesweeperService/GenerateBoard") // refused, and over HTTP
	for place, text := range map[string]string{"errors": refusals, "log": server.Log(), "metrics": metrics, "traces": traces.text} {
		for _, secret := range []string{made.GameId, made.OwnerId, token, wrongToken, seed, player} {
			if strings.Contains(text, secret) {
				t.Errorf("%q is in the %s", secret, place)
			}
		}
	}
}
