package transport

import (
	"context"
	"time"

	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

const (
	pingInterval = 500 * time.Millisecond
	pingTimeout  = 2 * time.Second
)

func (s *Server) setHealth(state healthpb.HealthCheckResponse_ServingStatus) {
	s.health.SetServingStatus("", state)
	s.health.SetServingStatus(pb.MinesweeperService_ServiceDesc.ServiceName, state)
}

// Ready reports whether the health service says SERVING.
func (s *Server) Ready() bool {
	response, err := s.health.Check(context.Background(), &healthpb.HealthCheckRequest{})
	return err == nil && response.Status == healthpb.HealthCheckResponse_SERVING
}

// checkStore reports NOT_SERVING while the store takes no writes.
func (s *Server) checkStore(ctx context.Context) {
	ping, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	switch err := s.config.Ping(ping); {
	case ctx.Err() != nil:
	case err == nil && !s.Ready():
		s.config.Log.Info("the store is back")
		s.setHealth(healthpb.HealthCheckResponse_SERVING)
	case err != nil && s.Ready():
		s.config.Log.Error("the store is out of reach", "error", err)
		s.setHealth(healthpb.HealthCheckResponse_NOT_SERVING)
	}
}
