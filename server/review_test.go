package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func reviewOf(t *testing.T, c servertest.Client, id string) *pb.ReviewGameResponse {
	t.Helper()
	review, err := c.ReviewGame(t.Context(), &pb.ReviewGameRequest{GameId: id})
	must(t, err)
	return review
}

func wantReview(t *testing.T, got, want *pb.ReviewGameResponse) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform(), cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Errorf("the review (-want +got):\n%s", diff)
	}
}

func parseReview(t *testing.T, text string) *pb.ReviewGameResponse {
	t.Helper()
	review := new(pb.ReviewGameResponse)
	must(t, prototext.Unmarshal([]byte(text), review))
	return review
}

func playAs(t *testing.T, c servertest.Client, id, player string, moves ...*pb.Move) *pb.PlayResponse {
	t.Helper()
	reply, err := c.Play(t.Context(), &pb.PlayRequest{GameId: id, Player: player, Moves: moves, IncludeGame: true})
	must(t, err)
	return reply
}

func reviewOfAGame(t *testing.T, c servertest.Client) {
	made := c.New(&pb.NewGameRequest{Layout: []string{"M1EMEEE"}, Rules: &pb.Rules{Lives: 2}})
	playAs(t, c, made.GameId, "idle", servertest.Moves("reveal 0,1")...)
	playAs(t, c, made.GameId, "ann", servertest.Moves("flag 0,2; flag 0,2; chord 0,1")...)
	playAs(t, c, made.GameId, "", servertest.Moves("reveal 0,6")...)
	wantVerdict(t, errOf(c.ReviewGame(t.Context(), &pb.ReviewGameRequest{GameId: made.GameId})), "FailedPrecondition GAME_NOT_OVER")
	playAs(t, c, made.GameId, "bob", servertest.Moves("resign")...)
	wantReview(t, reviewOf(t, c, made.Game.WatchId), parseReview(t, `
		board {bbbv: 3 bbbv_solved: 2 bbbv_at_start: 1 openings: 1 islands: 1 zini: 3}
		players {player: "ann" reveals: 0 chords: 1 marks: 1 cells_opened: 0 mines_exploded: 1}
		players {player: ""    reveals: 1 chords: 0 marks: 0 cells_opened: 3 mines_exploded: 0}
		players {player: "bob" reveals: 0 chords: 0 marks: 0 cells_opened: 0 mines_exploded: 0}
		guesses {version: 2 move {action: ACTION_CHORD row: 0 col: 1} player: "ann" mine_probability: 0.5 lowest_probability: 0.25 exploded: true}
		guesses {version: 3 move {action: ACTION_REVEAL row: 0 col: 6} mine_probability: 0.25 lowest_probability: 0 safe_cell {row: 0 col: 2}}`))

	undealt := c.New(&pb.NewGameRequest{}).GameId
	c.Move(undealt, "flag 0,0; resign")
	wantReview(t, reviewOf(t, c, undealt), parseReview(t, `players {reveals: 0 chords: 0 marks: 1 cells_opened: 0 mines_exploded: 0}`))

	wantVerdict(t, errOf(c.ReviewGame(t.Context(), &pb.ReviewGameRequest{GameId: "nothing"})), "NotFound GAME_NOT_FOUND")
	wantVerdict(t, errOf(c.ReviewGame(t.Context(), &pb.ReviewGameRequest{})), "InvalidArgument INVALID_FIELD game_id")
}

func reviewOfAChord(t *testing.T, c servertest.Client) {
	id := c.NewLayout("MEM/E2E/EEE").GameId
	c.Move(id, "flag 2,0; flag 2,2; chord 1,1")
	wantReview(t, &pb.ReviewGameResponse{Guesses: reviewOf(t, c, id).Guesses}, parseReview(t, fmt.Sprintf(
		`guesses {version: 3 move {action: ACTION_CHORD row: 1 col: 1} mine_probability: %v lowest_probability: 0.25 exploded: true}`, 27.0/28)))
}

// Nothing but the review looks at the game, so it is the review that finds the time is up.
func reviewAfterTimeOut(t *testing.T, c servertest.Client) {
	rules := &pb.Rules{TimeLimit: durationpb.New(100 * time.Millisecond)}
	request := &pb.ReviewGameRequest{GameId: c.New(&pb.NewGameRequest{Layout: []string{"M1E"}, Rules: rules}).GameId}
	servertest.Eventually(t, "a review", func() bool { return errOf(c.ReviewGame(t.Context(), request)) == nil })
	wantReview(t, reviewOf(t, c, request.GameId), parseReview(t, `board {bbbv: 1 bbbv_solved: 0 bbbv_at_start: 0 openings: 1 islands: 0 zini: 1}`))
}

func reviewHidesMines(t *testing.T, c servertest.Client) {
	review := func(layout, moves string) *pb.ReviewGameResponse {
		id := c.New(&pb.NewGameRequest{Layout: strings.Split(layout, "/"), KeepMinesHidden: true}).GameId
		c.Move(id, moves)
		return reviewOf(t, c, id)
	}
	for _, moves := range []string{"reveal 0,0; resign", "reveal 0,0; reveal 0,2"} {
		one := review("EEMEME/EEEEEE", moves)
		wantEqual(t, "the statistics", one.Board, nil)
		wantSame(t, "the review of a board that looks alike", review("EEMEEE/EEEEEM", moves), one)
	}
	wantEqual(t, "3BV after a win", review("EEM", "reveal 0,0").Board.GetBbbv(), 1)
}

// An analyzedBoard is a visible board with Analyze's odds for its hidden cells.
type analyzedBoard struct {
	board []string
	odds  map[[2]int32]float64
}

func analyzeBoard(t *testing.T, c servertest.Client, game *pb.Game) analyzedBoard {
	t.Helper()
	reply, err := c.Analyze(t.Context(), &pb.AnalyzeRequest{Board: game.Board, Mines: game.Mines})
	must(t, err)
	a := analyzedBoard{board: game.Board, odds: map[[2]int32]float64{}}
	for row, line := range game.Board {
		for col, char := range line {
			if strings.ContainsRune("EF?", char) {
				a.odds[[2]int32{int32(row), int32(col)}] = reply.GetInteriorMineProbability()
			}
		}
	}
	for _, odds := range reply.Frontier {
		a.odds[[2]int32{odds.GetRow(), odds.GetCol()}] = odds.GetMineProbability()
	}
	return a
}

// risk returns the highest and the summed chance among a move's cells, which bound its own,
// and the lowest chance on the board.
func (a analyzedBoard) risk(move *pb.Move) (highest, sum, lowest float64) {
	reach := int32(0)
	if move.Action == pb.Action_ACTION_CHORD {
		reach = 1
	}
	lowest = 1
	for c, chance := range a.odds {
		lowest = min(lowest, chance)
		distance := max(c[0]-move.GetRow(), move.GetRow()-c[0], c[1]-move.GetCol(), move.GetCol()-c[1])
		if char := a.board[c[0]][c[1]]; distance <= reach && char != 'F' && char != 'X' {
			highest, sum = max(highest, chance), sum+chance
		}
	}
	return highest, sum, lowest
}

// carelessMove returns a move on a random cell, which may do nothing.
func carelessMove(rng *rand.Rand, game *pb.Game) *pb.Move {
	row, col := rng.Int32N(game.Rows), rng.Int32N(game.Cols)
	actions := []pb.Action{pb.Action_ACTION_CHORD}
	switch game.Board[row][col] {
	case 'E', '?':
		actions = []pb.Action{pb.Action_ACTION_REVEAL, pb.Action_ACTION_REVEAL, pb.Action_ACTION_FLAG, pb.Action_ACTION_QUESTION}
	case 'F':
		actions = []pb.Action{pb.Action_ACTION_UNMARK}
	}
	return &pb.Move{Action: actions[rng.IntN(len(actions))], Row: &row, Col: &col}
}

func TestReviewedGuessesMatchAnalyzeMoveByMove(t *testing.T) {
	t.Parallel()
	c := servertest.Connect(t, servertest.Start(t).Addr)
	rng := rand.New(rand.NewPCG(1, 1))
	seen := map[string]int{}
	for seed := range 32 {
		spec := size(6, 7, 9)
		spec.Seed, spec.FirstReveal = strconv.Itoa(seed), pb.FirstReveal(seed%4)
		if seed%8 == 1 {
			spec.Start = cell(2, 2)
		}
		made := c.New(&pb.NewGameRequest{Spec: spec, Rules: &pb.Rules{Lives: int32(seed % 11)}})
		protected := spec.Start == nil && spec.FirstReveal != pb.FirstReveal_FIRST_REVEAL_UNPROTECTED

		var (
			want   []*pb.Guess
			checks []func(*pb.Guess)
		)
		for game := made.Game; game.Progress.State == pb.State_STATE_PLAYING; {
			move, player := carelessMove(rng, game), strconv.Itoa(rng.IntN(3))
			reply := playAs(t, c, made.GameId, player, move)
			before := game
			game = reply.Game
			if reply.Outcomes[0] != pb.Outcome_OUTCOME_APPLIED || move.Action > pb.Action_ACTION_CHORD {
				continue
			}
			odds := analyzeBoard(t, c, before)
			highest, sum, lowest := odds.risk(move)
			exploded := strings.Count(slashed(game.Board), "X") > strings.Count(slashed(before.Board), "X")
			if highest > 0 && !protected {
				want = append(want, &pb.Guess{Version: game.Progress.Version, Move: move, Player: player, LowestProbability: &lowest, Exploded: exploded})
				checks = append(checks, func(got *pb.Guess) {
					if risk := got.GetMineProbability(); risk < highest-1e-12 || risk > sum+1e-12 {
						t.Errorf("%v: want a risk from %v to %v", got, highest, sum)
					}
					chance, hidden := odds.odds[[2]int32{got.SafeCell.GetRow(), got.SafeCell.GetCol()}]
					wantEqual(t, "it names a safe cell", got.SafeCell != nil && hidden && chance == 0, lowest == 0)
					got.MineProbability, got.SafeCell = nil, nil
				})
			}
			protected = false
			seen[fmt.Sprint(move.Action, " guess=", highest > 0, " exploded=", exploded)]++
		}
		got := reviewOf(t, c, made.GameId)
		for i := range min(len(checks), len(got.Guesses)) {
			checks[i](got.Guesses[i])
		}
		wantReview(t, got, &pb.ReviewGameResponse{Board: got.Board, Players: got.Players, Guesses: want})
	}
	wantEqual(t, fmt.Sprint("the kinds of move in ", seen), len(seen), 6)
}

func recordedZiNi(t *testing.T, dir string) map[string]int32 {
	text, err := os.ReadFile(filepath.Join(dir, "zini.jsonl"))
	must(t, err)
	byLayout := map[string]int32{}
	for line := range strings.Lines(string(text)) {
		var recorded struct {
			Layout []string
			ZiNi   int32
		}
		must(t, json.Unmarshal([]byte(line), &recorded))
		byLayout[slashed(recorded.Layout)] = recorded.ZiNi
	}
	return byLayout
}

func TestReviewedStatisticsMatchRecordedGames(t *testing.T) {
	t.Parallel()
	dir := os.Getenv("MINESWEEPER_TESTDATA")
	if dir == "" {
		t.Skip("set MINESWEEPER_TESTDATA to check against other programs' games")
	}
	text, err := os.ReadFile(filepath.Join(dir, "stats.jsonl"))
	must(t, err)
	zini := recordedZiNi(t, dir)
	c := servertest.Connect(t, servertest.Start(t).Addr)
	rng := rand.New(rand.NewPCG(2, 2))
	lines := slices.Collect(strings.Lines(string(text)))
	wantEqual(t, "the recorded games", len(lines), 120)
	for _, line := range lines {
		var recorded struct {
			Layout                  []string
			Moves                   [][3]json.RawMessage
			BBBV, Openings, Islands int32
			Solved                  []int32 `json:"bbbv_solved"`
		}
		must(t, json.Unmarshal([]byte(line), &recorded))
		var moves []string
		for _, m := range recorded.Moves {
			action := strings.Replace(strings.Trim(string(m[0]), `"`), "unflag", "unmark", 1)
			moves = append(moves, fmt.Sprintf("%s %s,%s", action, m[1], m[2]))
		}
		for _, played := range []int{1 + rng.IntN(len(moves)), len(moves)} {
			id := c.New(&pb.NewGameRequest{Layout: recorded.Layout}).GameId
			c.Move(id, strings.Join(moves[:played], "; ")+"; resign")
			wantSame(t, "the statistics", reviewOf(t, c, id).Board, &pb.BoardStats{
				Zini: new(zini[slashed(recorded.Layout)]),
				Bbbv: &recorded.BBBV, BbbvSolved: &recorded.Solved[played-1], BbbvAtStart: new(int32(0)),
				Openings: &recorded.Openings, Islands: &recorded.Islands,
			})
		}
	}
}

// The review takes many slots, and leaves out the guesses past its limit.
func TestReviewOfTooManyGuesses(t *testing.T) {
	t.Parallel()
	const side = 101
	c := servertest.Connect(t, servertest.Start(t).Addr)
	layout := slices.Repeat([]string{strings.Repeat("M", side)}, side)
	layout[side-1] = strings.Repeat("E", side)
	id := c.New(&pb.NewGameRequest{Layout: layout, Rules: &pb.Rules{Lives: side * (side - 1)}}).GameId
	var moves []*pb.Move
	for k := range int32(side * (side - 1)) {
		moves = append(moves, &pb.Move{Action: pb.Action_ACTION_REVEAL, Row: new(k / side), Col: new(k % side)})
	}
	for batch := range slices.Chunk(moves, 10_000) {
		playAs(t, c, id, strings.Repeat("p", 64), batch...)
	}
	review := reviewOf(t, c, id)
	wantEqual(t, "the review", fmt.Sprint(len(review.Guesses), review.GuessesIncomplete, review.Players[0].GetMinesExploded()), "10000 true 10100")
	wantEqual(t, "the last guess", review.Guesses[9999].GetVersion(), 10_000)
}
