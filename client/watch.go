package main

import (
	"cmp"
	"context"
	"time"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type watchCmd struct {
	ID   nonEmpty `arg:"" optional:"" help:"A watch_id or a game_id, in place of --game."`
	From *int32   `placeholder:"VERSION" help:"Begin at this version, not the latest; 0 replays the game."`
}

func (*watchCmd) Help() string {
	return `If the server goes away, watch waits for it and carries on with no move missed or repeated.

Example:

	minesweeper watch WATCH_ID
	minesweeper watch --from 0`
}

func (c *watchCmd) Run(ctx context.Context, s *session) error {
	s.flags.Game = cmp.Or(c.ID, s.flags.Game)
	keys, err := s.gameKeys()
	if err != nil {
		return err
	}
	opened := false
	for event, err := range s.client.Follow(ctx, &pb.WatchRequest{GameId: keys.GameID, FromVersion: c.From}) {
		if err != nil {
			return err
		}
		if event.Kind == minesweeper.Opened && opened {
			note(draw.HistoryChanged)
		}
		opened = true
		if err := c.printEvent(s, event); err != nil {
			return err
		}
	}
	return nil
}

// printEvent shows each board with its clock as it was at that version, and the
// latest one with its clock as it is now.
func (c *watchCmd) printEvent(s *session, event minesweeper.Event) error {
	at := event.Game.GetUpdateTime().AsTime()
	if event.Kind == minesweeper.Opened && c.From == nil {
		at = time.Now()
	}
	switch {
	case event.Kind == minesweeper.Disconnected:
		note("lost the server; reconnecting")
	case event.Kind == minesweeper.Reconnected:
		note("reconnected")
	case s.flags.JSON:
		return printJSON(event.Message)
	case event.Kind == minesweeper.Opened:
		return printText(theme.Game(event.Game, at))
	case event.Kind == minesweeper.Updated:
		move := theme.Paint(draw.Strong, draw.Move(event.Message.GetUpdate()))
		return printText("\n" + move + "\n" + theme.Game(event.Game, at))
	}
	return nil
}
