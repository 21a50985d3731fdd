package api

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

func simulate(t *testing.T, setup *pb.SimulateSetup) *simulation {
	t.Helper()
	request := &pb.SimulateRequest{Kind: &pb.SimulateRequest_Setup{Setup: setup}}
	sim, err := (&service{maxCells: MaxCells}).startSimulation(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return sim
}

func TestNewEpisodesAllocateNothing(t *testing.T) {
	for _, start := range []*pb.Cell{nil, {Row: new(int32(3)), Col: new(int32(3))}} {
		spec := &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, Start: start, Seed: strings.Repeat("s", maxSimulatedSeedBytes)}
		sim := simulate(t, &pb.SimulateSetup{Spec: spec, Games: 1, IncludeMines: true})
		var err error
		random := rand.New(rand.NewPCG(1, 1))
		allocations := testing.AllocsPerRun(100, func() {
			for episode := sim.games[0].episodes; err == nil && sim.games[0].episodes == episode; {
				err = sim.step(t.Context(), 0, random.IntN(sim.cells()))
			}
		})
		if err != nil || allocations != 0 {
			t.Errorf("start %v: %v allocations an episode, and the error %v", start, allocations, err)
		}
	}
}

// Numbers on every other row and column tie all the hidden cells together.
func TestAPositionThatIsTooHardHasNoOdds(t *testing.T) {
	const side = 100
	spec := &pb.BoardSpec{Rows: new(int32(side)), Cols: new(int32(side)), Mines: new(int32(side * side / 3)), Seed: "s"}
	sim := simulate(t, &pb.SimulateSetup{Spec: spec, Games: 2, IncludeMines: true, IncludeOdds: true})
	var err error
	for cell := range sim.cells() {
		if cell/side%2 == 1 && cell%2 == 1 && sim.response.Mines[cell] == 0 {
			err = errors.Join(err, sim.step(t.Context(), 0, cell))
		}
	}
	if err := errors.Join(err, sim.updateOdds(t.Context(), 0)); err != nil {
		t.Fatal(err)
	}
	for cell := range 2 * sim.cells() {
		odds := math.Float32frombits(binary.LittleEndian.Uint32(sim.response.Odds[cell*oddsBytes:]))
		if game := cell / sim.cells(); math.IsNaN(float64(odds)) != (game == 0) {
			t.Fatalf("cell %d of game %d has the odds %v", cell%sim.cells(), game, odds)
		}
	}
}
