package api

import (
	"context"
	"errors"
	"time"

	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/games"
	"github.com/minesweeper/minesweeper/server/internal/review"
)

// reviewTurnTime is when a turn stops beginning moves. It leaves the last one half of
// quickSolveTime.
const reviewTurnTime = quickSolveTime / 2

func (s *service) ReviewGame(ctx context.Context, request *pb.ReviewGameRequest) (*pb.ReviewGameResponse, error) {
	id, err := parseID("game_id", request.GameId)
	if err != nil {
		return nil, err
	}
	var job reviewJob
	err = s.games.WithTranscript(ctx, id, func(transcript *games.Transcript) error {
		job.transcript = transcript
		return job.run(ctx)
	})
	return job.response, err
}

// A reviewJob is a review under way. Where its turns end has no effect on the response.
type reviewJob struct {
	transcript *games.Transcript
	reviewer   *review.Reviewer       // nil before the first turn
	response   *pb.ReviewGameResponse // nil before the last
}

// run takes turns until the response is made. Like [solve], it takes the solver's full
// memory only for a position that a quick turn did not finish. Unlike it, it keeps what it
// has done so far.
func (j *reviewJob) run(ctx context.Context) error {
	cost := j.cost()
	for j.response == nil {
		err := admission.Do(ctx, cost, func() error {
			quick, cancel := context.WithTimeout(ctx, quickSolveTime)
			defer cancel()
			return j.takeTurn(quick)
		})
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			err = admission.Do(ctx, admission.Cost{Temporary: solveBytes, Kept: cost.Kept}, func() error { return j.takeTurn(ctx) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cost is that of a quick turn.
func (j *reviewJob) cost() admission.Cost {
	const (
		trackerBytesPerCell = 64
		trackerBytes        = 256 << 10
		bytesPerItem        = 512 // a player or a guess: in the report, as a message and encoded
	)
	spec, versions := j.transcript.Spec(), j.transcript.Versions()
	kept := games.BoardBytes(spec) + bytesPerItem*(min(versions, review.MaxPlayers)+min(versions, review.MaxGuesses))
	if cells := spec.Rows * spec.Cols; cells <= solver.MaxCells {
		kept += trackerBytes + trackerBytesPerCell*cells
	}
	unpacking := games.BoardBytes(spec) + 3*games.TextBytes(spec.Rows, spec.Cols)
	return admission.Cost{Temporary: max(quickSolveBytes, unpacking), Kept: kept}
}

// takeTurn reviews moves for reviewTurnTime, and at least one.
func (j *reviewJob) takeTurn(ctx context.Context) error {
	began := time.Now()
	if j.reviewer == nil {
		game, protected, err := j.transcript.Start()
		if err != nil {
			return err
		}
		j.reviewer, err = review.New(game, protected)
		if err != nil {
			return err
		}
	}
	for !j.transcript.Done() {
		move, player := j.transcript.Move()
		if err := j.reviewer.Play(ctx, move, player); err != nil {
			return err
		}
		j.transcript.Advance()
		if time.Since(began) >= reviewTurnTime {
			return nil
		}
	}
	j.response = reviewProto(j.reviewer.Report())
	return nil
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
		})
	}
	return response
}
