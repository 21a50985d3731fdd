package overload

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding/gzip"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// Cases are the loads.
var Cases = []Case{
	{Name: "UnfinishedRequests", Calls: 400, FewCalls: 100, call: unfinishedRequest},
	{Name: "UnfinishedRequests40", Calls: 400, FewCalls: 100, Connections: 40, call: unfinishedRequest},
	{Name: "OnlyHeaders", Calls: 100_000, FewCalls: 10_000, atOnce: 64, call: onlyHeaders},
	{Name: "LargeRequests", Calls: 300, FewCalls: 60, MustServe: true, call: largeRequest},
	{Name: "GzipRequests", Calls: 600, FewCalls: 60, MustServe: true, dial: sendGzip(padding), call: gzipRequest},
	{Name: "GzipRequests40", Calls: 600, FewCalls: 60, Connections: 40, MustServe: true, dial: sendGzip(padding), call: gzipRequest},
	{Name: "GenerateBoard", Calls: 1000, FewCalls: 60, MustServe: true, call: generateBoard},
	{Name: "NewGame", Calls: 1000, FewCalls: 60, MustServe: true, call: newGame},
	{Name: "UnreadReplies", Calls: 4200, FewCalls: 400, atOnce: 16, call: unreadReply},
	{Name: "UnreadGzip", Calls: 4200, FewCalls: 400, atOnce: 16, dial: sendGzip(largeBoardRequest), call: unreadGzip},
	{Name: "UnreadGzip40", Calls: 4200, FewCalls: 400, atOnce: 16, Connections: 40, dial: sendGzip(largeBoardRequest), call: unreadGzip},
	{Name: "HopelessDeals", Calls: 32, FewCalls: 4, call: hopelessDeals},
	{Name: "Refused", Calls: 200_000, FewCalls: 2000, atOnce: 64, MustServe: true, call: refused},

	{Name: "JSONMoves99000", Calls: 300, FewCalls: 100, OnlyHTTP: true, call: postMoves(99_000)},
	{Name: "JSONMoves10000", Calls: 300, FewCalls: 100, OnlyHTTP: true, call: postMoves(10_000)},
	{Name: "UnfinishedHeaders", Calls: 10_000, FewCalls: 1000, atOnce: 8, OnlyHTTP: true, call: unfinishedHeaders},
	{Name: "IdleConnections", Calls: 16_000, FewCalls: 1000, atOnce: 8, fillsConnections: true, call: idleConnection},
	{Name: "HealthWatches", Calls: 50_000, FewCalls: 2000, atOnce: 64, call: healthWatch},
	{Name: "Watches", Calls: 50_000, FewCalls: 2000, atOnce: 64, prepare: expertGame, call: watchAndRead},
	{Name: "WatchesMoving", Calls: 50_000, FewCalls: 2000, atOnce: 64, prepare: movingGame, call: watchAndRead},
	{Name: "Replays", Calls: 500, FewCalls: 20, OnlyHTTP: true, prepare: longGame, call: replay},
	{Name: "Reviews", Calls: 16, FewCalls: 16, Connections: 16, prepare: gameOfManyLives, call: reviews},
	{Name: "PlaysWithNoEffect", Calls: 200, FewCalls: 200, Connections: 50, prepare: expertGame, call: playsWithNoEffect},
	{Name: "ProxiedHopelessDeals", Calls: 32, FewCalls: 4, behindProxy: true, call: hopelessDeals},
	{Name: "ProxiedUnreadReplies", Calls: 4200, FewCalls: 400, atOnce: 16, behindProxy: true, OnlyGRPC: true, call: unreadReply},
	{Name: "ProxiedUnreadSimulations", Calls: 7, FewCalls: 7, behindProxy: true, OnlyGRPC: true, call: unreadSimulation},
	{Name: "Simulations", Calls: 100, FewCalls: 100, Connections: 100, OnlyGRPC: true, call: simulation},
}

// openEnded is a call whose request does not end until its caller says so.
var openEnded = &grpc.StreamDesc{ClientStreams: true}

// padding is a request of almost 4 MiB that any method takes, as its one field is unknown.
var padding = sync.OnceValue(func() mem.SliceBuffer {
	return protowire.AppendString(protowire.AppendTag(nil, 999, protowire.BytesType), strings.Repeat("x", 4<<20-16))
})

// bufferCodec sends a message, or a mem.Buffer without a copy, and ignores replies.
type bufferCodec struct{}

func (bufferCodec) Name() string { return "proto" }

func (bufferCodec) Marshal(request any) (mem.BufferSlice, error) {
	if message, ok := request.(proto.Message); ok {
		return mem.BufferSlice{encoded(message)}, nil
	}
	return mem.BufferSlice{request.(mem.Buffer)}, nil
}

func encoded(message proto.Message) mem.SliceBuffer {
	data, _ := proto.Marshal(message) // it holds no text that is not UTF-8
	return data
}

func (bufferCodec) Unmarshal(mem.BufferSlice, any) error { return nil }

func unfinishedRequest(l *load, conn *grpc.ClientConn) error {
	stream, err := conn.NewStream(l.anonymous, openEnded, healthpb.Health_Check_FullMethodName, grpc.ForceCodecV2(bufferCodec{}))
	if err != nil {
		return err
	}
	return stream.SendMsg(padding())
}

func onlyHeaders(l *load, conn *grpc.ClientConn) error {
	_, err := conn.NewStream(l.anonymous, openEnded, healthpb.Health_Check_FullMethodName)
	return err
}

func largeRequest(l *load, conn *grpc.ClientConn) error {
	return conn.Invoke(l.authorized, pb.MinesweeperService_NewGame_FullMethodName, padding(), nil, grpc.ForceCodecV2(bufferCodec{}))
}

// gzipRequest sends a few kibibytes that stand for almost 4 MiB. It needs no token.
func gzipRequest(l *load, conn *grpc.ClientConn) error {
	return conn.Invoke(l.anonymous, healthpb.Health_Check_FullMethodName, mem.SliceBuffer{0}, nil, grpc.ForceCodecV2(bufferCodec{}))
}

// sendGzip makes a connection send one compressed request in place of each. Compressing
// for each call would hold up the player, who shares the load's process.
func sendGzip(request func() mem.SliceBuffer) []grpc.DialOption {
	compress := func() ([]byte, error) {
		var data bytes.Buffer
		err := grpc.NewGZIPCompressor().Do(&data, request()) //nolint:staticcheck // its successor is global
		return data.Bytes(), err
	}
	return []grpc.DialOption{grpc.WithCompressor(fixedCompressor(sync.OnceValues(compress)))} //nolint:staticcheck // as above
}

type fixedCompressor func() ([]byte, error)

func (fixedCompressor) Type() string { return gzip.Name }

func (compress fixedCompressor) Do(to io.Writer, _ []byte) error {
	data, err := compress()
	if err != nil {
		return err
	}
	_, err = to.Write(data)
	return err
}

func largeBoardRequest() mem.SliceBuffer { return encoded(&pb.GenerateBoardRequest{Spec: largeSpec()}) }

func largeSpec() *pb.BoardSpec {
	return &pb.BoardSpec{Rows: new(int32(1000)), Cols: new(int32(1000)), Mines: new(int32(100_000)), Start: &pb.Cell{Row: new(int32(0)), Col: new(int32(0))}}
}

func largeGame(l *load, client servertest.Client) string {
	return l.newGame(client, &pb.NewGameRequest{Spec: largeSpec()})
}

func generateBoard(l *load, conn *grpc.ClientConn) error {
	_, err := pb.NewMinesweeperServiceClient(conn).GenerateBoard(l.authorized, &pb.GenerateBoardRequest{Spec: largeSpec()})
	return err
}

func newGame(l *load, conn *grpc.ClientConn) error {
	_, err := pb.NewMinesweeperServiceClient(conn).NewGame(l.authorized, &pb.NewGameRequest{Spec: largeSpec()})
	return err
}

func unreadReply(l *load, conn *grpc.ClientConn) error {
	stream, err := conn.NewStream(l.authorized, &grpc.StreamDesc{}, pb.MinesweeperService_GetGame_FullMethodName)
	if err != nil {
		return err
	}
	return stream.SendMsg(&pb.GetGameRequest{GameId: l.game})
}

// unreadGzip asks for a reply that would still be large if it were compressed.
func unreadGzip(l *load, conn *grpc.ClientConn) error {
	stream, err := conn.NewStream(l.authorized, &grpc.StreamDesc{}, pb.MinesweeperService_GenerateBoard_FullMethodName)
	if err != nil {
		return err
	}
	return stream.SendMsg(&pb.GenerateBoardRequest{Spec: largeSpec()})
}

// hopelessDeals keeps one deal queued that will use up the solver's budget.
func hopelessDeals(l *load, conn *grpc.ClientConn) error {
	spec := &pb.BoardSpec{Rows: new(int32(256)), Cols: new(int32(256)), Mines: new(int32(32_000)), NoGuess: true}
	l.repeat(func() {
		_, _ = pb.NewMinesweeperServiceClient(conn).GenerateBoard(l.authorized, &pb.GenerateBoardRequest{Spec: spec})
	})
	return nil
}

func startSimulation(l *load, conn *grpc.ClientConn, games int32) (pb.MinesweeperService_SimulateClient, error) {
	stream, err := pb.NewMinesweeperServiceClient(conn).Simulate(l.authorized)
	if err != nil {
		return nil, err
	}
	setup := &pb.SimulateSetup{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}, Games: games}
	return stream, stream.Send(&pb.SimulateRequest{Kind: &pb.SimulateRequest_Setup{Setup: setup}})
}

// unreadSimulation is of the largest size.
func unreadSimulation(l *load, conn *grpc.ClientConn) error {
	_, err := startSimulation(l, conn, 7000)
	return err
}

// simulation steps as fast as it can, and begins again whenever it is refused.
func simulation(l *load, conn *grpc.ClientConn) error {
	const games = 1024
	l.repeat(func() {
		stream, err := startSimulation(l, conn, games)
		for cell := int32(0); err == nil; cell = (cell + 7) % 480 {
			if _, err = stream.Recv(); err == nil {
				err = stream.Send(&pb.SimulateRequest{Kind: &pb.SimulateRequest_Step{Step: &pb.SimulateStep{Cells: slices.Repeat([]int32{cell}, games)}}})
			}
		}
		afterRefusal(err)
	})
	return nil
}

// refused wants a call with a long deadline and no token to be refused.
func refused(l *load, conn *grpc.ClientConn) error {
	ctx, cancel := context.WithTimeout(l.anonymous, time.Hour)
	defer cancel()
	_, err := pb.NewMinesweeperServiceClient(conn).Analyze(ctx, &pb.AnalyzeRequest{})
	if status.Code(err) != codes.Unauthenticated {
		return status.Errorf(codes.Unknown, "got %v, want it refused", err)
	}
	return nil
}
