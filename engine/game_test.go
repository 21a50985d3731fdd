package engine_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
)

func fromLayout(t testing.TB, rows ...string) *engine.Game {
	t.Helper()
	game, err := engine.FromLayout(rows)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func newGame(t testing.TB, spec engine.Spec) *engine.Game {
	t.Helper()
	game, err := engine.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

var actions = map[string]engine.Action{
	"reveal": engine.Reveal, "chord": engine.Chord, "flag": engine.Flag,
	"question": engine.Question, "unmark": engine.Unmark, "resign": engine.Resign,
}

// play makes moves such as "flag 0,2; reveal 0,0", and returns the last change.
func play(t testing.TB, game *engine.Game, moves string) (last engine.Change) {
	t.Helper()
	for text := range strings.SplitSeq(moves, "; ") {
		name, cell, hasCell := strings.Cut(text, " ")
		m := engine.Move{Action: actions[name]}
		_, err := fmt.Sscanf(cell, "%d,%d", &m.Row, &m.Col)
		if err != nil && hasCell {
			t.Fatalf("%s: %v", text, err)
		}
		last, err = game.Play(m)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	return last
}

// transcript returns the fields of each line of a file in testdata.
func transcript(t *testing.T, name string) (lines [][]string) {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			lines = append(lines, strings.Split(line, " | "))
		}
	}
	if len(lines) == 0 {
		t.Fatalf("%s holds no case", name)
	}
	return lines
}

func wantBoard(t *testing.T, game *engine.Game, want string) {
	t.Helper()
	if got := strings.Join(game.Board(), "/"); got != want {
		t.Errorf("board is %s, want %s", got, want)
	}
}

func TestWorkedCases(t *testing.T) {
	for _, fields := range transcript(t, "cases.txt") {
		layout, moves, want := fields[0], fields[1], fields[2:]
		game := fromLayout(t, strings.Split(layout, "/")...)
		last := play(t, game, moves)
		if got := []string{strings.Join(game.Board(), "/"), game.State().String(), last.Outcome.String()}; !slices.Equal(got, want) {
			t.Errorf("%s, %s: got %q, want %q", layout, moves, got, want)
		}
	}
}

func TestMinesLeftGoesNegative(t *testing.T) {
	game := fromLayout(t, "EME")
	play(t, game, "flag 0,0; flag 0,2")
	if game.MinesLeft() != -1 {
		t.Errorf("MinesLeft() = %d, want -1", game.MinesLeft())
	}
}

func TestKeepMinesHiddenShowsOnlyTheExplosion(t *testing.T) {
	game := fromLayout(t, "MEME")
	game.KeepMinesHidden()
	play(t, game, "flag 0,1; reveal 0,0")
	wantBoard(t, game, "XFEE")
}

func TestResigningBeforeTheDealChangesNoCell(t *testing.T) {
	game := newGame(t, engine.Spec{Rows: 1, Cols: 4, Mines: 1})
	if change := play(t, game, "flag 0,1; resign"); !change.Area.Empty() || game.Dealt() || game.Solution() != nil || game.BBBV() != 0 {
		t.Errorf("change %v, solution %q, 3BV %d; want none of them", change, game.Solution(), game.BBBV())
	}
	wantBoard(t, game, "EFEE")
	if _, err := game.Reveal(0, 0); !errors.Is(err, engine.ErrGameOver) {
		t.Errorf("a later move gives %v, want ErrGameOver", err)
	}
}

func TestCloneSharesNothing(t *testing.T) {
	game := fromLayout(t, "EEMEE")
	clone := game.Clone()
	play(t, clone, "reveal 0,0")
	wantBoard(t, clone, "B1EEE")
	wantBoard(t, game, "EEEEE")
}

func TestRegionIsClippedToTheBoard(t *testing.T) {
	game := fromLayout(t, "B1M", "B11")
	for area, want := range map[engine.Rect][]string{
		{Row: -3, Col: 1, Rows: 4, Cols: 9}:                    {"1E"},
		{Row: 1, Col: 1, Rows: math.MaxInt, Cols: math.MaxInt}: {"11"},
		{Row: 2, Rows: 1, Cols: 1}:                             nil,
		{Row: math.MaxInt, Rows: 1, Cols: 1}:                   nil,
		{Col: math.MinInt, Rows: 1, Cols: -1}:                  nil,
	} {
		if got := game.Region(area); !slices.Equal(got, want) || (got == nil) != (want == nil) {
			t.Errorf("%+v: got %q, want %q", area, got, want)
		}
		if got := string(game.AppendRegion([]byte(">"), area)); got != ">"+strings.Join(want, "") {
			t.Errorf("%+v: appended %q, want %q", area, got, want)
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	layout := func(rows ...string) error { _, err := engine.FromLayout(rows); return err }
	spec := func(rows, cols, mines int, first engine.FirstReveal) error {
		_, err := engine.Deal(engine.Spec{Rows: rows, Cols: cols, Mines: mines, FirstReveal: first}, engine.Cell{Col: 1})
		return err
	}
	move := func(action engine.Action, row, col int) error {
		_, err := fromLayout(t, "EEM", "EEE").Play(engine.Move{Action: action, Cell: engine.Cell{Row: row, Col: col}})
		return err
	}
	for want, err := range map[string]error{
		"layout: has 0 rows; 1 to 10000 are allowed":                           layout(),
		"layout: row 0 has 0 cells; 1 to 10000 are allowed":                    layout(""),
		"layout: row 0 has 10001 cells; 1 to 10000 are allowed":                layout(strings.Repeat("E", 10001)),
		"layout: row 1 has 1 cells, but row 0 has 2; all must be equally long": layout("EE", "E"),
		`layout: row 1, column 1 is '\u00c9'; a cell is one of E . M * B 1-8`:  layout("EE", "EÉ"),
		"layout: row 0, column 0 is 'F'; a cell is one of E . M * B 1-8":       layout("F"),
		"layout: row 0, column 1 is B, but the mines around it make it 1":      layout("BBM", "B2E"),
		"rows: 0 is not in the range 1 to 10000":                               spec(0, 5, 0, 0),
		fmt.Sprint("cols: ", math.MaxInt, " is not in the range 1 to 10000"):   spec(2, math.MaxInt, 0, 0),
		"mines: -1 is not in the range 0 to 24":                                spec(5, 5, -1, 0),
		"mines: 25 is not in the range 0 to 24":                                spec(5, 5, 25, engine.FirstRevealUnprotected),
		"mines: 17 leave no room for an opening on 5 x 5 cells; at most 16 do": spec(5, 5, 17, engine.FirstRevealOpening),
		"first_reveal: 4 is not in the range 0 to 3":                           spec(5, 5, 1, 4),
		"start.col: 1 is not in the range 0 to 0":                              spec(5, 1, 1, 0),
		"row: 2 is not in the range 0 to 1":                                    move(engine.Reveal, 2, 0),
		"col: -1 is not in the range 0 to 2":                                   move(engine.Flag, 0, -1),
		"action: 0 is not in the range 1 to 6":                                 move(0, 0, 0),
	} {
		if _, ok := errors.AsType[*engine.FieldError](err); !ok || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestTargetsAreTheCellsThatAMoveWouldReveal(t *testing.T) {
	game := withRules(t, fromLayout(t, "MEM", "E2E", "BEB"), engine.Rules{Lives: 2})
	wantTargets := func(action engine.Action, row, col int, want string) {
		t.Helper()
		move := engine.Move{Action: action, Cell: engine.Cell{Row: row, Col: col}}
		if got := fmt.Sprint(game.Targets(move)); got != want {
			t.Errorf("%v on %q has the targets %s, want %s", move, game.Board(), got, want)
		}
	}
	play(t, game, "reveal 0,0; question 0,1")
	wantTargets(engine.Chord, 1, 1, "[]")
	play(t, game, "flag 1,2")
	wantTargets(engine.Chord, 1, 1, "[{0 1} {0 2} {1 0} {2 1}]")
	wantTargets(engine.Reveal, 0, 1, "[{0 1}]")
	wantTargets(engine.Reveal, 0, 0, "[]")
	wantTargets(engine.Reveal, 1, 2, "[]")
	wantTargets(engine.Reveal, 3, 0, "[]")
	wantTargets(engine.Flag, 0, 1, "[]")
	play(t, game, "resign")
	wantTargets(engine.Reveal, 0, 1, "[]")
}
