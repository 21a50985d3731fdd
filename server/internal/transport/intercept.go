package transport

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/api"
)

// reasonTrailer repeats an error's reason, for clients that cannot read its details.
const reasonTrailer = "minesweeper-reason"

// interceptUnary is the grpc.UnaryServerInterceptor of both transports.
func (s *Server) interceptUnary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (reply any, err error) {
	if s.config.Metrics != nil {
		defer s.config.Metrics.Took(info.FullMethod, time.Now())
	}
	err = s.guard(ctx, info.FullMethod, admission.Header{}, func(ctx context.Context, c *call) error {
		if err := c.receive(ctx, unreadRequest(ctx), request); err != nil {
			return err
		}
		response, err := handler(ctx, request)
		if err != nil {
			return err
		}
		reply, err = c.queue(response)
		return err
	})
	return reply, err
}

// interceptStream is the grpc.StreamServerInterceptor of both transports. It also ends
// the stream when the server begins to stop.
func (s *Server) interceptStream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	header := admission.Header{Stream: true, Bytes: headerBytes(stream.Context())}
	if info.IsClientStream {
		header.Bytes += admission.WindowBytes // its caller may send ahead
	}
	return s.guard(stream.Context(), info.FullMethod, header, func(ctx context.Context, c *call) error {
		ctx, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		unregister := context.AfterFunc(s.stopping, func() { cancel(admission.ErrStopping) })
		defer unregister()

		guarded := &guardedStream{ServerStream: stream, ctx: ctx, call: c}
		err := handler(service, guarded)
		switch {
		case err == nil:
			return nil
		case errors.Is(context.Cause(ctx), admission.ErrStopping):
			return admission.ErrStopping
		case guarded.sendErr != nil:
			return guarded.sendErr // some handlers hide it
		}
		return err
	})
}

// playMethods name a game, whose ID can be their only credential.
var playMethods = map[string]bool{
	pb.MinesweeperService_Reveal_FullMethodName:     true,
	pb.MinesweeperService_Play_FullMethodName:       true,
	pb.MinesweeperService_GetGame_FullMethodName:    true,
	pb.MinesweeperService_Watch_FullMethodName:      true,
	pb.MinesweeperService_ReviewGame_FullMethodName: true,
}

var healthPrefix = "/" + healthpb.Health_ServiceDesc.ServiceName + "/"

// guard admits a call and serves it. It survives a panic, and returns a status.
func (s *Server) guard(ctx context.Context, method string, header admission.Header, serve func(context.Context, *call) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		err = s.finish(ctx, method, err)
	}()

	header.Health = strings.HasPrefix(method, healthPrefix)
	header.Public = header.Health || (s.config.PublicPlay && playMethods[method])
	header.Authorization = metadata.ValueFromIncomingContext(ctx, "authorization")
	caller, _ := peer.FromContext(ctx)
	callCtx, admitted, err := caller.LocalAddr.(*address).conn.Admit(ctx, header)
	if err != nil {
		return err
	}
	defer admitted.End()
	leaveRepliesUncompressed(ctx)
	c := &call{Call: admitted, method: method}
	// gRPC does not free a reply that it is given just as its stream is reset. Each reply
	// points to c, so none is left once c is garbage.
	runtime.AddCleanup(c, (*admission.Call).Dropped, admitted)
	return serve(callCtx, c)
}

// headerBytes estimates the memory of a stream's headers. A unary call is spared the copy that
// this takes: while it waits its headers count as bytes read, and then its place bounds them.
func headerBytes(ctx context.Context) (bytes int) {
	const overhead = 32 // as HTTP/2 counts it
	headers, _ := metadata.FromIncomingContext(ctx)
	for name, values := range headers {
		for _, value := range values {
			bytes += len(name) + len(value) + overhead
		}
	}
	return bytes
}

// finish counts a call, and returns its status.
func (s *Server) finish(ctx context.Context, method string, cause error) (err error) {
	code := codes.OK
	if cause != nil {
		result, fault := api.Status(cause)
		if fault {
			s.config.Log.Error("a call failed", "method", method, "error", cause)
		}
		setReasonTrailer(ctx, result)
		code, err = result.Code(), result.Err()
	}
	if s.config.Metrics != nil {
		s.config.Metrics.Finished(method, code)
	}
	return err
}

func setReasonTrailer(ctx context.Context, of *status.Status) {
	if reason := api.Reason(of); reason != "" {
		_ = grpc.SetTrailer(ctx, metadata.Pairs(reasonTrailer, reason)) // the caller may have left
	}
}

// A guardedStream passes its messages through its call.
type guardedStream struct {
	grpc.ServerStream
	ctx     context.Context
	call    *call
	sendErr error
}

func (s *guardedStream) Context() context.Context { return s.ctx }

func (s *guardedStream) RecvMsg(request any) error {
	return s.call.receive(s.ctx, s.ServerStream.RecvMsg, request)
}

// SendMsg blocks while the reader lags. gRPC's own returns as soon as a message of any
// size is queued.
func (s *guardedStream) SendMsg(response any) error {
	reply, err := s.call.queue(response)
	if err != nil {
		return err
	}
	if err := s.ServerStream.SendMsg(reply); err != nil {
		return err
	}
	s.sendErr = s.call.AwaitWritten(s.ctx)
	return s.sendErr
}
