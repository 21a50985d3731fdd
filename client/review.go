package main

import (
	"context"

	"github.com/minesweeper/minesweeper/client/internal/screen"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type reviewCmd struct{}

func (*reviewCmd) Help() string {
	return `A guess is a move that the open cells did not prove safe. It was needless if they proved some other cell safe, and the review then says which and why.

Example:

	minesweeper review
	minesweeper review --game WATCH_ID`
}

func (*reviewCmd) Run(ctx context.Context, s *session, ref screen.GameRef) error {
	review, err := s.client.ReviewGame(ctx, &pb.ReviewGameRequest{GameId: ref.GameID})
	if err != nil {
		return err
	}
	if s.flags.JSON {
		return printJSON(review)
	}
	proofs, err := s.proveSafeCells(ctx, ref.GameID, review.GetGuesses())
	if err != nil {
		return err
	}
	return printText(theme.Review(ref.Game, review, proofs))
}

// proveSafeCells proves each guess's safe cell on the board just before it, and
// returns the proofs by the guesses' versions.
func (s *session) proveSafeCells(ctx context.Context, id string, guesses []*pb.Guess) (map[int32][]*pb.Deduction, error) {
	proofs := map[int32][]*pb.Deduction{}
	for _, guess := range guesses {
		if guess.GetSafeCell() == nil {
			continue
		}
		before, err := s.gameAt(ctx, id, guess.GetVersion()-1)
		if err != nil {
			return nil, err
		}
		proofs[guess.GetVersion()], err = s.prove(ctx, before, guess.GetSafeCell())
		if err != nil {
			return nil, err
		}
	}
	return proofs, nil
}
