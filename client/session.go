package main

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/client/internal/recent"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A session is what every command runs with.
type session struct {
	*console
	flags  globalFlags
	client *minesweeper.Client // nil until a command needs the server
}

// connectToGame is connect, with the ID of the game in --game or else the remembered one.
func (s *session) connectToGame() (client *minesweeper.Client, id string, err error) {
	client, err = s.connect()
	if err != nil {
		return nil, "", err
	}
	if s.flags.Game != "" {
		return client, string(s.flags.Game), nil
	}
	last, err := recent.Load(s.flags.Addr)
	if err != nil {
		return nil, "", fmt.Errorf("cannot recall the last game: %w; pass --game ID", err)
	}
	if last.GameID == "" {
		return nil, "", fmt.Errorf("no game yet on %s; start one with `minesweeper new`, or pass --game ID", s.flags.Addr)
	}
	return client, last.GameID, nil
}

// gameAt returns a game as it stood at a version.
func (s *session) gameAt(ctx context.Context, id string, version int32) (game *pb.Game, err error) {
	for event, failure := range s.client.Follow(ctx, &pb.WatchRequest{GameId: id, FromVersion: &version}) {
		game, err = event.Game, failure
		break
	}
	return game, err
}

// remember makes a game the default. The game exists either way, so callers only
// pass a failure on as a note.
func (s *session) remember(made *pb.NewGameResponse) error {
	if err := recent.Save(s.flags.Addr, recent.Game{GameID: made.GetGameId(), OwnerID: made.GetOwnerId()}); err != nil {
		return fmt.Errorf("cannot remember this game: %w; pass its ID with --game", err)
	}
	return nil
}

// reply prints a reply as JSON if that was asked for, and otherwise as text.
func (s *session) reply(reply proto.Message, text string) error {
	if s.flags.JSON {
		return s.printJSON(reply)
	}
	return s.print(text)
}
