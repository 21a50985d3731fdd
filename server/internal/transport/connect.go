package transport

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"connectrpc.com/connect/v2/connectproto"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"

	"github.com/minesweeper/minesweeper/server/internal/api"
)

// connectHandler serves the Connect protocol and gRPC-Web. The library picks the protocol and
// frames replies, but a call reads its request itself.
func (s *Server) connectHandler() http.Handler {
	services := connect.NewServer()
	for _, m := range s.methods {
		spec := connect.Spec{Procedure: m.fullName, StreamType: connect.StreamTypeUnary}
		if m.Stream {
			spec.StreamType = connect.StreamTypeServer
		}
		services.Register(connect.Method{Spec: spec, Handler: s.serveConnectCall})
	}
	library := http.NewServeMux()
	connecthttp.Mount(library, services,
		connecthttp.WithCodecs(connectCodec{connectproto.NewBinaryCodec()}, connectCodec{connectproto.NewJSONCodec()}),
		connecthttp.WithCompressMinBytes(math.MaxInt), // as over gRPC, only requests are compressed
	)
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if m := s.methods[request.URL.Path]; m == nil || m.ClientStream { // which browsers cannot make
			writeError(w, request, connect.CodeUnimplemented, fmt.Sprintf("there is no method %.100q over HTTP", request.URL.Path))
			return
		}
		library.ServeHTTP(w, request)
	})
}

// writeError answers in whichever protocol the request has.
func writeError(w http.ResponseWriter, request *http.Request, code connect.Code, message string) {
	_ = connecthttp.NewErrorWriter().Write(w, request, connect.NewError(code, message)) // the caller may have left
}

func (s *Server) serveConnectCall(ctx context.Context, _ connect.Spec, stream connect.ServerStream) error {
	info, _ := connect.CallInfoForServerContext(ctx)
	e := ctx.Value(exchangeKey{}).(*exchange)
	e.stream = stream
	e.json = info.Codec == connect.CodecNameJSON
	e.bare = info.Protocol == connect.ProtocolNameConnect && !e.method.Stream
	if e.method.Stream {
		e.Header().Set("X-Accel-Buffering", "no") // or nginx holds updates back
	}
	if e.textType != "" {
		e.Header().Set("Content-Type", e.textType)
	}

	var endSpan func(error)
	e.ctx, endSpan = s.startSpan(ctx, info, e)
	result := s.serve(&e.call)
	e.limitDrain()
	endSpan(result.Err())
	if result == nil {
		return nil
	}
	e.admission.Failed()
	return connectError(result, info)
}

// startSpan tells the tracer of a call, with the headers and addresses that gRPC would give it.
func (s *Server) startSpan(ctx context.Context, info *connect.CallInfo, e *exchange) (_ context.Context, end func(error)) {
	traces := s.config.Traces
	if traces == nil {
		return ctx, func(error) {}
	}
	headers := metadata.MD{}
	for name, values := range info.RequestHeader().All() {
		headers.Set(name, values...)
	}
	remote, _ := netip.ParseAddrPort(info.PeerAddr) // only a span shows it
	ctx = peer.NewContext(metadata.NewIncomingContext(ctx, headers), &peer.Peer{Addr: net.TCPAddrFromAddrPort(remote), LocalAddr: e.socket})
	began := time.Now()
	ctx = traces.TagRPC(ctx, &stats.RPCTagInfo{FullMethodName: e.method.fullName})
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

// A connectCodec moves the bytes of a reply that is already encoded. The codec within it
// has the name, and encodes the library's own messages.
type connectCodec struct {
	connect.Codec
}

func (c connectCodec) MarshalWrite(ctx context.Context, to io.Writer, message any) error {
	reply, ok := message.(*[]byte)
	if !ok {
		return c.Codec.MarshalWrite(ctx, to, message)
	}
	_, err := to.Write(*reply)
	*reply = nil // the library has a copy, which may wait long for its reader
	return err
}
