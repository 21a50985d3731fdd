package servertest

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"connectrpc.com/connect/v2/connectproto"
	spb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// ConnectHTTP is [OverHTTP] for an address, over HTTP/1.1 in plain text.
func ConnectHTTP(tb testing.TB, address string, options ...connecthttp.Option) Client {
	return OverHTTP(tb, &http.Transport{}, "http://"+address, options...)
}

// OverHTTP returns a client that calls a base URL with the Connect protocol, unless an
// option picks another. Its errors are gRPC statuses, so tests can be the same for both.
func OverHTTP(tb testing.TB, transport *http.Transport, url string, options ...connecthttp.Option) Client {
	tb.Cleanup(transport.CloseIdleConnections)
	options = append(options, connecthttp.WithReadMaxBytes(0)) // JSON is larger than the contract's limit
	client := connect.NewClient(connecthttp.NewTransport(&http.Client{Transport: transport}, url, options...))
	return over(tb, httpConn{client: client})
}

type httpConn struct {
	client *connect.Client
}

func (c httpConn) Invoke(ctx context.Context, method string, request, reply any, _ ...grpc.CallOption) error {
	return asStatus(c.client.CallUnary(withHeaders(ctx), connect.Spec{Procedure: method}, request, reply))
}

func (c httpConn) NewStream(ctx context.Context, _ *grpc.StreamDesc, method string, _ ...grpc.CallOption) (grpc.ClientStream, error) {
	stream, err := c.client.CallClientStream(withHeaders(ctx), connect.Spec{Procedure: method, StreamType: connect.StreamTypeServer})
	return httpStream{stream: stream}, asStatus(err)
}

func withHeaders(ctx context.Context) context.Context {
	headers, _ := metadata.FromOutgoingContext(ctx)
	ctx, info := connect.NewClientContext(ctx)
	for name, values := range headers {
		info.RequestHeader().SetValues(name, values)
	}
	return ctx
}

type httpStream struct {
	grpc.ClientStream
	stream connect.ClientStream
}

func (s httpStream) SendMsg(request any) error { return asStatus(s.stream.Send(request)) }

func (s httpStream) CloseSend() error { return asStatus(s.stream.CloseSend()) }

func (s httpStream) RecvMsg(reply any) error { return asStatus(s.stream.Receive(reply)) }

func asStatus(err error) error {
	if errors.Is(err, io.EOF) {
		return io.EOF
	}
	failure, ok := errors.AsType[*connect.Error](err)
	if !ok {
		return err
	}
	result := &spb.Status{Code: int32(failure.Code()), Message: failure.Message()}
	for _, detail := range failure.Details() {
		result.Details = append(result.Details, connectproto.ErrorDetailToAny(detail))
	}
	return status.ErrorProto(result)
}
