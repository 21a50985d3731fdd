package main

import (
	"context"

	"github.com/minesweeper/minesweeper/client/internal/recent"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type deleteCmd struct{}

func (*deleteCmd) Help() string {
	return `Any game but the remembered one takes its owner_id.

Example:

	minesweeper delete
	minesweeper delete --game OWNER_ID`
}

func (*deleteCmd) Run(ctx context.Context, s *session) error {
	client, id, err := s.connectToGame()
	if err != nil {
		return err
	}
	last, err := recent.Load(s.flags.Addr)
	isLast := err == nil && (id == last.GameID || id == last.OwnerID)
	if isLast {
		id = last.OwnerID
	}
	reply, err := client.DeleteGame(ctx, &pb.DeleteGameRequest{OwnerId: id})
	if err != nil {
		return err
	}
	if isLast {
		if err := recent.Forget(s.flags.Addr); err != nil {
			s.note("cannot forget the deleted game: " + err.Error())
		}
	}
	return s.reply(reply, "deleted\n")
}
