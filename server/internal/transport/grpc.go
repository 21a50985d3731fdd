package transport

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/api"
	"github.com/minesweeper/minesweeper/server/internal/tuning"
)

func (s *Server) newGRPCServer() *grpc.Server {
	options := append(tuning.ServerOptions(),
		grpc.ForceServerCodecV2(grpcCodec{}),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.ConnectionTimeout(10*time.Second),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute, MaxConnectionAge: s.config.MaxConnectionAge}),
		// Clients may ping every 5 s, and their pings do not arrive evenly.
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 2 * time.Second, PermitWithoutStream: true}),
		grpc.WaitForHandlers(true), // the store must outlive them
	)
	if s.config.Traces != nil {
		options = append(options, grpc.StatsHandler(s.config.Traces))
	}
	return grpc.NewServer(options...)
}

func (s *Server) serveGRPCCall(m *method, stream grpc.ServerStream) error {
	w, ctx := newGRPCWire(m, stream), stream.Context()
	if m.Stream {
		ctx, w.cancel = context.WithCancelCause(ctx)
		defer w.cancel(nil)
	}
	headers, _ := metadata.FromIncomingContext(ctx) // every call has some
	header := admission.Header{Method: m.Method, Authorization: headers["authorization"], Bytes: headerBytes(headers)}
	w.ctx, w.admission = grpcConn(ctx).Begin(ctx, header, w)
	defer w.admission.End()
	result := s.serve(&w.call)
	if result != nil {
		w.end(result)
	}
	return result.Err()
}

// Cancel has no write to abort, as gRPC only queues replies.
func (w *grpcWire) Cancel(cause error, _ bool) {
	if w.cancel != nil {
		w.cancel(cause)
	}
	if w.receiving.Load() {
		result, _ := api.Status(cause)
		w.end(result)
	}
}

// end sends a status, unless the call has one already.
func (w *grpcWire) end(result *status.Status) {
	w.ending.Do(func() {
		if reason := api.Reason(result); reason != "" {
			w.stream.SetTrailer(metadata.Pairs(reasonTrailer, reason))
		}
		_ = w.transport.WriteStatus(result) // the caller may have left
	})
}
