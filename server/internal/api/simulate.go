package api

import (
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"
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
	// minGamesPerCore is about how many moves it takes to repay waking another core.
	minGamesPerCore = 128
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
		if err := stream.SendMsg(sim); err != nil {
			return err
		}
	}
}

func (s *service) startSimulation(ctx context.Context, request *pb.SimulateRequest) (*simulation, error) {
	if request.GetSetup() == nil {
		return nil, invalid("setup", "is missing; the first request of a stream sets up its games")
	}
	sim, err := s.parseSetup(request.GetSetup())
	if err != nil {
		return nil, within("setup", err)
	}
	if err := admission.Do(ctx, sim.cost(), sim.allocate); err != nil {
		return nil, err
	}
	return sim, within("setup", advance(ctx, sim, sim.startEpisode))
}

func (s *service) parseSetup(setup *pb.SimulateSetup) (*simulation, error) {
	if setup.Games < 1 || setup.Games > maxSimulatedGames {
		return nil, invalid("games", fmt.Sprintf("%d is not in the range 1 to %d", setup.Games, maxSimulatedGames))
	}
	if err := checkLength("spec.seed", setup.Spec.GetSeed(), maxSimulatedSeedBytes); err != nil {
		return nil, err
	}
	cellLimit := maxSimulatedBytes / bytesPerCell(setup)
	if setup.IncludeOdds {
		cellLimit = solver.MaxCells
	}
	header, err := s.parseSpec(setup.Spec, cellLimit)
	if err != nil {
		return nil, err
	}
	sim := &simulation{Header: header, setup: setup}
	if most := maxSimulatedBytes / (sim.cells() * bytesPerCell(setup)); int(setup.Games) > most {
		return nil, invalid("games", fmt.Sprintf("%d games of %d cells, at %d bytes a cell, take more than %d bytes; at most %d fit",
			setup.Games, sim.cells(), bytesPerCell(setup), maxSimulatedBytes, most))
	}
	return sim, nil
}

func stepSimulation(ctx context.Context, sim *simulation, request *pb.SimulateRequest) error {
	switch {
	case request.GetSetup() != nil:
		return invalid("setup", "may only come first; open another stream for other games")
	case request.GetStep() == nil:
		return invalid("step", "is missing; every request after the setup is a step")
	}
	cells := request.GetStep().Cells
	if len(cells) != len(sim.games) {
		return invalid("step.cells", fmt.Sprintf("has %d cells; give one for each of the %d games", len(cells), len(sim.games)))
	}
	for i, cell := range cells {
		if (cell < restartCell || int(cell) >= sim.cells()) && sim.isPlaying(i) {
			return invalid(fmt.Sprintf("step.cells[%d]", i), fmt.Sprintf("%d is not in the range %d to %d", cell, restartCell, sim.cells()-1))
		}
	}
	sim.response.Seed = ""
	return advance(ctx, sim, func(ctx context.Context, i int) error { return sim.step(ctx, i, int(cells[i])) })
}

// advance changes each game, and brings its odds up to date. It splits the games among the
// cores. Each part waits for slots of its own, so on a busy server they run one after another.
func advance(ctx context.Context, sim *simulation, change func(ctx context.Context, game int) error) error {
	parts := max(1, min(len(sim.games)/minGamesPerCore, admission.Cores()))
	group, ctx := errgroup.WithContext(ctx)
	for part := range parts {
		first, end := len(sim.games)*part/parts, len(sim.games)*(part+1)/parts
		forEachGame := func(work func(ctx context.Context, game int) error) error {
			return solverSlots.run(ctx, sim.cost(), end-first, func(ctx context.Context, i int) error { return work(ctx, first+i) })
		}
		group.Go(func() (err error) {
			defer Recover(&err) // the transport recovers only the handler's own goroutine
			if err := forEachGame(change); err != nil || !sim.setup.IncludeOdds {
				return err
			}
			return forEachGame(sim.updateOdds)
		})
	}
	return group.Wait()
}
