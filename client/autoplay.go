package main

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// maxMoves is the most that the contract allows in one request.
const maxMoves = 10_000

// autoplayResult is how a game went that the solver played.
type autoplayResult struct {
	game    *pb.Game
	reply   proto.Message // the one that held the game's end
	guesses int
}

// autoplay plays a new game by the solver's advice, and discards it.
func (s *session) autoplay(ctx context.Context, request *pb.NewGameRequest) (autoplayResult, error) {
	made, err := s.newScratchGame(ctx, request)
	if err != nil {
		return autoplayResult{}, err
	}
	defer s.discard(ctx, made)
	result := autoplayResult{game: made.GetGame(), reply: made}
	for result.game.GetProgress().GetState() == pb.State_STATE_PLAYING {
		analysis, err := s.analyze(ctx, result.game)
		if err != nil {
			return autoplayResult{}, err
		}
		if len(analysis.GetSafe()) == 0 && !draw.AwaitsFirstReveal(result.game) {
			result.guesses++
		}
		reply, err := s.play(ctx, made.GetGameId(), advisedMoves(analysis)...)
		if err != nil {
			return autoplayResult{}, err
		}
		if reply.GetGame().GetProgress().GetVersion() == result.game.GetProgress().GetVersion() {
			return autoplayResult{}, errors.New("the solver's advice changed nothing; tell the server's operator")
		}
		result.game, result.reply = reply.GetGame(), reply
	}
	return result, nil
}

// advisedMoves opens the safe cells or, if there are none, the suggested one.
func advisedMoves(analysis *pb.AnalyzeResponse) []*pb.Move {
	reveal := func(row, col int32) *pb.Move { return &pb.Move{Action: pb.Action_ACTION_REVEAL, Row: &row, Col: &col} }
	safe := analysis.GetSafe()
	if len(safe) == 0 {
		return []*pb.Move{reveal(analysis.GetSuggestion().GetRow(), analysis.GetSuggestion().GetCol())}
	}
	moves := make([]*pb.Move, min(len(safe), maxMoves))
	for i := range moves {
		moves[i] = reveal(safe[i].GetRow(), safe[i].GetCol())
	}
	return moves
}
