package transport

import (
	"cmp"
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"connectrpc.com/connect/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// An exchange is one HTTP request and its response. Each is a call to admission, even if it
// is for a page or ends in an error, since any response can wait for a caller that reads nothing.
type exchange struct {
	call
	http.ResponseWriter
	io.Reader // the request's body
	socket    *socket
	stream    connect.ServerStream // nil unless it is an RPC
	textType  string               // the content type, if it is that of gRPC-Web's text mode

	// mu keeps admission from setting a deadline once the connection has gone on to another request.
	mu         sync.Mutex
	controller *http.ResponseController // nil by then
}

type exchangeKey struct{}

// notAnRPC is the method of all other requests. They stay pending until they end.
var notAnRPC = &method{Method: admission.Method{Public: true}}

// withExchange returns a handler that puts an [exchange] in each request's context.
func (s *Server) withExchange(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if !s.httpHandlers.TryRLock() {
			panic(http.ErrAbortHandler)
		}
		defer s.httpHandlers.RUnlock()
		e := beginExchange(w, request, cmp.Or(s.methods[request.URL.Path], notAnRPC))
		defer e.end()
		w.Header().Set("Cache-Control", "no-store")
		if age := s.config.MaxConnectionAge; age > 0 && time.Since(e.socket.opened) > age {
			w.Header().Set("Connection", "close") // HTTP/2 sends GOAWAY for it
		}
		inner := request.WithContext(context.WithValue(e.ctx, exchangeKey{}, e))
		inner.Body = http.NoBody
		next.ServeHTTP(e, inner)
		if request.ProtoMajor > 1 {
			e.Flush() // net/http would wait for the reader after the call has ended
		}
	})
}

func beginExchange(w http.ResponseWriter, request *http.Request, m *method) *exchange {
	e := &exchange{
		ResponseWriter: w,
		Reader:         request.Body,
		socket:         request.Context().Value(http.LocalAddrContextKey).(*socket),
		controller:     http.NewResponseController(w),
	}
	e.method, e.wire, e.bareBytes = m, e, int(min(request.ContentLength, admission.MaxRequestBytes+1))
	e.ctx, e.cancel = context.WithCancelCause(request.Context())
	header := admission.Header{
		Method:        m.Method,
		Authorization: request.Header["Authorization"],
		Bytes:         headerBytes(request.Header) + len(request.RequestURI),
	}
	e.ctx, e.admission = e.socket.conn.Begin(e.ctx, header, e)
	if e.admission.Err() != nil { // its headers are not charged, so it keeps only those that shape the answer
		request.Header = http.Header{"Content-Type": request.Header["Content-Type"], "Origin": request.Header["Origin"], "Sec-Fetch-Site": request.Header["Sec-Fetch-Site"]}
	}
	// gRPC-Web's text mode is its binary mode in base 64, which is all that the library sees.
	if codec, isText := strings.CutPrefix(request.Header.Get("Content-Type"), webTextType); isText {
		request.Header.Set("Content-Type", "application/grpc-web"+codec)
		e.Reader, e.textType = base64.NewDecoder(base64.StdEncoding, e.Reader), webTextType+codec
	}
	return e
}

const webTextType = "application/grpc-web-text"

func (e *exchange) end() {
	e.cancel(nil)
	e.admission.End()
	e.limitDrain()
	// net/http has the last few bytes still to write.
	e.setDeadline((*http.ResponseController).SetWriteDeadline, time.Now().Add(admission.StallTimeout))
	e.mu.Lock()
	defer e.mu.Unlock()
	e.controller = nil
}

// limitDrain gives up soon on a body that no call has read, as net/http reads on before it answers.
func (e *exchange) limitDrain() {
	if !e.received {
		e.setDeadline((*http.ResponseController).SetReadDeadline, time.Now().Add(time.Second))
	}
}

// send returns when the reply has been written.
func (e *exchange) send(reply []byte) error {
	if e.stream.Send(&reply) != nil {
		return status.Error(codes.Canceled, "the caller has left, or reads nothing")
	}
	return nil
}

func (e *exchange) Write(data []byte) (written int, err error) {
	e.admission.Queued(len(data))
	defer e.admission.Written(len(data))
	for part := range slices.Chunk(data, partBytes/3*3) { // base 64 pads none but the last
		encoded := part
		if e.textType != "" {
			encoded = base64.StdEncoding.AppendEncode(nil, part)
		}
		if _, err := e.ResponseWriter.Write(encoded); err != nil {
			return written, err
		}
		written += len(part)
		e.admission.PartWritten()
	}
	return written, nil
}

func (e *exchange) Flush() {
	e.admission.Queued(0)
	defer e.admission.Written(0)
	_ = e.controller.Flush() // if it fails, so does the next write
}

// Cancel ends only the exchange's own stream, over HTTP/2.
func (e *exchange) Cancel(cause error, abortWrite bool) {
	e.cancel(cause)
	if e.receiving.Load() || abortWrite {
		e.setDeadline((*http.ResponseController).SetReadDeadline, time.Now())
	}
	if abortWrite {
		e.setDeadline((*http.ResponseController).SetWriteDeadline, time.Now())
	}
}

func (e *exchange) setDeadline(set func(*http.ResponseController, time.Time) error, deadline time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.controller != nil {
		_ = set(e.controller, deadline) // if it fails, so does the read or write
	}
}
