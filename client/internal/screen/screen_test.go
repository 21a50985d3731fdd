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
	"github.com/minesweeper/minesweeper/client/internal/recent"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A harness drives a model by hand, in place of Bubble Tea's loop, and is its service.
// The stream says nothing by itself: each test plays the events that it needs.
type harness struct {
	*testing.T
	m       *model
	calls   []string
	version int32
	failure error
	hint    draw.Hint
	review  *pb.ReviewGameResponse
	quit    bool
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

func newHarness(t *testing.T, id string, game *pb.Game) *harness {
	h := &harness{T: t}
	h.m = newModel(t.Context(), refOf(id, game), Options{Service: h, Player: "me", Explain: error.Error,
		Hint: h.Hint, NextGame: h.NextGame, Undo: h.Undo, Remember: h.Remember,
	})
	h.m.Init()
	return h
}

func (h *harness) Follow(context.Context, *pb.WatchRequest) iter.Seq2[minesweeper.Event, error] {
	return func(func(minesweeper.Event, error) bool) {}
}

func refOf(id string, game *pb.Game) GameRef {
	return GameRef{Keys: recent.Keys{GameID: id}, Game: game}
}

func (h *harness) NextGame(context.Context, GameRef) (GameRef, error) {
	rows, cols := h.m.size()
	h.calls = append(h.calls, fmt.Sprintf("new %dx%d", rows, cols))
	return refOf("next", hidden(rows, cols)), h.failure
}

func (h *harness) Undo(_ context.Context, ref GameRef) (GameRef, error) {
	h.calls = append(h.calls, fmt.Sprintf("undo %s at %d", ref.GameID, ref.Game.GetProgress().GetVersion()))
	fork := hidden(h.m.size())
	fork.Forked = true
	return refOf(ref.GameID+"'", fork), h.failure
}

func (h *harness) Remember(keys recent.Keys) error {
	h.calls = append(h.calls, "remember "+keys.GameID)
	return nil
}

func (h *harness) Play(_ context.Context, request *pb.PlayRequest, _ ...grpc.CallOption) (*pb.PlayResponse, error) {
	h.calls = append(h.calls, draw.Move(&pb.Update{Move: request.GetMoves()[0]}))
	return &pb.PlayResponse{Update: &pb.Update{Progress: &pb.Progress{Version: &h.version}}}, h.failure
}

func (h *harness) ReviewGame(context.Context, *pb.ReviewGameRequest, ...grpc.CallOption) (*pb.ReviewGameResponse, error) {
	return h.review, h.failure
}

func (h *harness) Hint(_ context.Context, game *pb.Game, _ *pb.Cell) (draw.Hint, error) {
	h.hint.Game = game
	return h.hint, h.failure
}

// send delivers a message, and then everything that follows from it.
func (h *harness) send(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.QuitMsg:
		h.quit = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			h.send(cmd())
		}
	default:
		if _, cmd := h.m.Update(msg); cmd != nil {
			h.send(cmd())
		}
	}
}

func (h *harness) press(keys string) {
	for _, key := range keys {
		h.send(tea.KeyPressMsg{Code: key, Text: string(key)})
	}
}

func (h *harness) deliver(game *gameState, event minesweeper.Event, err error) {
	h.send(gameMsg{game: game, apply: func() tea.Cmd { return h.m.onEvent(event, err) }})
}

func (h *harness) stream(kind minesweeper.EventKind, game *pb.Game) {
	h.deliver(h.m.gameState, minesweeper.Event{Kind: kind, Game: game}, nil)
}

func (h *harness) moved(player string, move *pb.Move, game *pb.Game) {
	message := &pb.WatchResponse{Event: &pb.WatchResponse_Update{Update: &pb.Update{Player: player, Move: move}}}
	h.deliver(h.m.gameState, minesweeper.Event{Kind: minesweeper.Updated, Game: game, Message: message}, nil)
}

func (h *harness) screen() string {
	var text strings.Builder
	for line := range strings.Lines(h.m.View().Content) {
		text.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return text.String()
}

func (h *harness) shows(want string) {
	h.Helper()
	if !strings.Contains(h.screen(), want) {
		h.Errorf("%q is not on the screen:\n%s", want, h.screen())
	}
}

func (h *harness) lacks(unwanted string) {
	h.Helper()
	if strings.Contains(h.screen(), unwanted) {
		h.Errorf("%q is on the screen:\n%s", unwanted, h.screen())
	}
}

func (h *harness) called(want ...string) {
	h.Helper()
	if diff := cmp.Diff(want, h.calls); diff != "" {
		h.Errorf("calls (-want +got):\n%s", diff)
	}
}

func TestTwoPlayers(t *testing.T) {
	h := newHarness(t, "game", hidden(2, 5))
	game := gameOf(1, "F1BBB", "E1BBB")
	game.Progress.StartTime = timestamppb.New(h.m.now.Add(-65 * time.Second))
	h.moved("ann\x1b[2J", &pb.Move{Action: pb.Action_ACTION_FLAG}, game)
	want := ` 2 mines left   1:05   at 1,2
+-----------+
|(F)1 . . . |
| # 1[.]. . |
+-----------+
 ann\x1b[2J: flag 0,0
 arrows move  space open  f flag  ? mark  c chord  i hint  u undo  n new  q quit
 join: minesweeper play --game game
`
	if diff := cmp.Diff(want, h.screen()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	h.press("c")
	h.moved("me", h.m.moves.last, game)
	h.lacks("me: chord")
}

func TestKeysAndButtons(t *testing.T) {
	h := newHarness(t, "game", hidden(3, 3))
	h.press(" kkkfll?jhc")
	h.send(tea.KeyPressMsg{Code: tea.KeyDown})
	h.send(tea.KeyPressMsg{Code: tea.KeyEnter})
	h.send(tea.MouseClickMsg{X: 2, Y: 2, Button: tea.MouseLeft})
	h.send(tea.MouseClickMsg{X: 6, Y: 4, Button: tea.MouseRight})
	h.send(tea.MouseClickMsg{X: 4, Y: 3, Button: tea.MouseMiddle})
	for _, frame := range []tea.MouseClickMsg{{X: 0, Y: 2}, {X: 8, Y: 2}, {X: 2, Y: 1}, {X: 2, Y: 5}} {
		frame.Button = tea.MouseLeft
		h.send(frame)
	}
	h.called("reveal 1,1", "flag 0,1", "question 0,2", "chord 1,1", "reveal 2,1", "reveal 0,0", "flag 2,2", "chord 1,1")
	h.press("q")
	if !h.quit {
		t.Error("q did not quit")
	}
}

func TestRevealingANumberChords(t *testing.T) {
	h := newHarness(t, "game", gameOf(0, "B1E"))
	h.press(" ")
	h.send(tea.KeyPressMsg{Code: tea.KeyEnter})
	h.send(tea.MouseClickMsg{X: 4, Y: 2, Button: tea.MouseLeft})
	h.press("h ll ")
	h.called("chord 0,1", "chord 0,1", "chord 0,1", "reveal 0,0", "reveal 0,2")
}

func TestARunningGameIsLeftOnlyAfterAYes(t *testing.T) {
	h := newHarness(t, "game", hidden(1, 2))
	for _, no := range []tea.Msg{
		tea.KeyPressMsg{Code: tea.KeyEscape},
		tea.KeyPressMsg{Code: 'n', Text: "n"},
		tea.KeyPressMsg{Code: tea.KeyEnter},
		tea.MouseClickMsg{X: 2, Y: 2, Button: tea.MouseLeft},
	} {
		h.press("n")
		h.shows("new game? y/n")
		h.send(no)
		h.lacks("y/n")
	}
	h.press("y")
	h.called()
	h.press("ny")
	h.called("new 1x2", "remember next")
	if !slices.Equal(h.m.unfinished, []string{"game"}) {
		t.Errorf("the unfinished games are %q, want game", h.m.unfinished)
	}
}

func TestAMoveWaitsForTheBoardToShowTheLast(t *testing.T) {
	h := newHarness(t, "game", hidden(1, 1))
	h.version = 1
	h.press("ff")
	h.called("flag 0,0")
	h.moved("me", h.m.moves.last, gameOf(1, "F"))
	h.called("flag 0,0", "unmark 0,0")
}

func TestNoMovesWhileTheServerIsAway(t *testing.T) {
	h := newHarness(t, "game", hidden(1, 1))
	h.stream(minesweeper.Disconnected, h.m.Game)
	h.press(" ")
	h.shows("lost the server; reconnecting")
	h.stream(minesweeper.Reconnected, h.m.Game)
	h.lacks("lost the server")
	h.press("f")
	h.called("flag 0,0")
}

func TestAnotherHistoryReplacesTheBoard(t *testing.T) {
	h := newHarness(t, "game", hidden(1, 3))
	h.stream(minesweeper.Opened, h.m.Game)
	h.lacks("restore")
	h.moved("ann", &pb.Move{Action: pb.Action_ACTION_FLAG}, gameOf(1, "FEE"))
	h.version = 2
	h.press("f")
	h.stream(minesweeper.Disconnected, h.m.Game)
	h.stream(minesweeper.Reconnected, gameOf(1, "EEF"))
	h.stream(minesweeper.Opened, gameOf(1, "EEF"))
	h.shows("| #[#]F |")
	h.shows("as after a restore")
	h.lacks("ann")
	h.press(" ")
	h.called("flag 0,1", "reveal 0,1")
}

func TestFailures(t *testing.T) {
	h := newHarness(t, "game", hidden(1, 1))
	h.failure = errors.New("no\x1b luck")
	for _, key := range []string{" ", "i", "ny", "u"} {
		h.press("h")
		h.lacks("luck")
		h.press(key)
		h.shows(`no\x1b luck`)
	}
	h.deliver(h.m.gameState, minesweeper.Event{}, h.failure)
	if !h.quit || !errors.Is(h.m.err, h.failure) {
		t.Errorf("after the stream failed, quit = %t with %v", h.quit, h.m.err)
	}
}

func TestASpectatorCannotMove(t *testing.T) {
	h := newHarness(t, "watch", hidden(1, 1))
	h.press(" f?c")
	h.called()
	h.shows("can only look on")
	h.lacks("space")
}

func TestTheEndAndANewGame(t *testing.T) {
	h := newHarness(t, "game", hidden(1, 2))
	won := gameOf(1, "1M")
	won.Progress.State = pb.State_STATE_WON
	won.Progress.Summary = &pb.Summary{Duration: durationpb.New(2 * time.Second), Bbbv: new(int32(1))}
	h.stream(minesweeper.Updated, won)
	h.shows("won in 2.00 s, 3BV 1, 0.50 3BV/s")

	old := h.m.gameState
	h.press(" n")
	h.called("new 1x2", "remember next")
	h.deliver(old, minesweeper.Event{Kind: minesweeper.Updated, Game: won}, nil)
	h.shows("| #[#]|")
	h.shows("--game next")
	if len(h.m.unfinished) > 0 {
		t.Errorf("%q is listed as unfinished", h.m.unfinished)
	}
}

func TestAGameWithRules(t *testing.T) {
	withRules := func(version, lives int32, row string) *pb.Game {
		game := gameOf(version, row)
		game.Rules = &pb.Rules{Lives: 3, TimeLimit: durationpb.New(90 * time.Second)}
		game.Progress.LivesLeft, game.Progress.SafeCellsLeft = &lives, new(int32(1))
		return game
	}
	h := newHarness(t, "game", withRules(1, 2, "X2EE"))
	h.m.Game.Progress.StartTime = timestamppb.New(h.m.now.Add(-65 * time.Second))
	h.shows(" 2 mines left   2 lives   0:25 to go   at 0,2")

	h.hint.Analysis = &pb.AnalyzeResponse{Safe: inRow(3), CertainMines: inRow(0, 2)}
	h.hint.Cell = inRow(3)[0]
	h.press("i")
	h.shows("| X 2 *[o]|")
	h.stream(minesweeper.Updated, withRules(2, 1, "X2XE"))
	h.shows("| X 2 X[#]|")
	h.shows("1 life ")
}

func TestTheClockGoesByTheServerAfterAMove(t *testing.T) {
	h := newHarness(t, "game", hidden(1, 2))
	h.press("f")
	serverNow := h.m.now.Add(-time.Hour)
	game := gameOf(1, "EF")
	game.Progress.StartTime = timestamppb.New(serverNow.Add(-65*time.Second - 900*time.Millisecond))
	update := &pb.Update{Player: "me", Move: h.m.moves.last, Time: timestamppb.New(serverNow)}
	message := &pb.WatchResponse{Event: &pb.WatchResponse_Update{Update: update}}
	h.deliver(h.m.gameState, minesweeper.Event{Kind: minesweeper.Updated, Game: game, Message: message}, nil)
	h.shows("left   1:0")
}

func TestUndoTakesItsTurnAmongTheMoves(t *testing.T) {
	h := newHarness(t, "game", hidden(1, 3))
	h.version = 1
	h.press("h uuf")
	h.called("reveal 0,0")
	lost := gameOf(1, "XEE")
	lost.Progress.State = pb.State_STATE_LOST
	h.moved("me", h.m.moves.last, lost)
	h.called("reveal 0,0", "undo game at 1", "remember game'", "undo game' at 0", "remember game''", "flag 0,0")
	h.shows("|[#]# # |")
	if len(h.m.unfinished) > 0 {
		t.Errorf("%q is listed as unfinished", h.m.unfinished)
	}
}

func TestAnExpertBoardFits80x24(t *testing.T) {
	h := newHarness(t, "game", hidden(16, 30))
	if cells := strings.Count(h.screen(), "#"); cells != 16*30 {
		t.Errorf("%d cells are shown:\n%s", cells, h.screen())
	}
	h.shows("q quit")
}

func TestTheJoinCommandIsNeverCutOff(t *testing.T) {
	const id = "gc6bo2hykf2jkvuvwscta4vowai"
	h := newHarness(t, id, hidden(9, 9))
	h.m.ServerFlags = []string{"--addr host:1", "--tls-ca /home/ann/certificates/for/games/ca.pem"}
	h.send(tea.WindowSizeMsg{Width: 40, Height: 24})
	h.shows(` join: minesweeper play \
 --game ` + id + ` \
 --addr host:1 \
 --tls-ca /home/ann/certificates/for/ga\
mes/ca.pem
`)
	h.send(tea.WindowSizeMsg{Width: 40, Height: 12})
	h.shows(" join: " + id + "\n")
}

func TestALargeBoardScrollsAtAnySize(t *testing.T) {
	h := newHarness(t, "game", hidden(100, 100))
	for _, size := range []tea.WindowSizeMsg{{Width: 80, Height: 24}, {Width: 30, Height: 12}, {Width: 250, Height: 120}, {Width: 2, Height: 2}} {
		h.send(size)
		for _, keys := range []string{"", "JJJJJJJJJJLLLLLLLLLL", "KHkh", "KKKKKKKKKKHHHHHHHHHH"} {
			h.press(keys)
			if width, height := lipgloss.Size(h.m.View().Content); width > size.Width || height > size.Height {
				t.Errorf("the screen is %d x %d in a window of %v", width, height, size)
			}
			if size.Width > 2 {
				h.shows("[#]")
				h.shows("q quit")
			}
		}
	}

	h.send(tea.WindowSizeMsg{Width: 80, Height: 24})
	h.press("JJ")
	h.shows("|[#]" + strings.Repeat("# ", 37) + "|\n" + strings.Repeat("| "+strings.Repeat("# ", 38)+"|\n", 2) + "+-")
	h.press("KKjj")
	h.send(tea.MouseWheelMsg{Button: tea.MouseWheelDown})
	h.shows("-^-")
	h.send(tea.MouseClickMsg{X: 4, Y: 2, Button: tea.MouseLeft})
	h.called("reveal 3,1")
}
