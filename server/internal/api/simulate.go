package api

import (
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"github.com/minesweeper/minesweeper/engine"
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
	sim.response.Seed = setup.spec.Seed
	return sim, within("setup", advance(ctx, sim, sim.startEpisode))
}

func (s *service) parseSetup(request *pb.SimulateSetup) (simulationSetup, error) {
	setup := simulationSetup{gameCount: int(request.Games), mines: request.IncludeMines, odds: request.IncludeOdds}
	if setup.gameCount < 1 || setup.gameCount > maxSimulatedGames {
		return setup, invalid("games", fmt.Sprintf("%d is not in the range 1 to %d", setup.gameCount, maxSimulatedGames))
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
	setup.spec, setup.start, setup.noGuess = header.Spec, header.Start, header.NoGuess
	setup.newGame = func(ctx context.Context, seed string, start engine.Cell) (*engine.Game, error) {
		episode := header
		episode.Spec.Seed, episode.Start = seed, &start
		return deal(ctx, &episode)
	}
	if most := maxSimulatedBytes / (setup.cells() * setup.bytesPerCell()); setup.gameCount > most {
		return setup, invalid("games", fmt.Sprintf("%d games of %d cells, at %d bytes a cell, take more than %d bytes; at most %d fit",
			setup.gameCount, setup.cells(), setup.bytesPerCell(), maxSimulatedBytes, most))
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
	if len(cells) != sim.gameCount {
		return invalid("step.cells", fmt.Sprintf("has %d cells; give one for each of the %d games", len(cells), sim.gameCount))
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
	parts := min(sim.gameCount/minGamesPerCore, admission.Cores())
	if parts <= 1 {
		return advanceRange(ctx, sim, 0, sim.gameCount, change)
	}
	group, ctx := errgroup.WithContext(ctx)
	for part := range parts {
		group.Go(func() (err error) {
			defer Recover(&err) // the transport recovers only the handler's own goroutine
			return advanceRange(ctx, sim, sim.gameCount*part/parts, sim.gameCount*(part+1)/parts, change)
		})
	}
	return group.Wait()
}

// advanceRange is [advance] for the games from first up to end, on one core.
func advanceRange(ctx context.Context, sim *simulation, first, end int, change func(ctx context.Context, game int) error) error {
	forEachGame := func(work func(ctx context.Context, game int) error) error {
		cost := admission.Cost{Kept: sim.keptBytes()}
		return solveInSlots(ctx, cost, end-first, func(ctx context.Context, i int) error { return work(ctx, first+i) })
	}
	if err := forEachGame(change); err != nil || !sim.odds {
		return err
	}
	return forEachGame(sim.updateOdds)
}
