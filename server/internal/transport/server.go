// Package transport serves the contract over gRPC, and over HTTP for browsers and curl.
// It is the only package that knows how they buffer.
//
// Every RPC of either is served by a [call], which takes it to package admission. A new
// RPC needs nothing here, unless it is to be public or is long-lived: see method.go.
package transport

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/stats"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/periodic"
	"github.com/minesweeper/minesweeper/server/internal/telemetry"
)

// maxHeaderBytes bounds the headers of a call.
const maxHeaderBytes = 32 << 10

// Config is what a [Server] needs.
type Config struct {
	Service   pb.MinesweeperServiceServer
	Admission *admission.Controller
	// Ping decides what the health service reports.
	Ping func(context.Context) error
	Log  *slog.Logger

	// PublicPlay lets the calls that name a game through without a token.
	PublicPlay bool
	// CORSOrigins are the other web pages that may call, as browsers write them, or *.
	CORSOrigins []string
	// MaxConnectionAge is when callers are asked to connect anew; 0 is never.
	MaxConnectionAge time.Duration
	// ShutdownDelay is how long calls are still taken once health has turned NOT_SERVING for good.
	ShutdownDelay time.Duration

	// Each of these is off when it is nil.
	TLS     *tls.Config
	Metrics *telemetry.Metrics
	Traces  stats.Handler
	Page    http.Handler // serves / and the files beside it, to anyone
}

// Server serves the Minesweeper and health services, and over gRPC also reflection.
type Server struct {
	config  Config
	health  *health.Server
	grpc    *grpc.Server
	methods map[string]*method // by full name
	// httpHandlers is held for reading by each HTTP handler, and for good at the end. Closing
	// an http.Server does not wait for them, and one may even begin later.
	httpHandlers sync.RWMutex
}

// NewServer returns a server that is ready to serve.
func NewServer(config Config) *Server {
	s := &Server{config: config, health: health.NewServer(), methods: map[string]*method{}}
	s.setHealth(healthpb.HealthCheckResponse_SERVING)
	s.grpc = s.newGRPCServer()
	pb.RegisterMinesweeperServiceServer(s, config.Service)
	healthpb.RegisterHealthServer(s, s.health)
	reflection.Register(s)
	return s
}

// Serve serves until ctx ends or a listener fails. httpListener may be nil.
//
// It then stops: health turns NOT_SERVING, and after the shutdown delay streams end with
// UNAVAILABLE, and other calls get grace to finish before their connections are closed. No
// handler is running when it returns.
func (s *Server) Serve(ctx context.Context, grpcListener, httpListener net.Listener, grace time.Duration) (err error) {
	var background sync.WaitGroup
	defer background.Wait()
	running, stop := context.WithCancel(context.Background())
	defer stop()
	ctx, stopChecking := context.WithCancel(ctx)
	background.Go(func() { s.config.Admission.Run(running) })
	background.Go(func() { periodic.Run(ctx, pingInterval, func() { s.checkStore(ctx) }) })

	httpServer, failed := s.newHTTPServer(), make(chan error, 2)
	background.Go(func() { failed <- s.grpc.Serve(&admittingListener{Listener: grpcListener, config: &s.config}) })
	if httpListener != nil {
		background.Go(func() { failed <- httpServer.Serve(&admittingListener{Listener: httpListener, config: &s.config}) })
	}
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	s.config.Log.Info("stopping")
	stopChecking()
	s.health.Shutdown()
	if err == nil {
		time.Sleep(s.config.ShutdownDelay)
	}
	s.config.Admission.EndStreams()
	s.shutDown(httpServer, grace)
	return err
}

func (s *Server) shutDown(httpServer *http.Server, grace time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	var stopping sync.WaitGroup
	defer stopping.Wait()
	context.AfterFunc(ctx, s.grpc.Stop)
	stopping.Go(s.grpc.GracefulStop)
	if httpServer.Shutdown(ctx) != nil {
		_ = httpServer.Close() // its only error is the listener's, which Shutdown has closed
	}
	s.httpHandlers.Lock()
}
