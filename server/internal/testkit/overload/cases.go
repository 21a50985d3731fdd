package overload

import (
	"bytes"
	"context"
	"io"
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

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Cases are the loads.
var Cases = []Case{
	{Name: "UnfinishedRequests", Calls: 400, FewCalls: 100, call: unfinishedRequest},
	{Name: "UnfinishedRequests40", Calls: 400, FewCalls: 100, Connections: 40, call: unfinishedRequest},
	{Name: "OnlyHeaders", Calls: 100_000, FewCalls: 20_000, atOnce: 64, call: onlyHeaders},
	{Name: "LargeRequests", Calls: 300, FewCalls: 60, MustServe: true, call: largeRequest},
	{Name: "GzipRequests", Calls: 600, FewCalls: 60, MustServe: true, dial: gzipPadding, call: gzipRequest},
	{Name: "GzipRequests40", Calls: 600, FewCalls: 60, Connections: 40, MustServe: true, dial: gzipPadding, call: gzipRequest},
	{Name: "GenerateBoard", Calls: 1000, FewCalls: 100, MustServe: true, call: generateBoard},
	{Name: "NewGame", Calls: 1000, FewCalls: 100, MustServe: true, call: newGame},
	{Name: "UnreadReplies", Calls: 4200, FewCalls: 400, call: unreadReply},
	{Name: "UnreadGzip", Calls: 4200, FewCalls: 400, call: unreadGzip},
	{Name: "UnreadGzip40", Calls: 4200, FewCalls: 400, Connections: 40, call: unreadGzip},
	{Name: "HopelessDeals", Calls: 32, FewCalls: 4, call: hopelessDeals},
	{Name: "Refused", Calls: 200_000, FewCalls: 2000, atOnce: 64, MustServe: true, call: refused},
}

// openEnded is a call whose request does not end until its caller says so.
var openEnded = &grpc.StreamDesc{ClientStreams: true}

// padding is a request of almost 4 MiB that any method takes, as its one field is unknown.
var padding = sync.OnceValue(func() mem.SliceBuffer {
	return protowire.AppendString(protowire.AppendTag(nil, 999, protowire.BytesType), strings.Repeat("x", 4<<20-16))
})

// bufferCodec sends a mem.Buffer without a copy, and ignores replies.
type bufferCodec struct{}

func (bufferCodec) Name() string { return "proto" }

func (bufferCodec) Marshal(buffer any) (mem.BufferSlice, error) {
	return mem.BufferSlice{buffer.(mem.Buffer)}, nil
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

// gzipPadding makes a connection send the compressed padding in place of each request.
// Compressing it for each call would hold up the player, who shares the load's process.
var gzipPadding = []grpc.DialOption{grpc.WithCompressor(paddingCompressor{})} //nolint:staticcheck // its successor is global

type paddingCompressor struct{}

var compressedPadding = sync.OnceValues(func() ([]byte, error) {
	var data bytes.Buffer
	err := grpc.NewGZIPCompressor().Do(&data, padding()) //nolint:staticcheck // as above
	return data.Bytes(), err
})

func (paddingCompressor) Type() string { return gzip.Name }

func (paddingCompressor) Do(to io.Writer, _ []byte) error {
	data, err := compressedPadding()
	if err != nil {
		return err
	}
	_, err = to.Write(data)
	return err
}

func largeSpec() *pb.BoardSpec {
	return &pb.BoardSpec{Rows: new(int32(1000)), Cols: new(int32(1000)), Mines: new(int32(100_000)), Start: &pb.Cell{Row: new(int32(0)), Col: new(int32(0))}}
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
	return stream.SendMsg(&pb.GetGameRequest{GameId: l.largeGame})
}

// unreadGzip asks for a reply that would still be large if it were compressed.
func unreadGzip(l *load, conn *grpc.ClientConn) error {
	stream, err := conn.NewStream(l.authorized, &grpc.StreamDesc{}, pb.MinesweeperService_GenerateBoard_FullMethodName, grpc.UseCompressor(gzip.Name))
	if err != nil {
		return err
	}
	return stream.SendMsg(&pb.GenerateBoardRequest{Spec: largeSpec()})
}

// hopelessDeals keeps one deal queued that will use up the solver's budget.
func hopelessDeals(l *load, conn *grpc.ClientConn) error {
	spec := &pb.BoardSpec{Rows: new(int32(256)), Cols: new(int32(256)), Mines: new(int32(32_000)), NoGuess: true}
	l.running.Go(func() {
		for {
			_, err := pb.NewMinesweeperServiceClient(conn).GenerateBoard(l.authorized, &pb.GenerateBoardRequest{Spec: spec})
			if status.Code(err) != codes.ResourceExhausted {
				return
			}
		}
	})
	return nil
}

// refused wants a call with a long deadline and no token to be refused.
func refused(l *load, conn *grpc.ClientConn) error {
	ctx, cancel := context.WithTimeout(l.anonymous, time.Hour)
	defer cancel()
	_, err := pb.NewMinesweeperServiceClient(conn).GetGame(ctx, &pb.GetGameRequest{GameId: l.largeGame})
	if status.Code(err) != codes.Unauthenticated {
		return status.Errorf(codes.Unknown, "got %v, want it refused", err)
	}
	return nil
}
