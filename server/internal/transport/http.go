package transport

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"net"
	"net/http"
	"sync"
	"time"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"
	"connectrpc.com/connect/v2/connectproto"
	"github.com/rs/cors"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// serveHTTP serves the Connect protocol and gRPC-Web until the server has stopped, or
// the listener fails.
func (s *Server) serveHTTP(listener net.Listener, grace time.Duration) error {
	// http.Server.Close does not wait for handlers, and one may even begin after it, which a
	// WaitGroup does not allow. So each holds this for reading, and the end takes it for good.
	var running sync.RWMutex
	defer running.Lock()
	handler := s.httpHandler()
	server := s.newHTTPServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if !running.TryRLock() {
			panic(http.ErrAbortHandler)
		}
		defer running.RUnlock()
		handler.ServeHTTP(w, request)
	}))

	served := make(chan error, 1)
	go func() {
		if server.TLSConfig == nil {
			served <- server.Serve(listener)
		} else {
			served <- server.ServeTLS(listener, "", "")
		}
	}()
	select {
	case err := <-served:
		return errors.Join(err, server.Close())
	case <-s.stopping.Done():
	}
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		_ = server.Close() // its only error is the listener's, which Shutdown has closed
	}
	if err := <-served; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) newHTTPServer(handler http.Handler) *http.Server {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true)
	return &http.Server{
		Handler:           handler,
		Protocols:         &protocols,
		TLSConfig:         s.config.TLS.Clone(),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: 10 * time.Second,
		// This is for the bodies that no call reads. Admission times the others.
		ReadTimeout: admission.RequestTimeout + time.Second,
		IdleTimeout: 2 * time.Minute,
		HTTP2: &http.HTTP2Config{
			// Admission limits streams and their bytes. A small window for the connection
			// would fill with requests that wait to be read, and block those being read.
			MaxConcurrentStreams:          math.MaxInt32,
			MaxReceiveBufferPerConnection: math.MaxInt32,
			MaxReceiveBufferPerStream:     admission.WindowBytes,
			MaxReadFrameSize:              16 << 10,
			SendPingTimeout:               time.Minute,
			WriteByteTimeout:              admission.StallTimeout,
		},
		// What it logs are callers' faults, such as failed handshakes.
		ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelDebug),
	}
}

func (s *Server) httpHandler() http.Handler {
	services := connect.NewServer()
	s.register(connectRegistrar{server: s, services: services})
	mux := http.NewServeMux()
	connecthttp.Mount(mux, services,
		connecthttp.WithCodecs(connectCodec{connectproto.NewBinaryCodec()}, connectCodec{connectproto.NewJSONCodec()}),
		connecthttp.WithReadMaxBytes(admission.MaxRequestBytes),
		connecthttp.WithCompressors(passGzip{}),
		connecthttp.WithCompressMinBytes(math.MaxInt), // as over gRPC, only requests are compressed
	)
	if s.config.Page != nil {
		mux.Handle("GET /{$}", s.config.Page)
		mux.Handle("GET /{file}", s.config.Page)
	}
	var handler http.Handler = mux
	if len(s.config.CORSOrigins) > 0 { // to the library, none means all
		handler = cors.New(cors.Options{
			AllowedOrigins: s.config.CORSOrigins,
			AllowedMethods: []string{http.MethodGet, http.MethodPost},
			AllowedHeaders: []string{"*"},
			ExposedHeaders: []string{"grpc-status", "grpc-message", "grpc-status-details-bin", reasonTrailer, "trailer-" + reasonTrailer},
			MaxAge:         int((2 * time.Hour).Seconds()),
		}).Handler(mux)
	}
	return s.withExchange(handler)
}
