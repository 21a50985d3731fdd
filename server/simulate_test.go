package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// A storedTwin plays one game of a simulation with NewGame, Reveal and Analyze.
type storedTwin struct {
	t        *testing.T
	c        servertest.Client
	spec     *pb.BoardSpec // with the seed SEED/i
	episodes int

	id     string
	game   *pb.Game
	opened int32
}

func (s *storedTwin) episodeSpec() *pb.BoardSpec {
	spec := proto.CloneOf(s.spec)
	spec.Seed += fmt.Sprint("/", s.episodes-1)
	return spec
}

func (s *storedTwin) step(cell int32) {
	if cell == -1 || s.game.GetProgress().GetState() != pb.State_STATE_PLAYING {
		s.episodes++
		made := s.c.New(&pb.NewGameRequest{Spec: s.episodeSpec()})
		s.id, s.game, s.opened = made.GameId, made.Game, 0
		return
	}
	reply, err := s.c.Reveal(s.t.Context(), &pb.RevealRequest{
		GameId: s.id, Row: new(cell / s.game.Cols), Col: new(cell % s.game.Cols), IncludeGame: true,
	})
	must(s.t, err)
	s.game, s.opened = reply.Game, s.game.Progress.GetSafeCellsLeft()-reply.Game.Progress.GetSafeCellsLeft()
}

// appendTo adds the game to a response.
func (s *storedTwin) appendTo(response *pb.SimulateResponse) {
	response.States = append(response.States, s.game.Progress.State)
	response.Opened = append(response.Opened, s.opened)
	solution, odds := s.solution(), s.odds()
	for cell, char := range strings.Join(s.game.Board, "") {
		response.Boards = append(response.Boards, byte(strings.IndexRune("B12345678X", char)))
		response.Mines = append(response.Mines, byte(strings.Count(solution[cell:cell+1], "M")))
		response.Odds = binary.LittleEndian.AppendUint32(response.Odds, math.Float32bits(odds[cell]))
	}
}

// solution has no mines before the deal.
func (s *storedTwin) solution() string {
	board := strings.Join(s.game.Board, "")
	if strings.Trim(board, "E") == "" {
		return board
	}
	spec := s.episodeSpec()
	if s.game.FirstReveal != pb.FirstReveal_FIRST_REVEAL_UNPROTECTED {
		spec.Start = s.game.Start
	}
	dealt, err := s.c.GenerateBoard(s.t.Context(), &pb.GenerateBoardRequest{Spec: spec})
	must(s.t, err)
	return strings.Join(dealt.Solution, "")
}

func (s *storedTwin) odds() []float32 {
	odds := make([]float32, s.game.Rows*s.game.Cols)
	if s.game.Progress.State != pb.State_STATE_PLAYING {
		return odds
	}
	analysis, err := s.c.Analyze(s.t.Context(), &pb.AnalyzeRequest{Board: s.game.Board, Mines: s.game.Mines})
	must(s.t, err)
	for cell, char := range strings.Join(s.game.Board, "") {
		if char == 'E' {
			odds[cell] = float32(analysis.GetInteriorMineProbability())
		}
	}
	for _, cell := range analysis.Frontier {
		odds[cell.GetRow()*s.game.Cols+cell.GetCol()] = float32(cell.GetMineProbability())
	}
	return odds
}

func TestEveryEpisodeIsTheGameThatNewGameDeals(t *testing.T) {
	t.Parallel()
	address := servertest.Start(t, "--store", "memory").Addr
	for name, spec := range map[string]*pb.BoardSpec{
		"default":      {},
		"long seed":    {Preset: pb.Preset_PRESET_BEGINNER, Seed: strings.Repeat("s", 200)},
		"often won":    size(3, 4, 1),
		"wide":         size(2, 130, 20),
		"safe":         {FirstReveal: pb.FirstReveal_FIRST_REVEAL_SAFE, Seed: "s"},
		"unprotected":  {FirstReveal: pb.FirstReveal_FIRST_REVEAL_UNPROTECTED, Seed: "s"},
		"start":        {Start: cell(9, 2), Seed: "s"},
		"won at start": {Rows: new(int32(2)), Cols: new(int32(2)), Mines: new(int32(0)), Start: cell(0, 0)},
		"no guess":     {NoGuess: true, Seed: "s"},
		"hard":         {Difficulty: pb.Difficulty_DIFFICULTY_HARD, Start: cell(0, 0), Seed: "s"},
	} {
		t.Run(name, func(t *testing.T) { playBesideStoredGames(t, servertest.Connect(t, address), spec) })
	}
}

// playBesideStoredGames reveals any cells, open ones too, until each game has had four episodes.
// Game 1 abandons its first before any move, and its third after one.
func playBesideStoredGames(t *testing.T, c servertest.Client, spec *pb.BoardSpec) {
	sim := c.NewSimulation()
	twins := make([]*storedTwin, 2)
	got, err := sim.Setup(&pb.SimulateSetup{Spec: spec, Games: int32(len(twins)), IncludeMines: true, IncludeOdds: true})
	must(t, err)
	if got.Seed == "" || spec.Seed != "" && got.Seed != spec.Seed {
		t.Fatalf("the seed in use is %q", got.Seed)
	}
	for i := range twins {
		twins[i] = &storedTwin{t: t, c: c, spec: proto.CloneOf(spec)}
		twins[i].spec.Seed = fmt.Sprint(got.Seed, "/", i)
	}
	random, cells := rand.New(rand.NewPCG(1, 1)), make([]int32, len(twins))
	for want := (&pb.SimulateResponse{Seed: got.Seed}); !t.Failed(); want = new(pb.SimulateResponse) {
		for i, twin := range twins {
			twin.step(cells[i])
			twin.appendTo(want)
			cells[i] = -7 // a game that has ended ignores it
			if twin.game.Progress.State == pb.State_STATE_PLAYING {
				cells[i] = random.Int32N(twin.game.Rows * twin.game.Cols)
			}
			if i == 1 && (twin.episodes == 1 || twin.episodes == 3 && twin.opened > 0) {
				cells[i] = -1
			}
		}
		wantSame(t, "the response", got, want)
		if min(twins[0].episodes, twins[1].episodes) >= 4 {
			break
		}
		got, err = sim.Step(cells...)
		must(t, err)
	}
	must(t, sim.CloseSend())
	if _, err := sim.Recv(); !errors.Is(err, io.EOF) {
		t.Errorf("the stream ended with %v, want OK", err)
	}
}

func TestBadSimulateRequestsNameTheirField(t *testing.T) {
	t.Parallel()
	c := servertest.Connect(t, servertest.Start(t, "--store", "memory").Addr)
	const invalid = "InvalidArgument INVALID_FIELD "
	expert := &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}
	for setup, want := range map[*pb.SimulateSetup]string{
		{Games: 16_384}:             "OK",
		{Games: 7291, Spec: expert}: "OK",
		{}:                          invalid + "setup.games",
		{Games: 16_385}:             invalid + "setup.games",
		{Games: 7292, Spec: expert}: invalid + "setup.games",
		{Games: 1216, Spec: expert, IncludeMines: true, IncludeOdds: true}: invalid + "setup.games",

		{Games: 1, Spec: size(2, 2, 4)}:                                 invalid + "setup.spec.mines",
		{Games: 1, Spec: size(2000, 2000, 1)}:                           invalid + "setup.spec",
		{Games: 1, Spec: size(300, 300, 1), IncludeOdds: true}:          invalid + "setup.spec",
		{Games: 1, Spec: size(1001, 1000, 1)}:                           "ResourceExhausted LIMIT_REACHED max_cells",
		{Games: 1, Spec: &pb.BoardSpec{Seed: strings.Repeat("s", 201)}}: invalid + "setup.spec.seed",
		{Games: 1, Spec: &pb.BoardSpec{Start: cell(10, 0)}}:             invalid + "setup.spec.start.row",
	} {
		wantVerdict(t, errOf(c.NewSimulation().Setup(setup)), want)
	}

	started := func() servertest.Simulation {
		sim := c.NewSimulation()
		must(t, errOf(sim.Setup(&pb.SimulateSetup{Games: 2})))
		return sim
	}
	wantVerdict(t, errOf(c.NewSimulation().Step(0)), invalid+"setup")
	wantVerdict(t, errOf(c.NewSimulation().Call(&pb.SimulateRequest{})), invalid+"setup")
	wantVerdict(t, errOf(started().Setup(&pb.SimulateSetup{Games: 2})), invalid+"setup")
	wantVerdict(t, errOf(started().Call(&pb.SimulateRequest{})), invalid+"step")
	wantVerdict(t, errOf(started().Step(0)), invalid+"step.cells")
	wantVerdict(t, errOf(started().Step(0, 0, 0)), invalid+"step.cells")
	wantVerdict(t, errOf(started().Step(-2, 0)), invalid+"step.cells[0]")
	wantVerdict(t, errOf(started().Step(99, 100)), invalid+"step.cells[1]")
}

// A thousand no-guess deals and their odds take several cores and many slots. Each game must
// have its own board, whichever core dealt it and wherever the end of a slot interrupted that.
func TestSlotsAndCoresDoNotChangeASimulation(t *testing.T) {
	t.Parallel()
	const games, cells = 1001, 100
	c := servertest.Connect(t, servertest.Start(t, "--store", "memory").Addr)
	sim := c.NewSimulation()
	must(t, errOf(sim.Setup(&pb.SimulateSetup{Spec: &pb.BoardSpec{NoGuess: true, Seed: "s"}, Games: games, IncludeMines: true, IncludeOdds: true})))
	got, err := sim.Step(slices.Repeat([]int32{-1}, games)...)
	must(t, err)
	for i := range games {
		want, err := c.GenerateBoard(t.Context(), &pb.GenerateBoardRequest{Spec: &pb.BoardSpec{NoGuess: true, Seed: fmt.Sprintf("s/%d/1", i)}})
		must(t, err)
		for cell, char := range strings.Join(want.Solution, "") {
			if (got.Mines[i*cells+cell] == 1) != (char == 'M') {
				t.Fatalf("cell %d of game %d is not that of its second episode", cell, i)
			}
		}
	}
}

// The server keeps the boards in the memory of its reply, which the next step must not change too soon.
func TestStepsThatAreSentAheadGetTheSameReplies(t *testing.T) {
	t.Parallel()
	const steps = 40
	c := servertest.Connect(t, servertest.ServeInMemory(t))
	for _, games := range []int32{1, 30, 70, 1000} {
		setup := &pb.SimulateSetup{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, Seed: "ahead"}, Games: games}
		patient, hasty := c.NewSimulation(), c.NewSimulation()
		must(t, errors.Join(errOf(patient.Setup(setup)), errOf(hasty.Setup(setup))))
		step := func(i int32) *pb.SimulateRequest {
			return &pb.SimulateRequest{Kind: &pb.SimulateRequest_Step{Step: &pb.SimulateStep{Cells: slices.Repeat([]int32{i * 3}, int(games))}}}
		}
		for i := range int32(steps) {
			must(t, hasty.Send(step(i)))
		}
		for i := range int32(steps) {
			want, wantErr := patient.Call(step(i))
			got, err := hasty.Recv()
			must(t, errors.Join(wantErr, err))
			wantEqual(t, fmt.Sprintf("step %d of %d games is the same", i, games), proto.Equal(got, want), true)
		}
	}
}

func TestASimulationIsChargedUntilItEnds(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "--store", "memory", "--metrics-listen", "127.0.0.1:0")
	c := servertest.Connect(t, server.Addr)
	sim := c.NewSimulation()
	response, err := sim.Setup(&pb.SimulateSetup{Games: 10_000})
	must(t, err)
	must(t, errOf(sim.Step(make([]int32, 10_000)...)))
	charged := func() float64 { return server.Metric("minesweeper_call_memory_bytes") }
	if bytes := charged(); bytes < 5*float64(len(response.Boards)) {
		t.Errorf("an idle stream is charged %v bytes", bytes)
	}
	must(t, sim.CloseSend())
	eventually(t, "the memory is back", func() bool { return charged() < 100_000 })

	idle := c.NewSimulation()
	must(t, errOf(idle.Setup(&pb.SimulateSetup{Games: 1})))
	server.Stop(syscall.SIGTERM)
	wantVerdict(t, errOf(idle.Recv()), tryAgain)
}

func TestThePythonExamples(t *testing.T) {
	t.Parallel()
	python, address := servertest.Python(t), servertest.Start(t, "--store", "memory").Addr
	wantText(t, python("../docs/examples/vector_env.py", address), " episodes, with a mean reward of -0.")
	for _, example := range examples(t, "docs/bots.md", "python") {
		source := strings.ReplaceAll(example, defaultAddress, address)
		wantText(t, source, "  # "+python("-c", source))
	}
}

func TestTheGymnasiumEnvironment(t *testing.T) {
	t.Parallel()
	servertest.Python(t)("testdata/vector_env_test.py", servertest.Start(t, "--store", "memory").Addr)
}
