package api

import (
	"context"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/review"
)

func (s *service) ReviewGame(ctx context.Context, request *pb.ReviewGameRequest) (*pb.ReviewGameResponse, error) {
	id, err := parseID("game_id", request.GameId)
	if err != nil {
		return nil, err
	}
	var response *pb.ReviewGameResponse
	err = s.games.WithFinished(ctx, id, func(log *gamelog.Log) (err error) {
		response, err = reviewInSteps(ctx, log)
		return err
	})
	return response, err
}

// reviewInSteps takes one step to set up the board, one for each move, and one to report.
// Where its slots end has no effect on the response.
func reviewInSteps(ctx context.Context, log *gamelog.Log) (response *pb.ReviewGameResponse, err error) {
	var reviewer *review.Reviewer
	last := log.Moves() + 1
	cost := admission.Cost{Temporary: gamelog.BoardBytes(log.Header().Spec), Kept: review.Bytes(log)}
	err = solverSlots.run(ctx, cost, last+1, func(ctx context.Context, step int) (err error) {
		switch step {
		case 0:
			reviewer, err = review.New(log)
		case last:
			response, err = reviewer.Report(ctx)
		default:
			err = reviewer.PlayNext(ctx)
		}
		return err
	})
	return response, err
}
