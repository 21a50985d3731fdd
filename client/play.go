package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/minesweeper/minesweeper/client/internal/screen"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type playCmd struct {
	Board boardFlags `embed:"" group:"Board"`
	Rules rulesFlags `embed:"" group:"Rules"`
}

func (*playCmd) Help() string {
	return `Starts a game, or joins the one in --game: a game_id to play together, a watch_id to look on. The keys are shown on the screen, and the mouse works too.

Example:

	minesweeper play --preset expert --no-guess
	minesweeper play --difficulty hard --lives 3 --time-limit 5m
	minesweeper play --file board.txt
	minesweeper play --game GAME_ID --player ann`
}

func (c *playCmd) Run(ctx context.Context, s *session) error {
	switch {
	case s.flags.Game != "" && (c.Board.Spec.given() || c.Board.File != "" || c.Rules.rules() != nil):
		return usageError("--game joins a game that has its board and rules, so it cannot be used with the flags that choose them")
	case s.flags.JSON:
		return usageError("play draws a screen, so for --json use `minesweeper watch`")
	case !isTerminal(os.Stdout) || !isTerminal(os.Stdin) && c.Board.File != "-":
		return errors.New("play needs a terminal; without one, use `minesweeper new`, `reveal`, `flag` and `show`")
	}
	ref, err := c.findGame(ctx, s)
	if err != nil {
		return err
	}
	next := c.nextGame(ref.Game)
	result, err := screen.Run(ctx, ref, screen.Options{
		Service:     s.client,
		Player:      s.flags.Player,
		ServerFlags: s.flags.serverFlags(),
		Theme:       theme,
		Explain:     s.flags.explain,
		Hint:        s.hint,
		NextGame:    func(ctx context.Context, _ screen.GameRef) (screen.GameRef, error) { return s.newGame(ctx, next) },
		Undo: func(ctx context.Context, from screen.GameRef) (screen.GameRef, error) {
			return s.undo(ctx, from, nil, withClockAtFirstMove(from.Game.GetRules()))
		},
		Remember: s.remember,
	})
	return s.printResumeCommands(result, err)
}

// findGame finds the game before the screen opens, so that a failure is an ordinary error.
func (c *playCmd) findGame(ctx context.Context, s *session) (screen.GameRef, error) {
	if s.flags.Game != "" {
		return s.currentGame(ctx)
	}
	request, err := c.Board.request(withClockAtFirstMove(c.Rules.rules()))
	if err != nil {
		return screen.GameRef{}, err
	}
	ref, err := s.newGame(ctx, request)
	if err != nil {
		return screen.GameRef{}, err
	}
	if err := s.remember(ref.Keys); err != nil {
		note(err.Error())
	}
	return ref, nil
}

// nextGame is the request for a game like the first, on a fresh board.
func (c *playCmd) nextGame(first *pb.Game) *pb.NewGameRequest {
	spec := &pb.BoardSpec{
		Rows: new(first.GetRows()), Cols: new(first.GetCols()), Mines: new(first.GetMines()),
		NoGuess: first.GetNoGuess(), Difficulty: first.GetDifficulty(),
	}
	if c.Board.File == "" && !first.GetForked() { // those are unprotected by nature, not by choice
		spec.FirstReveal = first.GetFirstReveal()
	}
	return &pb.NewGameRequest{Spec: spec, Rules: withClockAtFirstMove(first.GetRules())}
}

// printResumeCommands says how the last game stands, and how to get back to each.
func (s *session) printResumeCommands(result screen.Result, failure error) error {
	var text string
	for _, id := range result.Unfinished {
		text += "left unfinished: " + s.flags.resumeCommand(id) + "\n"
	}
	last := result.Last
	status := theme.Status(last.Game, time.Now()) + "\n"
	switch {
	case failure != nil: // the last game may be gone
	case last.Game.GetProgress().GetState() == pb.State_STATE_PLAYING:
		text += status + "resume with: " + s.flags.resumeCommand(last.GameID) + "\n"
	default:
		text += status + "replay with: " + s.flags.command("watch --from 0", last.GameID) + "\n"
	}
	return cmp.Or(failure, printText(text))
}
