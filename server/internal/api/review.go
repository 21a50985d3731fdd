package api

import (
	"context"

	"github.com/minesweeper/minesweeper/engine/solver"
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
	err = solveInTurns(ctx, reviewCost(log), last+1, func(ctx context.Context, step int) error {
		switch step {
		case 0:
			var err error
			reviewer, err = review.New(log.At(0).Game(), log.Header().ProtectsFirstReveal())
			return err
		case last:
			report, err := reviewer.Report(ctx)
			response = reviewProto(report)
			for _, guess := range response.Guesses {
				guess.MinesMoved = log.MinesMoved(int(guess.GetVersion()) - 1)
			}
			return err
		default:
			move, player := log.Move(step - 1)
			return reviewer.Play(ctx, move, player)
		}
	})
	return response, err
}

func reviewCost(log *gamelog.Log) admission.Cost {
	const (
		trackerBytesPerCell = 64
		trackerBytes        = 256 << 10
		bytesPerItem        = 512 // a player or a guess: in the report, as a message and encoded
	)
	spec, moves := log.Header().Spec, log.Moves()
	kept := log.Bytes() + bytesPerItem*(min(moves, review.MaxPlayers)+min(moves, review.MaxGuesses))
	if cells := spec.Rows * spec.Cols; cells <= solver.MaxCells {
		kept += trackerBytes + trackerBytesPerCell*cells
	}
	return admission.Cost{Temporary: gamelog.BoardBytes(spec), Kept: kept}
}

func reviewProto(report review.Report) *pb.ReviewGameResponse {
	response := &pb.ReviewGameResponse{GuessesIncomplete: report.GuessesIncomplete}
	if board := report.Board; board != nil {
		response.Board = &pb.BoardStats{
			Bbbv:        number(board.BBBV),
			BbbvSolved:  number(board.BBBVSolved),
			BbbvAtStart: number(board.BBBVAtStart),
			Openings:    number(board.Openings),
			Islands:     number(board.Islands),
		}
		if board.ZiNi != nil {
			response.Board.Zini = number(*board.ZiNi)
		}
	}
	for _, player := range report.Players {
		response.Players = append(response.Players, &pb.PlayerStats{
			Player:        player.Name,
			Reveals:       number(player.Reveals),
			Chords:        number(player.Chords),
			Marks:         number(player.Marks),
			CellsOpened:   number(player.CellsOpened),
			MinesExploded: number(player.MinesExploded),
		})
	}
	for _, guess := range report.Guesses {
		response.Guesses = append(response.Guesses, &pb.Guess{
			Version:           number(guess.Version),
			Move:              moveProto(guess.Move),
			Player:            guess.Player,
			MineProbability:   new(guess.MineProbability),
			LowestProbability: new(guess.LowestProbability),
			Exploded:          guess.Exploded,
			SafeCell:          cellProto(guess.SafeCell),
		})
	}
	return response
}
