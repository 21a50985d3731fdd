package transport

// This file holds all that relies on how grpc-go behaves, beyond what its API promises.
// Each reliance names the test that fails if a new version behaves otherwise.

import (
	"context"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"

	"github.com/minesweeper/minesweeper/server/internal/tuning"
)

// An unreadRegistrar registers services whose unary interceptor runs before the request
// is read, as a stream's does. gRPC would read and decode it first, with no limit on time
// and whoever the caller is.
//
// It relies on generated handlers giving the interceptor the message that they asked to
// have decoded: TestACallIsRefusedUnread.
type unreadRegistrar struct {
	grpc.ServiceRegistrar
}

func (r unreadRegistrar) RegisterService(service *grpc.ServiceDesc, implementation any) {
	unread := *service
	unread.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		unread.Methods[i].Handler = readInInterceptor(method.Handler)
	}
	r.ServiceRegistrar.RegisterService(&unread, implementation)
}

func readInInterceptor(handler grpc.MethodHandler) grpc.MethodHandler {
	return func(service any, ctx context.Context, read func(any) error, interceptor grpc.UnaryServerInterceptor) (any, error) {
		tuning.GrowStack()
		ctx = context.WithValue(ctx, readKey{}, readFunc(read))
		return handler(service, ctx, func(any) error { return nil }, interceptor)
	}
}

type readKey struct{}

// unreadRequest returns the function that reads a unary call's request.
func unreadRequest(ctx context.Context) readFunc { return ctx.Value(readKey{}).(readFunc) }

// grpcStream holds methods that gRPC's stream has beyond grpc.ServerTransportStream. The
// public ways to do their jobs cost every small call too much.
//
// It relies on their being there: TestARequestThatDoesNotArriveIsEndedAndHoldsNobodyUp.
type grpcStream interface {
	WriteStatus(*status.Status) error
	RecvCompress() string
}

// endStream ends a call whose handler is still waiting for a request.
func endStream(ctx context.Context, result *status.Status) {
	_ = grpc.ServerTransportStreamFromContext(ctx).(grpcStream).WriteStatus(result) // the caller may have left
}

// leaveRepliesUncompressed keeps gRPC from answering a compressed request in kind, since
// a compressed reply is a private copy that nothing can account for.
func leaveRepliesUncompressed(ctx context.Context) {
	stream, isGRPC := grpc.ServerTransportStreamFromContext(ctx).(grpcStream)
	if isGRPC && stream.RecvCompress() != "" {
		_ = grpc.SetSendCompressor(ctx, encoding.Identity) // the caller may have left
	}
}

// grpcCodec moves the bytes of a [rawRequest] or a [rawReply].
type grpcCodec struct{}

func (grpcCodec) Name() string { return "proto" }

func (grpcCodec) Unmarshal(data mem.BufferSlice, request any) error {
	request.(*rawRequest).data = data.Materialize()
	return nil
}

// partBytes is how much of a large reply counts as progress.
const partBytes = 32 << 10

// Marshal follows each part of a reply with an empty buffer, whose pool then tells when
// gRPC has freed it.
//
// It relies on gRPC freeing a message's buffers in order, as it writes them or when the
// stream is reset: TestUnreadRepliesStayCharged and TestASlowReaderIsNotCutOff.
func (grpcCodec) Marshal(message any) (mem.BufferSlice, error) {
	reply := message.(*rawReply)
	buffers := make(mem.BufferSlice, 0, 2*(1+len(reply.data)/partBytes))
	rest := reply.data
	for len(rest) > partBytes {
		buffers = append(buffers, mem.SliceBuffer(rest[:partBytes]), mem.NewBuffer(&marker, partPool{call: reply.call}))
		rest = rest[partBytes:]
	}
	return append(buffers, mem.SliceBuffer(rest), mem.NewBuffer(&marker, (*replyPool)(reply))), nil
}

// marker has a capacity because gRPC returns no small buffer to its pool.
var marker = make([]byte, 0, partBytes)

type partPool struct {
	call *call
}

func (partPool) Get(int) *[]byte { return &marker }

func (p partPool) Put(*[]byte) { p.call.Progressed() }

type replyPool rawReply

func (*replyPool) Get(int) *[]byte { return &marker }

func (p *replyPool) Put(*[]byte) { p.call.Written(len(p.data)) }
