package transport

// This file holds all that relies on how grpc-go behaves, beyond what its API promises.
// Each reliance names the test that fails if a new version behaves otherwise.

import (
	"context"
	"path"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	_ "google.golang.org/grpc/encoding/gzip" // without it, gRPC refuses what a call would unzip itself
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// RegisterService makes the server a registrar whose every method is guarded. It describes
// each to gRPC as a stream, since gRPC would send a unary reply only after its handler has returned.
//
// It relies on gRPC taking a stream that streams neither way: TestACallIsRefusedUnread.
func (s *Server) RegisterService(service *grpc.ServiceDesc, implementation any) {
	guarded := *service
	guarded.Methods, guarded.Streams = nil, nil
	for _, m := range s.newMethods(service, implementation) {
		s.methods[m.fullName] = m
		handler := func(_ any, stream grpc.ServerStream) error { return s.serveGRPCCall(m, stream) }
		guarded.Streams = append(guarded.Streams, grpc.StreamDesc{StreamName: path.Base(m.fullName), ServerStreams: m.Stream, ClientStreams: m.ClientStream, Handler: handler})
	}
	s.grpc.RegisterService(&guarded, implementation)
}

// GetServiceInfo is for reflection.
func (s *Server) GetServiceInfo() map[string]grpc.ServiceInfo { return s.grpc.GetServiceInfo() }

// grpcConn returns the connection of a call.
//
// It relies on a peer's address being the very value that the socket gave: any test of a call.
func grpcConn(ctx context.Context) *admission.Conn {
	caller, _ := peer.FromContext(ctx)
	return caller.LocalAddr.(*socket).conn
}

// grpcStream holds methods that gRPC's stream has beyond grpc.ServerTransportStream.
type grpcStream interface {
	// ReadMessageHeader is the only way to learn a request's size before it is buffered.
	//
	// It relies on the method filling a slice of any length, with flow control holding back
	// what has not been asked for: TestLargeRequestsAreReadAFewAtATime.
	ReadMessageHeader([]byte) error
	// WriteStatus ends a call that is waiting for its request.
	//
	// It relies on that being safe from another goroutine:
	// TestARequestThatDoesNotArriveIsEndedAndHoldsNobodyUp.
	WriteStatus(*status.Status) error
	RecvCompress() string
}

// A grpcWire is the wire of a gRPC call.
type grpcWire struct {
	call
	stream    grpc.ServerStream
	transport grpcStream
	ending    sync.Once
}

func newGRPCWire(m *method, stream grpc.ServerStream) *grpcWire {
	ctx := stream.Context()
	w := &grpcWire{stream: stream, transport: grpc.ServerTransportStreamFromContext(ctx).(grpcStream)}
	w.method, w.wire = m, w
	if w.transport.RecvCompress() != "" {
		// gRPC would answer in kind, with a copy that nothing accounts for: TestUnreadRepliesStayCharged.
		_ = grpc.SetSendCompressor(ctx, encoding.Identity) // the caller may have left
	}
	return w
}

func (w *grpcWire) Read(buffer []byte) (int, error) {
	if err := w.transport.ReadMessageHeader(buffer); err != nil {
		return 0, err
	}
	return len(buffer), nil
}

// send hands a reply to gRPC, which does not free one that it gets just as its stream is reset.
//
// It relies on the stream's context having ended by then: TestCancelledCallsLeaveNothingCharged.
// It relies on gRPC not blocking until 64 KiB are queued: TestAStreamThatTakesNothingIsCutOff.
func (w *grpcWire) send(data []byte) error {
	reply := &grpcReply{data: data, call: w.admission}
	w.admission.Queued(len(data))
	err := w.stream.SendMsg(reply)
	if err != nil || w.stream.Context().Err() != nil {
		reply.Put(nil)
	}
	return err
}

// grpcCodec moves the bytes of a [grpcReply]. Requests do not pass through it.
type grpcCodec struct {
	encoding.CodecV2
}

func (grpcCodec) Name() string { return "proto" }

// partBytes is how much of a large reply counts as progress.
const partBytes = 32 << 10

// Marshal follows each part of a reply with an empty buffer, whose pool then tells when
// gRPC has freed it.
//
// It relies on gRPC freeing a message's buffers in order, as it writes them or when the
// stream is reset: TestUnreadRepliesStayCharged and TestASlowReaderIsNotCutOff.
func (grpcCodec) Marshal(message any) (mem.BufferSlice, error) {
	reply := message.(*grpcReply)
	buffers, rest := make(mem.BufferSlice, 0, 2), mem.SliceBuffer(reply.data)
	for ; len(rest) > partBytes; rest = rest[partBytes:] {
		buffers = append(buffers, rest[:partBytes], mem.NewBuffer(&marker, partPool{reply}))
	}
	return append(buffers, rest, mem.NewBuffer(&marker, reply)), nil
}

// marker has a capacity because gRPC returns no small buffer to its pool.
var marker = make([]byte, 0, partBytes)

// A grpcReply is the pool of its own last marker.
type grpcReply struct {
	data    []byte
	call    *admission.Call
	written atomic.Bool
}

func (*grpcReply) Get(int) *[]byte { return &marker }

func (r *grpcReply) Put(*[]byte) {
	if !r.written.Swap(true) {
		r.call.Written(len(r.data))
	}
}

type partPool struct {
	*grpcReply
}

func (p partPool) Put(*[]byte) { p.call.PartWritten() }
