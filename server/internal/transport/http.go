package transport

import (
	"log/slog"
	"math"
	"net/http"
	"time"

	"connectrpc.com/connect/v2"
	"github.com/rs/cors"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// newHTTPServer returns the server of the Connect protocol, gRPC-Web and the page.
func (s *Server) newHTTPServer() *http.Server {
	mux := http.NewServeMux()
	mux.Handle("POST /{service}/{method}", s.connectHandler())
	if s.config.Page != nil {
		mux.Handle("GET /{$}", s.config.Page)
		mux.Handle("GET /{file}", s.config.Page)
	}
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetUnencryptedHTTP2(true) // a socket hides its TLS
	return &http.Server{
		Handler:           s.withExchange(s.withOrigins(mux)),
		ConnState:         followHTTPState,
		Protocols:         &protocols,
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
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
		// What it logs are callers' faults, such as malformed frames.
		ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelDebug),
	}
}

// withOrigins lets browsers call from the server's own origin and from those that are
// named, and from no other. CORS alone would hide the reply, but not always stop the call.
func (s *Server) withOrigins(next http.Handler) http.Handler {
	var protection http.CrossOriginProtection
	options := cors.Options{
		AllowedOrigins: s.config.CORSOrigins,
		AllowedMethods: []string{http.MethodPost},
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"grpc-status", "grpc-message", "grpc-status-details-bin", reasonTrailer, "trailer-" + reasonTrailer},
		MaxAge:         int((2 * time.Hour).Seconds()),
	}
	if len(options.AllowedOrigins) == 0 { // to the library, none means all
		options.AllowOriginFunc = func(string) bool { return false }
	}
	origins := cors.New(options)
	return origins.Handler(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if protection.Check(request) != nil && !origins.OriginAllowed(request) {
			writeError(w, request, connect.CodePermissionDenied,
				"this page's origin may not call; name it with --cors-origin, or have your proxy pass on the Host header")
			return
		}
		next.ServeHTTP(w, request)
	}))
}
