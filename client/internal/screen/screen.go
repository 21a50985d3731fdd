// Package screen is the full-screen game.
//
// The board on the screen changes only when the game's Watch stream says so. A
// player's own moves come back the same way as everyone else's, so there is
// nothing to reconcile, and playing together needs no code of its own.
package screen

import (
	"context"
	"errors"
	"iter"

	tea "charm.land/bubbletea/v2"
	"google.golang.org/grpc"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	"github.com/minesweeper/minesweeper/client/internal/recent"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Service is the part of [minesweeper.Client] that the screen calls.
type Service interface {
	Play(context.Context, *pb.PlayRequest, ...grpc.CallOption) (*pb.PlayResponse, error)
	ReviewGame(context.Context, *pb.ReviewGameRequest, ...grpc.CallOption) (*pb.ReviewGameResponse, error)
	Follow(context.Context, *pb.WatchRequest) iter.Seq2[minesweeper.Event, error]
}

// Options are the screen's surroundings. Player, ServerFlags and Theme are optional.
type Options struct {
	Service Service
	Player  string // the name to send with moves
	Theme   draw.Theme
	// ServerFlags are those that a second player needs, ready to be printed.
	ServerFlags []string
	// Explain tells an error in one sentence.
	Explain func(error) string
	// Hint explains a cell or, for nil, the one to reveal next.
	Hint func(context.Context, *pb.Game, *pb.Cell) (draw.Hint, error)
	// NextGame starts a game like the given one on a fresh board, and Undo one that lacks its last move.
	NextGame, Undo func(context.Context, GameRef) (GameRef, error)
	// Remember is told of each game that the screen moves on to. Its error is only shown.
	Remember func(recent.Keys) error
}

// GameRef is a game and the keys by which it is reached.
type GameRef struct {
	recent.Keys
	Game *pb.Game
}

func (r GameRef) spectating() bool { return r.GameID == r.Game.GetWatchId() }
func (r GameRef) over() bool       { return r.Game.GetProgress().GetState() != pb.State_STATE_PLAYING }

// Result is what the player leaves behind.
type Result struct {
	// Last is the game that was on the screen at the end.
	Last GameRef
	// Unfinished holds the IDs of running games that were left for new ones.
	Unfinished []string
}

// Run shows a game until the player quits. Whatever happens, it restores the
// terminal and returns a Result. It reads the terminal even if standard input is a pipe.
func Run(ctx context.Context, ref GameRef, options Options, settings ...tea.ProgramOption) (Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m := newModel(ctx, ref, options)
	program := tea.NewProgram(m, append(settings, tea.WithContext(ctx))...)
	m.send = program.Send
	_, err := program.Run()
	result := Result{Last: m.GameRef, Unfinished: m.unfinished}
	if err != nil && !errors.Is(err, tea.ErrInterrupted) {
		return result, err
	}
	return result, m.err
}
