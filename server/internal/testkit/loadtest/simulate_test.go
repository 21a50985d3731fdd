package loadtest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

const simulatedGames = 1024

// BenchmarkSimulate steps 1,024 expert games, each on a random hidden cell, and divides the
// steps a second by the calls a second that 64 callers get from the no-op server. On one
// stream the caller and the server wait for each other, and on two they overlap.
func BenchmarkSimulate(b *testing.B) {
	c := connect(b, servertest.Start(b))
	ratio := compare(b, "steps/s", driven(b, "noop", 0, startNoop(b)), simulated(b, "one-stream", c, 1), simulated(b, "two-streams", c, 2))
	ratio("one-stream", "noop")
	ratio("two-streams", "noop")
}

// simulated returns a contender that splits the games among some streams. The step that
// restarts a game counts, as it does in Gymnasium.
func simulated(b *testing.B, name string, c servertest.Client, streams int) contender {
	games := simulatedGames / streams
	agents := make([]*agent, streams)
	for i := range agents {
		sim := c.NewSimulation()
		response, err := sim.Setup(&pb.SimulateSetup{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}, Games: int32(games)})
		servertest.Must(b, err)
		agents[i] = &agent{sim: sim, boards: response.Boards, picks: make([]int32, games)}
	}
	return contender{name, func() float64 {
		var steps atomic.Int64
		var running sync.WaitGroup
		began := time.Now()
		for _, a := range agents {
			running.Go(func() {
				for time.Since(began) < roundTime {
					if err := a.step(); err != nil {
						b.Error(err)
						return
					}
					steps.Add(int64(games))
				}
			})
		}
		running.Wait()
		return float64(steps.Load()) / time.Since(began).Seconds()
	}}
}

// An agent plays the games of one stream at random.
type agent struct {
	sim    servertest.Simulation
	boards []byte
	picks  []int32
}

func (a *agent) step() error {
	cells := len(a.boards) / len(a.picks)
	for i := range a.picks {
		a.picks[i] = randomHiddenCell(a.boards[i*cells:][:cells])
	}
	response, err := a.sim.Step(a.picks...)
	a.boards = response.GetBoards()
	return err
}

// randomHiddenCell needs a board with two mines or more, so that one is always hidden.
func randomHiddenCell(board []byte) int32 {
	for {
		if cell := rand.IntN(len(board)); int8(board[cell]) == -1 {
			return int32(cell)
		}
	}
}

// A pythonRun is what testdata/python_rate.py prints.
type pythonRun struct {
	rate, rewards float64
	episodes      int
}

// pythonLoop returns a function that runs the loop of the Python example on a server.
func pythonLoop(tb testing.TB) func(kind string, games, steps int) pythonRun {
	python, server := servertest.Python(tb), servertest.Start(tb)
	return func(kind string, games, steps int) (run pythonRun) {
		printed := python("testdata/python_rate.py", server.Addr, kind, strconv.Itoa(games), strconv.Itoa(steps), "seed")
		_, err := fmt.Sscan(printed, &run.rate, &run.episodes, &run.rewards)
		servertest.Must(tb, err)
		return run
	}
}

// BenchmarkSimulatePython runs the loop of docs/examples/vector_env.py, its policy
// included, on 1,024 expert games: over Simulate, and with a Reveal or a NewGame for
// each step of each game. The second takes fewer steps, to be about as long.
func BenchmarkSimulatePython(b *testing.B) {
	loop := pythonLoop(b)
	compare(b, "steps/s",
		contender{name: "reveal", round: func() float64 { return loop("reveal", simulatedGames, 3).rate }},
		contender{name: "simulate", round: func() float64 { return loop("simulate", simulatedGames, 300).rate }},
	)("simulate", "reveal")
}

func TestPythonLoopsPlayTheSameEpisodes(t *testing.T) {
	loop := pythonLoop(t)
	got, want := loop("simulate", 8, 20), loop("reveal", 8, 20)
	if got.episodes != want.episodes || got.rewards != want.rewards || got.episodes < 8 {
		t.Errorf("got %+v by Simulate, and %+v by Reveal", got, want)
	}
}
