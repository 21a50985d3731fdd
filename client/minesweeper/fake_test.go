package minesweeper

import (
	"context"
	"net"
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A fakeServer misbehaves on cue, as the real one cannot be made to.
type fakeServer struct {
	pb.UnimplementedMinesweeperServiceServer
	move  func(requestID string) error
	watch func(*pb.WatchRequest, grpc.ServerStreamingServer[pb.WatchResponse]) error
}

func (f *fakeServer) Reveal(_ context.Context, request *pb.RevealRequest) (*pb.RevealResponse, error) {
	return &pb.RevealResponse{}, f.move(request.GetRequestId())
}

func (f *fakeServer) Play(_ context.Context, request *pb.PlayRequest) (*pb.PlayResponse, error) {
	return &pb.PlayResponse{}, f.move(request.GetRequestId())
}

func (f *fakeServer) Explain(context.Context, *pb.ExplainRequest) (*pb.ExplainResponse, error) {
	return &pb.ExplainResponse{}, f.move("")
}

func (f *fakeServer) Watch(request *pb.WatchRequest, stream grpc.ServerStreamingServer[pb.WatchResponse]) error {
	return f.watch(request, stream)
}

func (f *fakeServer) dial(t *testing.T) *Client { return dial(t, f.listen(t)) }

func (f *fakeServer) listen(t *testing.T) (addr string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	server := grpc.NewServer()
	pb.RegisterMinesweeperServiceServer(server, f)
	go server.Serve(listener) //nolint:errcheck // a failure shows in the client's calls
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

// refusal returns an error as the service makes them.
func refusal(code codes.Code, reason string) error {
	s, err := status.New(code, "refused").WithDetails(&errdetails.ErrorInfo{Domain: "minesweeper", Reason: reason})
	if err != nil {
		return err
	}
	return s.Err()
}

var errTryAgain = refusal(codes.Unavailable, "TRY_AGAIN")
