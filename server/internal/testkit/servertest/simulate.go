package servertest

import (
	"errors"
	"io"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A Simulation is a Simulate stream.
type Simulation struct {
	pb.MinesweeperService_SimulateClient
}

// NewSimulation opens a stream, and sends nothing on it.
func (c Client) NewSimulation() Simulation {
	c.tb.Helper()
	stream, err := c.Simulate(c.tb.Context())
	Must(c.tb, err)
	return Simulation{stream}
}

// Call sends a request and returns its response.
func (s Simulation) Call(request *pb.SimulateRequest) (*pb.SimulateResponse, error) {
	if err := s.Send(request); err != nil && !errors.Is(err, io.EOF) { // then Recv has the status
		return nil, err
	}
	return s.Recv()
}

// Setup starts the games.
func (s Simulation) Setup(setup *pb.SimulateSetup) (*pb.SimulateResponse, error) {
	return s.Call(&pb.SimulateRequest{Kind: &pb.SimulateRequest_Setup{Setup: setup}})
}

// Step reveals one cell in each game.
func (s Simulation) Step(cells ...int32) (*pb.SimulateResponse, error) {
	return s.Call(&pb.SimulateRequest{Kind: &pb.SimulateRequest_Step{Step: &pb.SimulateStep{Cells: cells}}})
}
