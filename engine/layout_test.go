package engine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
)

func TestMoveMinesKeepsWhatIsShownAndPlaysOnTheNewMines(t *testing.T) {
	game := withRules(t, fromLayout(t, "M1EMEEEM"), engine.Rules{Lives: 2})
	play(t, game, "reveal 0,7; flag 0,3; question 0,4")
	check(t, game.MoveMines([]string{"E1MEBEMM"}))
	wantBoard(t, game, "E1EF?EEX")
	play(t, game, "reveal 0,4; reveal 0,0; unmark 0,3; reveal 0,3")
	if wantBoard(t, game, "B1M1B1MX"); game.State() != engine.Won {
		t.Errorf("the game is %v, want won", game.State())
	}
}

func TestMoveMinesTakesThePlaceOfTheDeal(t *testing.T) {
	game := newGame(t, engine.Spec{Rows: 1, Cols: 5, Mines: 1})
	if !game.ProtectsNextReveal() {
		t.Error("the first reveal is not protected")
	}
	check(t, game.MoveMines([]string{"MEEEE"}))
	if game.ProtectsNextReveal() {
		t.Error("the first reveal is still protected")
	}
	play(t, game, "reveal 0,0")
	wantBoard(t, game, "XEEEE")
}

func TestMoveMinesRefusesALayoutThatDoesNotFit(t *testing.T) {
	for layout, want := range map[string]string{
		"MEEEEM/EEEEEE": "is 2 x 6 with 2 mines, but the game is 1 x 6 with 2",
		"MEEEM":         "is 1 x 5 with 2 mines",
		"MEEMEM":        "is 1 x 6 with 3 mines",
		"EEEMEM":        "row 0, column 1 shows 1, but the layout makes it B",
		"EMEEEM":        "row 0, column 1 shows 1, but the layout makes it X",
		"MEEMEE":        "row 0, column 5 shows X, but the layout makes it B",
		"MEEEEX":        "row 0, column 5 is 'X'",
	} {
		game := withRules(t, fromLayout(t, "M1EEEM"), engine.Rules{Lives: 2})
		play(t, game, "reveal 0,5")
		bad, ok := errors.AsType[*engine.FieldError](game.MoveMines(strings.Split(layout, "/")))
		if !ok || bad.Field != "layout" || !strings.Contains(bad.Problem, want) {
			t.Errorf("%s: got %v, want %q", layout, bad, want)
		}
		if got := game.Layout(); !slices.Equal(got, []string{"M1EEEM"}) {
			t.Errorf("%s was refused, but left the layout %q", layout, got)
		}
	}
}
