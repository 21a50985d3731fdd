package transport

import (
	"context"
	"errors"
	"time"

	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
)

const (
	pingInterval = 500 * time.Millisecond
	pingTimeout  = 2 * time.Second
)

// healthService is the standard one, but a Watch that a stop ends hears NOT_SERVING first.
type healthService struct {
	*health.Server
}

func newHealthService() healthService {
	h := healthService{health.NewServer()}
	h.set(healthpb.HealthCheckResponse_SERVING)
	return h
}

func (h healthService) set(state healthpb.HealthCheckResponse_ServingStatus) {
	h.SetServingStatus("", state)
	h.SetServingStatus(pb.MinesweeperService_ServiceDesc.ServiceName, state)
}

func (h healthService) Watch(request *healthpb.HealthCheckRequest, stream healthpb.Health_WatchServer) error {
	watch := &healthWatch{Health_WatchServer: stream}
	err := h.Server.Watch(request, watch)
	stopping := errors.Is(context.Cause(stream.Context()), admission.ErrStopping)
	if stopping && watch.last != healthpb.HealthCheckResponse_NOT_SERVING {
		_ = stream.Send(&healthpb.HealthCheckResponse{Status: healthpb.HealthCheckResponse_NOT_SERVING})
	}
	return err
}

// A healthWatch remembers what it sent last.
type healthWatch struct {
	healthpb.Health_WatchServer
	last healthpb.HealthCheckResponse_ServingStatus
}

func (w *healthWatch) Send(response *healthpb.HealthCheckResponse) error {
	w.last = response.Status
	return w.Health_WatchServer.Send(response)
}

// Ready reports whether the health service says SERVING.
func (s *Server) Ready() bool {
	response, err := s.health.Check(context.Background(), &healthpb.HealthCheckRequest{})
	return err == nil && response.Status == healthpb.HealthCheckResponse_SERVING
}

// followStore reports NOT_SERVING while the store takes no writes.
func (s *Server) followStore() {
	ticks := time.Tick(pingInterval)
	for {
		select {
		case <-ticks:
		case <-s.stopping.Done():
			return
		}
		ctx, cancel := context.WithTimeout(s.stopping, pingTimeout)
		err := s.config.Ping(ctx)
		cancel()
		switch {
		case s.stopping.Err() != nil:
		case err == nil && !s.Ready():
			s.config.Log.Info("the store is back")
			s.health.set(healthpb.HealthCheckResponse_SERVING)
		case err != nil && s.Ready():
			s.config.Log.Error("the store is out of reach", "error", err)
			s.health.set(healthpb.HealthCheckResponse_NOT_SERVING)
		}
	}
}
