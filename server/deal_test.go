package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func defaultGame(t *testing.T, c servertest.Client) {
	game := c.New(&pb.NewGameRequest{}).Game
	wantEqual(t, "the game", fmt.Sprint(game.Rows, game.Cols, game.GetMines(), game.FirstReveal, game.Start), "10 10 10 FIRST_REVEAL_OPENING <nil>")
	wantEqual(t, "the board", strings.Join(game.Board, ""), strings.Repeat("E", 100))
}

// minesOf keeps only the mines of a layout or of a finished game's board.
func minesOf(board []string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("MX/", r) {
			return r
		}
		return '.'
	}, slashed(board))
}

func seeds(t *testing.T, c servertest.Client) {
	finish := func(seed string) *pb.Game {
		id := c.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, Seed: seed}}).GameId
		c.Move(id, "reveal 3,4; resign")
		return c.Get(id)
	}
	secret := finish("")
	again := finish(secret.Progress.Summary.Seed)
	wantSame(t, "the start", secret.Start, cell(3, 4))
	wantEqual(t, "the board from the disclosed seed", slashed(again.Board), slashed(secret.Board))
	wantEqual(t, "a caller's seed in the summary", again.Progress.Summary.Seed, "")
	wantEqual(t, "two secret seeds deal alike", slashed(finish("").Board) == slashed(secret.Board), false)
	wantEqual(t, "the board from seed 0", slashed(finish("0").Board), slashed(finish("0").Board))
}

func startThatWins(t *testing.T, c servertest.Client) {
	spec := size(5, 5, 16)
	spec.Start = cell(2, 2)
	made := c.New(&pb.NewGameRequest{Spec: spec})
	wantEqual(t, "the game", fmt.Sprint(made.Game.Progress.State, made.Game.Progress.GetVersion()), "STATE_WON 0")
	must(t, watchError(t, c, &pb.WatchRequest{GameId: made.GameId}))
}

func generateBoard(t *testing.T, c servertest.Client) {
	for _, test := range []struct {
		spec  *pb.BoardSpec
		start *pb.Cell
	}{
		{&pb.BoardSpec{}, nil},
		{&pb.BoardSpec{FirstReveal: pb.FirstReveal_FIRST_REVEAL_SAFE}, cell(5, 5)},
		{&pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, Start: cell(0, 29)}, cell(0, 29)},
		{&pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, NoGuess: true}, cell(8, 15)},
	} {
		board, err := c.GenerateBoard(t.Context(), &pb.GenerateBoardRequest{Spec: test.spec})
		must(t, err)
		wantSame(t, "the start", board.Start, test.start)
		test.spec.Seed = board.Seed
		again, err := c.GenerateBoard(t.Context(), &pb.GenerateBoardRequest{Spec: test.spec})
		must(t, err)
		wantSame(t, "the board from its seed", again, board)

		requests := []*pb.NewGameRequest{{Layout: board.Layout}}
		test.spec.Start = board.Start
		if board.Start != nil {
			requests = append(requests, &pb.NewGameRequest{Spec: test.spec})
		}
		for _, request := range requests {
			made := c.New(request)
			wantEqual(t, "the board at version 0", slashed(made.Game.Board), strings.ReplaceAll(slashed(board.Layout), "M", "E"))
			wantEqual(t, "3BV", c.Move(made.GameId, "resign").Update.Progress.Summary.GetBbbv(), board.Bbbv)
			wantEqual(t, "the mines", minesOf(c.Get(made.GameId).Board), minesOf(board.Solution))
		}
	}
}

func keepMinesHidden(t *testing.T, c servertest.Client) {
	id := c.New(&pb.NewGameRequest{Layout: []string{"MEEM"}, KeepMinesHidden: true}).GameId
	c.Move(id, "flag 0,1; reveal 0,0")
	wantEqual(t, "the board", slashed(c.Get(id).Board), "XFEE")

	id = c.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}, KeepMinesHidden: true}).GameId
	summary := c.Move(id, "reveal 0,0; resign").Update.Progress.Summary
	wantSame(t, "the summary", summary, &pb.Summary{Duration: summary.Duration})
}

func repliesHideMines(t *testing.T, c servertest.Client) {
	transcript := func(layout string) (replies []*pb.PlayResponse, stream []*pb.WatchResponse) {
		made := c.New(&pb.NewGameRequest{Layout: strings.Split(layout, "/"), KeepMinesHidden: true})
		replies = append(replies, &pb.PlayResponse{Game: made.Game})
		for _, moves := range []string{"reveal 0,0", "flag 0,4; question 1,5", "chord 0,1; reveal 0,4", "resign"} {
			replies = append(replies, c.Move(made.GameId, moves), &pb.PlayResponse{Game: c.Get(made.GameId)})
		}
		watch, _ := c.Follow(made.GameId, new(int32(0)))
		stream, err := servertest.Drain(watch)
		must(t, err)
		return replies, stream
	}
	replies, stream := transcript("EEMEME/EEEEEE")
	otherReplies, otherStream := transcript("EEEEEE/EEMEEM")
	butForIDsAndTimes := cmp.Options{
		protocmp.Transform(), protocmp.IgnoreFields(&pb.Game{}, "watch_id"), protocmp.IgnoreMessages(&timestamppb.Timestamp{}, &durationpb.Duration{}),
	}
	if diff := cmp.Diff(replies, otherReplies, butForIDsAndTimes) + cmp.Diff(stream, otherStream, butForIDsAndTimes); diff != "" {
		t.Errorf("two layouts that look alike can be told apart:\n%s", diff)
	}
}

func analyze(t *testing.T, c servertest.Client) {
	odds, err := c.Analyze(t.Context(), &pb.AnalyzeRequest{Board: []string{"F1EEE"}, Mines: new(int32(2))})
	must(t, err)
	half := func(col int32) *pb.CellOdds {
		return &pb.CellOdds{Row: new(int32(0)), Col: &col, MineProbability: new(0.5)}
	}
	wantEqual(t, "the suggestion's odds", odds.Suggestion.GetMineProbability(), 0.5)
	wantSame(t, "the odds", odds, &pb.AnalyzeResponse{Frontier: []*pb.CellOdds{half(0), half(2)}, InteriorMineProbability: new(0.5), Suggestion: odds.Suggestion})

	odds, err = c.Analyze(t.Context(), &pb.AnalyzeRequest{Board: []string{"1E"}, Mines: new(int32(1))})
	must(t, err)
	wantSame(t, "the odds with only a mine left", odds, &pb.AnalyzeResponse{CertainMines: []*pb.Cell{cell(0, 1)}, Frontier: odds.Frontier})

	odds, err = c.Analyze(t.Context(), &pb.AnalyzeRequest{Board: []string{"X1E"}, Mines: new(int32(1))})
	must(t, err)
	wantSame(t, "the odds beside an exploded mine", odds,
		&pb.AnalyzeResponse{Safe: []*pb.Cell{cell(0, 2)}, CertainMines: []*pb.Cell{cell(0, 0)}, Frontier: odds.Frontier, Suggestion: odds.Suggestion})
	wantVerdict(t, errOf(c.Analyze(t.Context(), &pb.AnalyzeRequest{Board: []string{"2E"}, Mines: new(int32(1))})), "InvalidArgument IMPOSSIBLE_POSITION")
}

func noGuess(t *testing.T, c servertest.Client) {
	made := c.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, NoGuess: true}})
	game := made.Game
	for game.Progress.State == pb.State_STATE_PLAYING {
		odds, err := c.Analyze(t.Context(), &pb.AnalyzeRequest{Board: game.Board, Mines: game.Mines})
		must(t, err)
		request := &pb.PlayRequest{GameId: made.GameId, IncludeGame: true}
		for _, safe := range odds.Safe {
			request.Moves = append(request.Moves, &pb.Move{Action: pb.Action_ACTION_REVEAL, Row: safe.Row, Col: safe.Col})
		}
		reply, err := c.Play(t.Context(), request) // with no safe cell, this is a bad request
		must(t, err)
		game = reply.Game
	}
	wantEqual(t, "the game", fmt.Sprint(game.Progress.State, game.NoGuess), "STATE_WON true")

	hopeless := size(2, 8, 1) // no number tells the two cells of a column apart
	hopeless.NoGuess, hopeless.Start = true, cell(0, 0)
	wantVerdict(t, errOf(c.NewGame(t.Context(), &pb.NewGameRequest{Spec: hopeless})), "ResourceExhausted TOO_HARD")
}

func difficulty(t *testing.T, c servertest.Client) {
	for asked, want := range map[pb.Difficulty]solver.Difficulty{
		pb.Difficulty_DIFFICULTY_EASY:   solver.Easy,
		pb.Difficulty_DIFFICULTY_MEDIUM: solver.Medium,
		pb.Difficulty_DIFFICULTY_HARD:   solver.Hard,
	} {
		spec := &pb.BoardSpec{Preset: pb.Preset_PRESET_INTERMEDIATE, Difficulty: asked, Seed: "graded"}
		board, err := c.GenerateBoard(t.Context(), &pb.GenerateBoardRequest{Spec: spec})
		must(t, err)
		grade, err := solver.Grade(t.Context(), board.Layout, engine.Cell{Row: 8, Col: 8})
		must(t, err)
		wantEqual(t, "the grade", grade, want)

		id := c.New(&pb.NewGameRequest{Spec: spec}).GameId
		c.Move(id, "resign")
		game := c.Get(id)
		wantEqual(t, "the game", fmt.Sprint(game.Difficulty, game.NoGuess, game.FirstReveal), asked.String()+" true FIRST_REVEAL_OPENING")
		wantEqual(t, "the mines", minesOf(game.Board), minesOf(board.Solution))
	}

	empty := size(5, 5, 0)
	empty.Difficulty = pb.Difficulty_DIFFICULTY_MEDIUM
	wantVerdict(t, errOf(c.NewGame(t.Context(), &pb.NewGameRequest{Spec: empty})), "ResourceExhausted TOO_HARD")
}
