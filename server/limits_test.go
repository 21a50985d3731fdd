package main

import (
	"context"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestMaxCells(t *testing.T) {
	t.Parallel()
	c := servertest.Connect(t, servertest.Start(t, "--max-cells", "100").Addr)
	c.New(&pb.NewGameRequest{})
	for _, err := range []error{
		errOf(c.NewGame(t.Context(), &pb.NewGameRequest{Spec: size(11, 11, 1)})),
		errOf(c.NewGame(t.Context(), &pb.NewGameRequest{Layout: servertest.CornerMine(11)})),
		errOf(c.GenerateBoard(t.Context(), &pb.GenerateBoardRequest{Spec: size(11, 11, 1)})),
	} {
		wantVerdict(t, err, "ResourceExhausted LIMIT_REACHED max_cells")
		wantText(t, status.Convert(err).Message(), "121", "100")
	}
	wantText(t, errOf(c.NewGame(t.Context(), &pb.NewGameRequest{Spec: size(3000, 3000, 1)})).Error(), "at most 4000000", "--max-cells is 100")
}

func TestAFullStoreRefusesOnlyNewGames(t *testing.T) {
	t.Parallel()
	c := servertest.Connect(t, servertest.Start(t, "--store", "memory", "--max-store-size", "100KB").Addr)
	id := c.New(&pb.NewGameRequest{Layout: servertest.CornerMine(1000)}).GameId
	eventually(t, "the store is full", func() bool {
		return servertest.Verdict(errOf(c.NewGame(t.Context(), &pb.NewGameRequest{}))) == "ResourceExhausted LIMIT_REACHED max_store_size"
	})
	c.Move(id, "resign")
}

func TestGamesExpireByTheirOwnRetention(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	patient := servertest.Start(t, "--store", dir)
	lasting := servertest.Connect(t, patient.Addr).NewLayout("EM")
	patient.Stop(syscall.SIGTERM)

	hasty := servertest.Start(t, "--store", dir, "--retention", "1s", "--log-level", "debug")
	c := servertest.Connect(t, hasty.Addr)
	wantExpiry(t, c)
	eventually(t, "the game is swept", func() bool { return strings.Contains(hasty.Log(), "swept") })
	wantSame(t, "the game with the longer retention", c.Get(lasting.GameId), lasting.Game)
}

func wantExpiry(t *testing.T, c servertest.Client) {
	var (
		id     string
		stream servertest.Stream
	)
	eventually(t, "a game is seen alive", func() bool { // a slow machine may miss its one second
		var err error
		id = c.NewLayout("EM").GameId
		stream, err = c.Watch(t.Context(), &pb.WatchRequest{GameId: id})
		return err == nil && errOf(stream.Recv()) == nil
	})
	_, err := servertest.Drain(stream)
	wantVerdict(t, err, notFound)
	wantVerdict(t, errOf(c.GetGame(t.Context(), &pb.GetGameRequest{GameId: id})), notFound)
	wantVerdict(t, errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: id, Moves: servertest.Moves("resign")})), notFound)
}

func TestTheDefaultLimitsFitTheHost(t *testing.T) {
	t.Parallel()
	var defaults limitFlags
	wantEqual(t, "on a plain host", defaults.resolveLimits(host{cores: 2, memory: unlimited, files: unlimited}), limits{cacheSize: 256 << 20, callMemory: 192 << 20, calls: 4096, streams: 50_000, conns: 50_000})
	wantEqual(t, "connections, with 20,000 files", defaults.resolveLimits(host{cores: 2, memory: unlimited, files: 20_000}).conns, 18_000)
	for memory := 256 << 20; memory < 64<<30; memory += memory / 8 {
		for _, cores := range []int{1, 64} {
			l := defaults.resolveLimits(host{cores: cores, memory: memory, files: unlimited})
			if most := fixedBytes + l.budgetBytes() + l.countedBytes(); most > memory || most < min(memory, 10<<30)*9/10 {
				t.Errorf("in %d MiB on %d cores, %+v may take %d MiB", memory>>20, cores, l, most>>20)
			}
		}
	}
	given := limitFlags{CacheSize: new(byteSize(1 << 30)), MaxWatchers: new(7)}
	l := given.resolveLimits(host{cores: 2, memory: 512 << 20, files: unlimited})
	wantEqual(t, "what is given", [...]int{l.cacheSize, l.streams}, [...]int{1 << 30, 7})
}

func TestMaxWatchers(t *testing.T) {
	t.Parallel()
	c := servertest.Connect(t, servertest.Start(t, "--max-watchers", "1").Addr)
	request := &pb.WatchRequest{GameId: c.NewLayout("EM").GameId}
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	stream, err := c.Watch(ctx, request)
	must(t, err)
	must(t, errOf(stream.Recv()))
	wantVerdict(t, watchError(t, c, request), tryAgain)

	leave()
	c.Move(request.GameId, "resign")
	eventually(t, "there is room", func() bool { return watchError(t, c, request) == nil })
}

func TestAStopEndsStreamsAndSaysSo(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "--shutdown-timeout", "1h")
	conn := servertest.Dial(t, server.Addr)
	c := servertest.Over(t, conn)
	stream, _ := c.Follow(c.NewLayout("EM").GameId, nil)
	reflection, err := reflectionpb.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context())
	must(t, err)
	must(t, reflection.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}}))
	must(t, errOf(reflection.Recv()))
	health := followHealth(t, conn)
	health(healthpb.HealthCheckResponse_SERVING)

	server.Stop(syscall.SIGTERM)
	health(healthpb.HealthCheckResponse_NOT_SERVING)
	wantVerdict(t, errOf(stream.Recv()), tryAgain)
	wantVerdict(t, errOf(reflection.Recv()), tryAgain)
}

// followHealth returns a function that wants the next state of a server's health.
func followHealth(t *testing.T, conn *grpc.ClientConn) func(healthpb.HealthCheckResponse_ServingStatus) {
	stream, err := healthpb.NewHealthClient(conn).Watch(t.Context(), &healthpb.HealthCheckRequest{})
	must(t, err)
	return func(want healthpb.HealthCheckResponse_ServingStatus) {
		t.Helper()
		reply, err := stream.Recv()
		must(t, err)
		wantEqual(t, "health", reply.Status, want)
	}
}

func TestStalledWatchersHoldNobodyUp(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, append([]string{"--shutdown-timeout", "2s"}, servertest.SmallMemory...)...)
	peak, _ := servertest.PlayPastStalledWatchers(t, server, 300, func() {})
	servertest.WantSmallMemory(t, peak)
}
