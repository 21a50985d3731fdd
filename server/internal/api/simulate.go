package api

import (
	"context"
	"errors"
	"fmt"
	"io"

	"google.golang.org/grpc"

	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
)

const (
	maxSimulatedGames = 16_384
	// maxSimulatedBytes bounds the arrays of cells, which keeps a response within 4 MiB.
	maxSimulatedBytes = 3_500_000
	// maxSimulatedSeedBytes leaves room in maxSeedBytes for the game and the episode.
	maxSimulatedSeedBytes = 200
)

// Simulate never calls [admission.Release], so its games stay charged to the stream
// until that ends.
func (s *service) Simulate(stream grpc.BidiStreamingServer[pb.SimulateRequest, pb.SimulateResponse]) error {
	var sim *simulation
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if sim == nil {
			sim, err = s.startSimulation(stream.Context(), request)
		} else {
			err = stepSimulation(stream.Context(), sim, request)
		}
		if err != nil {
			return err
		}
		if err := stream.Send(sim.response); err != nil {
			return err
		}
	}
}

func (s *service) startSimulation(ctx context.Context, request *pb.SimulateRequest) (*simulation, error) {
	if request.GetSetup() == nil {
		return nil, invalid("setup", "is missing; the first request of a stream sets up its games")
	}
	setup, err := s.parseSetup(request.GetSetup())
	if err != nil {
		return nil, within("setup", err)
	}
	var sim *simulation
	err = admission.Do(ctx, admission.Cost{Kept: setup.keptBytes()}, func() error {
		sim = newSimulation(setup)
		return nil
	})
	if err != nil {
		return nil, err
	}
	sim.response.Seed = setup.header.Spec.Seed
	return sim, within("setup", advance(ctx, sim, sim.startEpisode))
}

func (s *service) parseSetup(request *pb.SimulateSetup) (simulationSetup, error) {
	setup := simulationSetup{games: int(request.Games), mines: request.IncludeMines, odds: request.IncludeOdds}
	if setup.games < 1 || setup.games > maxSimulatedGames {
		return setup, invalid("games", fmt.Sprintf("%d is not in the range 1 to %d", setup.games, maxSimulatedGames))
	}
	if err := checkLength("spec.seed", request.Spec.GetSeed(), maxSimulatedSeedBytes); err != nil {
		return setup, err
	}
	cellLimit := maxSimulatedBytes / setup.bytesPerCell()
	if setup.odds {
		cellLimit = solver.MaxCells
	}
	header, err := s.parseSpec(request.Spec, cellLimit)
	if err != nil {
		return setup, err
	}
	setup.header = header
	if most := maxSimulatedBytes / (setup.cells() * setup.bytesPerCell()); setup.games > most {
		return setup, invalid("games", fmt.Sprintf("%d games of %d cells, at %d bytes a cell, take more than %d bytes; at most %d fit",
			setup.games, setup.cells(), setup.bytesPerCell(), maxSimulatedBytes, most))
	}
	return setup, nil
}

func stepSimulation(ctx context.Context, sim *simulation, request *pb.SimulateRequest) error {
	switch {
	case request.GetSetup() != nil:
		return invalid("setup", "may only come first; open another stream for other games")
	case request.GetStep() == nil:
		return invalid("step", "is missing; every request after the setup is a step")
	}
	cells := request.GetStep().Cells
	if len(cells) != sim.games {
		return invalid("step.cells", fmt.Sprintf("has %d cells; give one for each of the %d games", len(cells), sim.games))
	}
	for i, cell := range cells {
		if (cell < 0 || int(cell) >= sim.cells()) && sim.isPlaying(i) {
			return invalid(fmt.Sprintf("step.cells[%d]", i), fmt.Sprintf("%d is not in the range 0 to %d", cell, sim.cells()-1))
		}
	}
	sim.response.Seed = ""
	return advance(ctx, sim, func(ctx context.Context, i int) error { return sim.step(ctx, i, int(cells[i])) })
}

// advance changes each game, and then brings the odds up to date.
func advance(ctx context.Context, sim *simulation, change func(ctx context.Context, game int) error) error {
	cost := admission.Cost{Kept: sim.keptBytes()}
	if err := solveInTurns(ctx, cost, sim.games, change); err != nil {
		return err
	}
	if !sim.odds {
		return nil
	}
	return solveInTurns(ctx, cost, sim.games, sim.updateOdds)
}
