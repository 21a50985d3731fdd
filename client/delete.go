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

func (*deleteCmd) Run(ctx context.Context, s *session, keys recent.Keys) error {
	reply, err := s.client.DeleteGame(ctx, &pb.DeleteGameRequest{OwnerId: keys.StrongestID()})
	if err != nil {
		return err
	}
	if keys.OwnerID != "" { // it was the remembered game
		if err := recent.Save(s.flags.Addr, recent.Keys{}); err != nil {
			note("cannot forget the deleted game: " + err.Error())
		}
	}
	return s.reply(reply, "deleted\n")
}
