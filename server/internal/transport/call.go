package transport

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/api"
)

// reasonTrailer repeats an error's reason, for clients that cannot read its details.
const reasonTrailer = "minesweeper-reason"

// A wire moves the bytes of one call.
type wire interface {
	// Reader gives the body of the request.
	io.Reader
	// send reports the reply to admission as queued, and later as written.
	send(reply []byte) error
}

// A call is one RPC on either transport. It reads and decodes requests and encodes replies
// itself, so that admission knows each size in time, and each error has a reason.
//
// It is the grpc.ServerStream of handlers. None of them sets headers or trailers, so it
// leaves those methods out.
type call struct {
	grpc.ServerStream
	method    *method
	wire      wire
	admission *admission.Call
	ctx       context.Context
	cancel    context.CancelCauseFunc // nil for a unary gRPC call, which is spared the cost

	// json tells that requests and replies are JSON.
	json bool
	// bare tells that the body is the request, of bareBytes or -1, with no prefix.
	bare      bool
	bareBytes int
	prefix    [prefixBytes]byte
	received  bool        // a request has arrived whole
	receiving atomic.Bool // only then may a read be interrupted
}

func (c *call) Context() context.Context { return c.ctx }

// SendMsg takes what [api.Encode] does. It blocks while the reader of a stream lags.
func (c *call) SendMsg(response any) error {
	data, err := api.Encode(response, c.json)
	if err != nil {
		return err
	}
	if err := c.wire.send(data); err != nil || !c.method.Stream {
		return err
	}
	return c.admission.AwaitWritten(c.ctx)
}

// serve runs a call's handler and counts the call. It survives a panic, and returns nil for OK.
func (s *Server) serve(c *call) (result *status.Status) {
	if metrics := s.config.Metrics; metrics != nil {
		began := time.Now()
		defer func() { metrics.Finished(c.method.fullName, c.method.Stream, result.Code(), time.Since(began)) }()
	}
	if err := c.run(); err != nil {
		var fault bool
		result, fault = api.Status(err)
		if fault {
			s.config.Log.Error("a call failed", "method", c.method.fullName, "error", err)
		}
	}
	return result
}

func (c *call) run() (err error) {
	defer api.Recover(&err)
	if err := c.admission.Err(); err != nil {
		return err
	}
	err = c.method.handle(c)
	if cause := c.admission.Err(); err != nil && cause != nil {
		return cause // the handler saw only that its context ended
	}
	return err
}

// headerBytes estimates the memory of parsed headers.
func headerBytes(headers map[string][]string) (bytes int) {
	const overhead = 96 // an entry in a map, and a slice
	for name, values := range headers {
		for _, value := range values {
			bytes += len(name) + len(value) + overhead
		}
	}
	return bytes
}
