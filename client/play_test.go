package main

import (
	"io"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/client/internal/recent"
	"github.com/minesweeper/minesweeper/client/internal/screen"
	"github.com/minesweeper/minesweeper/client/internal/testkit"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A terminal is a running screen, with pipes for its keyboard and display.
type terminal struct {
	t       *testing.T
	keys    io.Writer
	display testkit.Output
	left    chan screen.Result
}

func dial(t *testing.T, addr string) *minesweeper.Client {
	client, err := minesweeper.Dial(addr, minesweeper.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() }) // fails only if it was closed before
	return client
}

func openTerminal(t *testing.T, addr, player string, ref screen.GameRef) *terminal {
	in, keys := io.Pipe()
	term := &terminal{t: t, keys: keys, left: make(chan screen.Result, 1)}
	options := screen.Options{Service: dial(t, addr), Player: player, Explain: error.Error}
	settings := []tea.ProgramOption{tea.WithInput(in), tea.WithOutput(&term.display), tea.WithWindowSize(80, 24)}
	go func() {
		defer close(term.left)
		if result, err := screen.Run(t.Context(), ref, options, settings...); err == nil {
			term.left <- result
		}
	}()
	return term
}

func (term *terminal) press(keys string) {
	if _, err := io.WriteString(term.keys, keys); err != nil {
		term.t.Fatal(err)
	}
}

// await waits for text to be drawn. Only what changes is redrawn, so it must be new on its line.
func (term *terminal) await(text string) {
	term.t.Helper()
	if !testkit.Eventually(func() bool { return strings.Contains(term.display.String(), text) }) {
		term.t.Fatalf("%q was never drawn:\n%q", text, term.display.String())
	}
}

func playTogether(t *testing.T, binary string) {
	s := &testkit.Server{Binary: binary, Store: "memory"}
	t.Cleanup(s.Kill)
	if err := s.Start(t.TempDir()); err != nil {
		t.Fatal(err)
	}
	made, err := dial(t, s.Addr).NewGame(t.Context(), &pb.NewGameRequest{Layout: []string{"EEMEE"}})
	if err != nil {
		t.Fatal(err)
	}
	ref := screen.GameRef{Keys: recent.Keys{GameID: made.GetGameId()}, Game: made.GetGame()}
	ann := openTerminal(t, s.Addr, "ann", ref)
	ann.press("hh ")
	for event, err := range dial(t, s.Addr).Follow(t.Context(), &pb.WatchRequest{GameId: ref.GameID, FromVersion: new(int32(0))}) {
		if err != nil {
			t.Fatal(err)
		}
		if event.Kind == minesweeper.Updated {
			break
		}
	}
	bob := openTerminal(t, s.Addr, "bob", ref) // his copy of the game is a move behind by now
	bob.await("ann: reveal 0,0")
	bob.press("fll\r")
	ann.await("3BV/s")
	ann.press("q")

	if got := (<-ann.left).Last.Game.GetBoard(); len(got) != 1 || got[0] != "B1F1B" {
		t.Errorf("the board is %q, want B1F1B", got)
	}
	const leaveAltScreen = "\x1b[?1049l"
	ann.await(leaveAltScreen)
}

func TestTheNextGameIsLikeTheFirst(t *testing.T) {
	const unprotected = pb.FirstReveal_FIRST_REVEAL_UNPROTECTED
	first := &pb.Game{Rows: 5, Cols: 6, Mines: new(int32(7)), FirstReveal: unprotected, Difficulty: pb.Difficulty_DIFFICULTY_HARD, Rules: &pb.Rules{Lives: 3}}
	want := &pb.NewGameRequest{
		Spec:  &pb.BoardSpec{Rows: &first.Rows, Cols: &first.Cols, Mines: first.Mines, FirstReveal: unprotected, Difficulty: first.Difficulty},
		Rules: &pb.Rules{Lives: 3, StartClockAtFirstMove: true},
	}
	if got := (&playCmd{}).nextGame(first); !proto.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	want.Spec.FirstReveal = pb.FirstReveal_FIRST_REVEAL_UNSPECIFIED
	if got := (&playCmd{Board: boardFlags{File: "board.txt"}}).nextGame(first); !proto.Equal(got, want) {
		t.Errorf("after a file, got %v, want %v", got, want)
	}
}
