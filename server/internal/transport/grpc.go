package transport

import (
	"errors"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/tuning"
)

// serveGRPC serves until the server has stopped, or the listener fails.
func (s *Server) serveGRPC(listener net.Listener, grace time.Duration) error {
	options := append(tuning.ServerOptions(),
		grpc.UnaryInterceptor(s.interceptUnary),
		grpc.StreamInterceptor(s.interceptStream),
		grpc.ForceServerCodecV2(grpcCodec{}),
		grpc.RPCDecompressor(passGzip{}), //nolint:staticcheck // its successor is global, and would reach the OTLP exporter
		grpc.MaxRecvMsgSize(admission.MaxRequestBytes),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.ConnectionTimeout(10*time.Second),
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute, MaxConnectionAge: s.config.MaxConnectionAge}),
		// Clients may ping every 5 s, and their pings do not arrive evenly.
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 2 * time.Second, PermitWithoutStream: true}),
		grpc.WaitForHandlers(true), // the store must outlive them
	)
	if s.config.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(s.config.TLS)))
	}
	if s.config.Traces != nil {
		options = append(options, grpc.StatsHandler(s.config.Traces))
	}
	server := grpc.NewServer(options...)
	s.register(unreadRegistrar{server})
	reflection.Register(server)

	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	select {
	case err := <-served:
		server.Stop()
		return err
	case <-s.stopping.Done():
	}
	deadline := time.AfterFunc(grace, server.Stop)
	defer deadline.Stop()
	server.GracefulStop()
	if err := <-served; !errors.Is(err, grpc.ErrServerStopped) { // that is a stop before the start
		return err
	}
	return nil
}
