package minesweeper

import (
	"context"
	cryptorand "crypto/rand"
	"math/rand/v2"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/connectivity"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

const (
	firstPause   = 50 * time.Millisecond
	longestPause = time.Second
)

// invoke is the interceptor that sends a unary call until it succeeds, fails for
// good, or has been tried for long enough.
func (c *Client) invoke(
	ctx context.Context, method string, message, reply any, conn *grpc.ClientConn, send grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	request, isMove := withRequestID(message.(proto.Message))
	var server peer.Peer
	options = append([]grpc.CallOption{grpc.Peer(&server)}, options...)
	var firstFailure time.Time
	for failures := 0; ; failures++ {
		err := send(ctx, method, request, reply, conn, options...)
		if server.Addr != nil {
			c.reached.Store(true)
		}
		if err == nil || !c.isTemporary(ctx, request, err) {
			return err
		}
		if !isMove && !c.reached.Load() {
			return err
		}
		if failures == 0 {
			firstFailure = time.Now()
		}
		if time.Since(firstFailure) > c.retryFor {
			return err
		}
		if err := pause(ctx, failures); err != nil {
			return err
		}
	}
}

// withRequestID gives a move, which is any request with a field for one, a request_id if
// it has none. It does so in a copy, since the caller may send the same message again
// as a new move.
func withRequestID(request proto.Message) (_ proto.Message, isMove bool) {
	message := request.ProtoReflect()
	field := message.Descriptor().Fields().ByName("request_id")
	if field != nil && message.IsValid() && !message.Has(field) {
		request = proto.Clone(request)
		request.ProtoReflect().Set(field, protoreflect.ValueOfString(cryptorand.Text()))
	}
	return request, field != nil
}

// isTemporary reports whether a request that failed with err may succeed later.
func (c *Client) isTemporary(ctx context.Context, request proto.Message, err error) bool {
	if ctx.Err() != nil || c.conn.GetState() == connectivity.Shutdown {
		return false
	}
	if errorInfo(err) != nil {
		return Reason(err) == pb.ErrorReason_ERROR_REASON_TRY_AGAIN
	}
	// Proxies and transports report a lost server under any of these codes.
	switch status.Code(err) {
	case codes.Unavailable, codes.Canceled, codes.DeadlineExceeded, codes.Unknown:
		return true
	case codes.Internal:
		// It is also gRPC's code for a request that cannot be encoded.
		_, err := proto.Marshal(request)
		return err == nil
	}
	return false
}

// pause waits longer after each failure, and by a random share so that clients do
// not return all at once. It returns a status if ctx ends first.
func pause(ctx context.Context, failures int) error {
	limit := min(firstPause<<min(failures, 10), longestPause)
	select {
	case <-time.After(limit/2 + rand.N(limit/2)):
		return nil
	case <-ctx.Done():
		return status.FromContextError(ctx.Err()).Err()
	}
}
