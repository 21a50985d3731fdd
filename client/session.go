package main

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/client/internal/recent"
	"github.com/minesweeper/minesweeper/client/internal/screen"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A session is what a command that calls the server runs with.
type session struct {
	flags  globalFlags
	client *minesweeper.Client
}

// gameKeys returns the keys to the game in --game or else the remembered one.
func (s *session) gameKeys() (recent.Keys, error) {
	id := string(s.flags.Game)
	last, err := recent.Load(s.flags.Addr)
	switch {
	case id != "" && id != last.GameID && id != last.OwnerID:
		return recent.Keys{GameID: id}, nil
	case err != nil:
		return recent.Keys{}, fmt.Errorf("cannot recall the last game: %w; pass --game ID", err)
	case last.GameID == "":
		return recent.Keys{}, fmt.Errorf("no game yet on %s; start one with `minesweeper new`, or pass --game ID", s.flags.Addr)
	}
	return last, nil
}

// currentGame is gameKeys, with the game as it stands.
func (s *session) currentGame(ctx context.Context) (screen.GameRef, error) {
	keys, err := s.gameKeys()
	if err != nil {
		return screen.GameRef{}, err
	}
	reply, err := s.client.GetGame(ctx, &pb.GetGameRequest{GameId: keys.GameID})
	return screen.GameRef{Keys: keys, Game: reply.GetGame()}, err
}

func (s *session) newGame(ctx context.Context, request *pb.NewGameRequest) (screen.GameRef, error) {
	made, err := s.client.NewGame(ctx, request)
	return screen.GameRef{Keys: recent.Keys{GameID: made.GetGameId(), OwnerID: made.GetOwnerId()}, Game: made.GetGame()}, err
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
func (s *session) remember(keys recent.Keys) error {
	if err := recent.Save(s.flags.Addr, keys); err != nil {
		return fmt.Errorf("cannot remember this game: %w; pass its ID with --game", err)
	}
	return nil
}

// reply prints a reply as JSON if that was asked for, and otherwise as text.
func (s *session) reply(reply proto.Message, text string) error {
	if s.flags.JSON {
		return printJSON(reply)
	}
	return printText(text)
}
