// Package transport serves the contract over gRPC, and over HTTP for browsers and curl.
// It is the only package that knows how they buffer.
//
// Every call of either goes through the two interceptors of intercept.go, which take it
// to package admission. A new RPC needs nothing here.
package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/stats"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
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
	// CORSOrigins are the web pages that may call.
	CORSOrigins []string
	// MaxConnectionAge is when callers are asked to connect anew; 0 is never.
	MaxConnectionAge time.Duration

	// Each of these is off when it is nil.
	TLS     *tls.Config
	Metrics *telemetry.Metrics
	Traces  stats.Handler
	Page    http.Handler // serves / and the files beside it, to anyone
}

// Server serves the Minesweeper and health services, and over gRPC also reflection.
type Server struct {
	config Config
	health healthService
	// stopping ends, with [admission.ErrStopping], when the server begins to stop.
	stopping context.Context
	stop     context.CancelCauseFunc
}

// NewServer returns a server that is ready to serve.
func NewServer(config Config) *Server {
	s := &Server{config: config, health: newHealthService()}
	s.stopping, s.stop = context.WithCancelCause(context.Background())
	return s
}

// register adds the services that both transports have.
func (s *Server) register(registrar grpc.ServiceRegistrar) {
	pb.RegisterMinesweeperServiceServer(registrar, s.config.Service)
	healthpb.RegisterHealthServer(registrar, s.health)
}

// Serve serves until ctx ends or a listener fails. httpListener may be nil.
//
// It then stops: health turns NOT_SERVING, streams end with UNAVAILABLE, and other calls
// get grace to finish before their connections are closed. No handler is running when
// it returns.
func (s *Server) Serve(ctx context.Context, grpcListener, httpListener net.Listener, grace time.Duration) error {
	var background sync.WaitGroup
	defer background.Wait()
	stopped, markStopped := context.WithCancel(context.Background())
	defer markStopped()
	background.Go(func() { s.config.Admission.Run(stopped) })
	background.Go(s.followStore)

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var (
		serving          sync.WaitGroup
		grpcErr, httpErr error
	)
	serving.Go(func() {
		defer cancel()
		grpcErr = s.serveGRPC(s.admitting(grpcListener, grpcRequestCopies), grace)
	})
	if httpListener != nil {
		serving.Go(func() {
			defer cancel()
			httpErr = s.serveHTTP(s.admitting(httpListener, httpRequestCopies), grace)
		})
	}
	<-ctx.Done()
	s.health.Shutdown()
	s.stop(admission.ErrStopping)
	serving.Wait()
	return errors.Join(grpcErr, httpErr)
}
