package transport

import (
	"context"
	"errors"
	"io"
	"net"
	"net/netip"
	"strings"
	"time"

	"connectrpc.com/connect/v2"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/minesweeper/minesweeper/server/internal/api"
)

// A connectRegistrar serves a gRPC service through Connect, with the same handlers and
// interceptors. It leaves out client streams, which browsers cannot make.
type connectRegistrar struct {
	server   *Server
	services *connect.Server
}

func (r connectRegistrar) RegisterService(service *grpc.ServiceDesc, implementation any) {
	for _, method := range service.Methods {
		handler := readInInterceptor(method.Handler)
		r.add("/"+service.ServiceName+"/"+method.MethodName, connect.StreamTypeUnary, func(stream *connectStream) error {
			reply, err := handler(implementation, stream.ctx, stream.RecvMsg, r.server.interceptUnary)
			if err != nil {
				return err
			}
			return stream.SendMsg(reply)
		})
	}
	for _, method := range service.Streams {
		if method.ClientStreams {
			continue
		}
		info := &grpc.StreamServerInfo{FullMethod: "/" + service.ServiceName + "/" + method.StreamName, IsServerStream: true}
		r.add(info.FullMethod, connect.StreamTypeServer, func(stream *connectStream) error {
			return r.server.interceptStream(implementation, stream, info, method.Handler)
		})
	}
}

func (r connectRegistrar) add(method string, kind connect.StreamType, serve func(*connectStream) error) {
	options, _ := methodDescriptor(method).Options().(*descriptorpb.MethodOptions)
	spec := connect.Spec{Procedure: method, StreamType: kind, IdempotencyLevel: connect.IdempotencyLevel(options.GetIdempotencyLevel())}
	r.services.Register(connect.Method{Spec: spec, Handler: func(ctx context.Context, _ connect.Spec, inner connect.ServerStream) error {
		info, _ := connect.CallInfoForServerContext(ctx)
		e := ctx.Value(exchangeKey{}).(*exchange)
		e.endCharge()
		defer e.beginCharge()

		ctx, endSpan := r.server.startSpan(grpcContext(ctx, info, e.address), method)
		stream := &connectStream{ctx: ctx, inner: inner, exchange: e, json: info.Codec == connect.CodecNameJSON}
		e.setReadDeadline(time.Time{}) // admission times the request, once its turn to be read comes
		err := serve(stream)
		if !stream.received {
			e.setReadDeadline(time.Now().Add(time.Second)) // net/http reads on before it answers
		}
		endSpan(err)
		if err == nil {
			return nil
		}
		return connectError(status.Convert(err), info)
	}})
}

// grpcContext adds what gRPC would: the caller's headers and addresses.
func grpcContext(ctx context.Context, info *connect.CallInfo, local *address) context.Context {
	headers := metadata.MD{}
	for name, values := range info.RequestHeader().All() {
		headers.Set(name, values...)
	}
	remote, _ := netip.ParseAddrPort(info.PeerAddr) // only a span shows it
	ctx = peer.NewContext(ctx, &peer.Peer{Addr: net.TCPAddrFromAddrPort(remote), LocalAddr: local})
	return metadata.NewIncomingContext(ctx, headers)
}

// startSpan tells the tracer of a call, as gRPC would.
func (s *Server) startSpan(ctx context.Context, method string) (_ context.Context, end func(error)) {
	traces := s.config.Traces
	if traces == nil {
		return ctx, func(error) {}
	}
	began := time.Now()
	ctx = traces.TagRPC(ctx, &stats.RPCTagInfo{FullMethodName: method})
	return ctx, func(err error) {
		traces.HandleRPC(ctx, &stats.End{BeginTime: began, EndTime: time.Now(), Error: err})
	}
}

// connectError converts a status, and sets its trailer. The codes have the same numbers.
func connectError(from *status.Status, info *connect.CallInfo) error {
	if reason := api.Reason(from); reason != "" {
		info.ResponseTrailer().Set(reasonTrailer, reason)
	}
	err := connect.NewError(connect.Code(from.Code()), from.Message())
	for _, detail := range from.Proto().GetDetails() {
		_, name, _ := strings.Cut(detail.GetTypeUrl(), "/")
		err = err.WithDetail(&connect.ErrorDetail{Type: name, Value: detail.GetValue()})
	}
	return err
}

// A connectStream is a Connect stream as a grpc.ServerStream. No handler sets headers or
// trailers, so it leaves those methods out.
type connectStream struct {
	grpc.ServerStream
	ctx      context.Context
	inner    connect.ServerStream
	exchange *exchange
	json     bool
	received bool // the request has been read whole
}

func (s *connectStream) Context() context.Context { return s.ctx }

func (s *connectStream) RecvMsg(request any) error {
	request.(*rawRequest).json = s.json
	err := s.inner.Receive(request)
	s.received = err == nil
	return callersFault(err)
}

// SendMsg returns when the reply has been written.
func (s *connectStream) SendMsg(message any) error {
	reply := message.(*rawReply)
	size := len(reply.data)
	s.exchange.sending = reply.call.Call
	err := s.inner.Send(reply)
	reply.call.Written(size)
	if err != nil {
		return status.Error(codes.Canceled, "the caller has left, or reads nothing")
	}
	return nil
}

// callersFault gives a failed read a status, so that it is not taken for the server's fault.
func callersFault(err error) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*connect.Error](err); ok {
		return status.Error(codes.Code(known.Code()), known.Message())
	}
	return status.FromContextError(err).Err()
}

// A connectCodec moves the bytes of a [rawRequest] or a [rawReply]. The codec within it
// has the name, and encodes the library's own messages.
type connectCodec struct {
	connect.Codec
}

func (connectCodec) UnmarshalRead(_ context.Context, from io.Reader, request any) (err error) {
	request.(*rawRequest).data, err = io.ReadAll(from)
	return err
}

func (c connectCodec) MarshalWrite(ctx context.Context, to io.Writer, message any) error {
	reply, ok := message.(*rawReply)
	if !ok {
		return c.Codec.MarshalWrite(ctx, to, message)
	}
	_, err := to.Write(reply.data)
	reply.data = nil // the library has a copy, which may wait long for its reader
	return err
}
