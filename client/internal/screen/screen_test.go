package screen

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A rig drives a model by hand, in place of Bubble Tea's loop, and is its service.
// The stream says nothing by itself: each test plays the events that it needs.
type rig struct {
	*testing.T
	m        *model
	calls    []string
	version  int32
	failure  error
	analysis *pb.AnalyzeResponse
	quit     bool
}

func gameOf(version int32, board ...string) *pb.Game {
	return &pb.Game{
		WatchId: "watch", Rows: int32(len(board)), Cols: int32(len(board[0])), Mines: new(int32(2)), Board: board,
		FirstReveal: pb.FirstReveal_FIRST_REVEAL_UNPROTECTED,
		Progress: &pb.Progress{
			State: pb.State_STATE_PLAYING, Version: &version, MinesLeft: new(int32(2)),
			SafeCellsLeft: new(int32(strings.Count(strings.Join(board, ""), "E"))),
		},
	}
}

func hidden(rows, cols int) *pb.Game {
	return gameOf(0, slices.Repeat([]string{strings.Repeat("E", cols)}, rows)...)
}

func newRig(t *testing.T, id string, game *pb.Game) *rig {
	r := &rig{T: t}
	r.m = newModel(t.Context(), Seat{id, game}, Options{Service: r, Player: "me", Explain: error.Error, OnNewGame: func(made *pb.NewGameResponse) error {
		r.calls = append(r.calls, "remember "+made.GetGameId())
		return nil
	}})
	r.m.Init()
	return r
}

func (r *rig) Follow(context.Context, *pb.WatchRequest) iter.Seq2[minesweeper.Event, error] {
	return func(func(minesweeper.Event, error) bool) {}
}

func (r *rig) NewGame(_ context.Context, request *pb.NewGameRequest, _ ...grpc.CallOption) (*pb.NewGameResponse, error) {
	rows, cols := request.GetSpec().GetRows(), request.GetSpec().GetCols()
	r.calls = append(r.calls, fmt.Sprintf("new %dx%d", rows, cols))
	return &pb.NewGameResponse{GameId: "next", Game: hidden(int(rows), int(cols))}, r.failure
}

func (r *rig) Play(_ context.Context, request *pb.PlayRequest, _ ...grpc.CallOption) (*pb.PlayResponse, error) {
	r.calls = append(r.calls, draw.Move(&pb.Update{Move: request.GetMoves()[0]}))
	return &pb.PlayResponse{Update: &pb.Update{Progress: &pb.Progress{Version: &r.version}}}, r.failure
}

func (r *rig) Analyze(context.Context, *pb.AnalyzeRequest, ...grpc.CallOption) (*pb.AnalyzeResponse, error) {
	return r.analysis, r.failure
}

// send delivers a message, and then everything that follows from it.
func (r *rig) send(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.QuitMsg:
		r.quit = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			r.send(cmd())
		}
	default:
		if _, cmd := r.m.Update(msg); cmd != nil {
			r.send(cmd())
		}
	}
}

func (r *rig) press(keys string) {
	for _, key := range keys {
		r.send(tea.KeyPressMsg{Code: key, Text: string(key)})
	}
}

func (r *rig) stream(kind minesweeper.EventKind, game *pb.Game) {
	r.send(eventMsg{table: r.m.table, event: minesweeper.Event{Kind: kind, Game: game}})
}

func (r *rig) moved(player string, move *pb.Move, game *pb.Game) {
	message := &pb.WatchResponse{Event: &pb.WatchResponse_Update{Update: &pb.Update{Player: player, Move: move}}}
	r.send(eventMsg{table: r.m.table, event: minesweeper.Event{Kind: minesweeper.Updated, Game: game, Message: message}})
}

func (r *rig) screen() string {
	var text strings.Builder
	for line := range strings.Lines(r.m.View().Content) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String()
}

func (r *rig) shows(want string) {
	r.Helper()
	if !strings.Contains(r.screen(), want) {
		r.Errorf("%q is not on the screen:\n%s", want, r.screen())
	}
}

func (r *rig) lacks(unwanted string) {
	r.Helper()
	if strings.Contains(r.screen(), unwanted) {
		r.Errorf("%q is on the screen:\n%s", unwanted, r.screen())
	}
}

func (r *rig) called(want ...string) {
	r.Helper()
	if diff := cmp.Diff(want, r.calls); diff != "" {
		r.Errorf("calls (-want +got):\n%s", diff)
	}
}

func TestTwoPlayers(t *testing.T) {
	r := newRig(t, "game", hidden(2, 5))
	game := gameOf(1, "F1BBB", "E1BBB")
	game.Progress.StartTime = timestamppb.New(r.m.now.Add(-65 * time.Second))
	r.moved("ann\x1b[2J", &pb.Move{Action: pb.Action_ACTION_FLAG}, game)
	want := ` 2 mines left   1:05   at 1,2
+-----------+
|(F)1 . . . |
| # 1[.]. . |
+-----------+
 ann\x1b[2J: flag 0,0
 arrows/hjkl move  space reveal  f flag  ? mark  c chord  i hint  n new  q quit
 join: minesweeper play --game game
`
	if diff := cmp.Diff(want, r.screen()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	r.press("c")
	r.moved("me", r.m.moves.last, game)
	r.lacks("me: chord")
}

func TestKeysAndButtons(t *testing.T) {
	r := newRig(t, "game", hidden(3, 3))
	r.press(" kkkfll?jhc")
	r.send(tea.KeyPressMsg{Code: tea.KeyDown})
	r.send(tea.KeyPressMsg{Code: tea.KeyEnter})
	r.send(tea.MouseClickMsg{X: 2, Y: 2, Button: tea.MouseLeft})
	r.send(tea.MouseClickMsg{X: 6, Y: 4, Button: tea.MouseRight})
	r.send(tea.MouseClickMsg{X: 4, Y: 3, Button: tea.MouseMiddle})
	for _, frame := range []tea.MouseClickMsg{{X: 0, Y: 2}, {X: 8, Y: 2}, {X: 2, Y: 1}, {X: 2, Y: 5}} {
		frame.Button = tea.MouseLeft
		r.send(frame)
	}
	r.called("reveal 1,1", "flag 0,1", "question 0,2", "chord 1,1", "reveal 2,1", "reveal 0,0", "flag 2,2", "chord 1,1")
	if r.press("q"); !r.quit {
		t.Error("q did not quit")
	}
}

func TestAMoveWaitsForTheBoardToShowTheLast(t *testing.T) {
	r := newRig(t, "game", hidden(1, 1))
	r.version = 1
	r.press("ff")
	r.called("flag 0,0")
	r.moved("me", r.m.moves.last, gameOf(1, "F"))
	r.called("flag 0,0", "unmark 0,0")
}

func TestNoMovesWhileTheServerIsAway(t *testing.T) {
	r := newRig(t, "game", hidden(1, 1))
	r.stream(minesweeper.Disconnected, r.m.Game)
	r.press(" ")
	r.shows("lost the server; reconnecting")
	r.stream(minesweeper.Reconnected, r.m.Game)
	r.lacks("lost the server")
	r.press("f")
	r.called("flag 0,0")
}

func TestFailures(t *testing.T) {
	r := newRig(t, "game", hidden(1, 1))
	r.failure = errors.New("no\x1b luck")
	for _, key := range " in" {
		r.press("h")
		r.lacks("luck")
		r.press(string(key))
		r.shows(`no\x1b luck`)
	}
	if r.send(eventMsg{table: r.m.table, err: r.failure}); !r.quit || !errors.Is(r.m.err, r.failure) {
		t.Errorf("after the stream failed, quit = %t with %v", r.quit, r.m.err)
	}
}

func TestASpectatorCannotMove(t *testing.T) {
	r := newRig(t, "watch", hidden(1, 1))
	r.press(" f?c")
	r.called()
	r.shows("can only look on")
	r.lacks("reveal")
}

func TestTheEndAndANewGame(t *testing.T) {
	r := newRig(t, "game", hidden(1, 2))
	won := gameOf(1, "1M")
	won.Progress.State = pb.State_STATE_WON
	won.Progress.Summary = &pb.Summary{Duration: durationpb.New(2 * time.Second), Bbbv: new(int32(1))}
	r.stream(minesweeper.Updated, won)
	r.shows("won in 2.00 s, 3BV 1, 0.50 3BV/s")

	old := r.m.table
	r.press(" n")
	r.called("new 1x2", "remember next")
	r.send(eventMsg{table: old, event: minesweeper.Event{Kind: minesweeper.Updated, Game: won}})
	r.shows("| #[#]|")
	r.shows("--game next")
}

func TestAHintLastsUntilACellOpens(t *testing.T) {
	r := newRig(t, "game", gameOf(0, "E1EE"))
	r.analysis = &pb.AnalyzeResponse{
		Safe:                    []*pb.Cell{{}},
		CertainMines:            []*pb.Cell{{Col: new(int32(2))}},
		InteriorMineProbability: new(0.5),
		Suggestion:              &pb.CellOdds{},
	}
	r.press("i")
	r.shows("|[o]1 * # |")
	r.shows("this cell is safe")
	r.press("lll")
	r.shows("this cell is 50.0 % likely to be a mine")
	r.stream(minesweeper.Updated, gameOf(1, "11EE"))
	r.shows("| 1 1 #[#]|")
	r.lacks("hint:")
}

func TestAnExpertBoardFits80x24(t *testing.T) {
	r := newRig(t, "game", hidden(16, 30))
	if cells := strings.Count(r.screen(), "#"); cells != 16*30 {
		t.Errorf("%d cells are shown:\n%s", cells, r.screen())
	}
	r.shows("q quit")
}

func TestANarrowScreenShowsTheWholeID(t *testing.T) {
	const id = "gc6bo2hykf2jkvuvwscta4vowai"
	r := newRig(t, id, hidden(9, 9))
	r.send(tea.WindowSizeMsg{Width: 40, Height: 24})
	r.shows(" join: " + id + "\n")
}

func TestALargeBoardScrollsAtAnySize(t *testing.T) {
	r := newRig(t, "game", hidden(100, 100))
	for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 30, Height: 12}, {Width: 250, Height: 120}, {Width: 2, Height: 2}} {
		r.send(size)
		for _, keys := range []string{"", "JJJJJJJJJJLLLLLLLLLL", "KHkh", "KKKKKKKKKKHHHHHHHHHH"} {
			r.press(keys)
			if width, height := lipgloss.Size(r.m.View().Content); width > size.Width || height > size.Height {
				t.Errorf("the screen is %d x %d in a window of %v", width, height, size)
			}
			if size.Width > 2 {
				r.shows("[#]")
				r.shows("q quit")
			}
		}
	}

	r.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	r.press("JJ")
	r.shows("|[#]" + strings.Repeat("# ", 37) + "|\n" + strings.Repeat("| "+strings.Repeat("# ", 38)+"|\n", 2) + "+-")
	r.press("KKjj")
	r.send(tea.MouseWheelMsg{Button: tea.MouseWheelDown})
	r.shows("-^-")
	r.send(tea.MouseClickMsg{X: 4, Y: 2, Button: tea.MouseLeft})
	r.called("reveal 3,1")
}
