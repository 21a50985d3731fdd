package minesweeper_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

func Example() {
	client, err := minesweeper.Dial(os.Getenv("MINESWEEPER_ADDR"), minesweeper.Config{})
	check(err)
	defer func() { check(client.Close()) }()
	ctx := context.Background()

	made, err := client.NewGame(ctx, &pb.NewGameRequest{Layout: []string{"EEEM"}})
	check(err)
	_, err = client.Reveal(ctx, &pb.RevealRequest{GameId: made.GameId, Row: new(int32(0)), Col: new(int32(0))})
	check(err)
	for event, err := range client.Follow(ctx, &pb.WatchRequest{GameId: made.GameId, FromVersion: new(int32(0))}) {
		check(err)
		fmt.Println(event.Game.Board, event.Game.Progress.State)
	}
	// Output:
	// [EEEE] STATE_PLAYING
	// [BB1M] STATE_WON
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
