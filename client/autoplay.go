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

// A gameReply is any reply that holds a whole game.
type gameReply interface {
	proto.Message
	GetGame() *pb.Game
}

// autoplay plays a scratch game by the solver's advice, and returns the reply that held its end.
func (s *session) autoplay(ctx context.Context, request *pb.NewGameRequest) (last gameReply, guesses int, err error) {
	err = s.withScratchGame(ctx, request, func(made *pb.NewGameResponse) error {
		last = made
		for game := made.GetGame(); game.GetProgress().GetState() == pb.State_STATE_PLAYING; game = last.GetGame() {
			analysis, err := s.analyze(ctx, game)
			if err != nil {
				return err
			}
			if len(analysis.GetSafe()) == 0 && !draw.AwaitsFirstReveal(game) {
				guesses++
			}
			last, err = s.play(ctx, made.GetGameId(), advisedMoves(analysis)...)
			if err != nil {
				return err
			}
			if last.GetGame().GetProgress().GetVersion() == game.GetProgress().GetVersion() {
				return errors.New("the solver's advice changed nothing; tell the server's operator")
			}
		}
		return nil
	})
	return last, guesses, err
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
