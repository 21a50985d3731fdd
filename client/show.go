package main

import (
	"context"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type showCmd struct{}

func (*showCmd) Help() string {
	return `Without colour, # is a hidden cell, . an open one with no mine around it, F a flag and ? a question mark. At the end, * is a mine, X one that exploded and W a wrong flag.

Example:

	minesweeper show
	minesweeper show --game ID --json`
}

func (*showCmd) Run(ctx context.Context, s *session) error {
	client, id, err := s.connectToGame()
	if err != nil {
		return err
	}
	reply, err := client.GetGame(ctx, &pb.GetGameRequest{GameId: id})
	if err != nil {
		return err
	}
	return s.reply(reply, s.theme().Game(reply.GetGame(), time.Now()))
}
