package main

import (
	"context"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type reviewCmd struct{}

func (*reviewCmd) Help() string {
	return `A guess is a move that the open cells did not prove safe. It was needless if they proved some other cell safe.

Example:

	minesweeper review
	minesweeper review --game WATCH_ID`
}

func (*reviewCmd) Run(ctx context.Context, s *session) error {
	client, id, err := s.connectToGame()
	if err != nil {
		return err
	}
	review, err := client.ReviewGame(ctx, &pb.ReviewGameRequest{GameId: id})
	if err != nil {
		return err
	}
	if s.flags.JSON {
		return s.printJSON(review)
	}
	reply, err := client.GetGame(ctx, &pb.GetGameRequest{GameId: id})
	if err != nil {
		return err
	}
	return s.print(s.theme().Review(reply.GetGame(), review))
}
