package transport

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// An exchange is one HTTP request and its response. As a ResponseWriter it gives each
// part of a reply a deadline, which over HTTP/2 ends only its own stream.
type exchange struct {
	http.ResponseWriter
	controller *http.ResponseController
	address    *address
	// sending is the call whose reply is being written, if there is one.
	sending *admission.Call
	// endCharge undoes the latest [exchange.beginCharge].
	endCharge func()
}

type exchangeKey struct{}

// withExchange returns a handler that puts an [exchange] in each request's context.
func (s *Server) withExchange(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		e := &exchange{
			ResponseWriter: w,
			controller:     http.NewResponseController(w),
			address:        request.Context().Value(http.LocalAddrContextKey).(*address),
		}
		w.Header().Set("Cache-Control", "no-store")
		if age := s.config.MaxConnectionAge; age > 0 && time.Since(e.address.opened) > age {
			w.Header().Set("Connection", "close") // HTTP/2 sends GOAWAY for it
		}
		e.beginCharge()
		defer func() { e.endCharge() }()
		next.ServeHTTP(e, request.WithContext(context.WithValue(request.Context(), exchangeKey{}, e)))
		if request.ProtoMajor > 1 {
			e.Flush() // net/http would wait for the reader after the charge has ended
			e.extendDeadline()
		}
	})
}

// beginCharge charges the connection for the exchange while no call pays for it, as an
// error too can wait for a caller that reads nothing.
func (e *exchange) beginCharge() { e.endCharge = e.address.conn.ChargeGoroutine() }

func (e *exchange) Write(data []byte) (written int, err error) {
	for part := range slices.Chunk(data, partBytes) {
		e.extendDeadline()
		n, err := e.ResponseWriter.Write(part)
		written += n
		if err != nil {
			return written, err
		}
		if n == partBytes && e.sending != nil {
			e.sending.Progressed()
		}
	}
	return written, nil
}

// Flush leaves no deadline, as a stream may then be quiet for any time.
func (e *exchange) Flush() {
	e.extendDeadline()
	if e.controller.Flush() == nil {
		_ = e.controller.SetWriteDeadline(time.Time{})
	}
}

func (e *exchange) extendDeadline() {
	_ = e.controller.SetWriteDeadline(time.Now().Add(admission.StallTimeout)) // if it fails, so does the write
}

func (e *exchange) setReadDeadline(deadline time.Time) {
	_ = e.controller.SetReadDeadline(deadline) // if it fails, so does the read
}
