package engine_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
)

func withRules(t *testing.T, game *engine.Game, rules engine.Rules) *engine.Game {
	t.Helper()
	if err := game.SetRules(rules); err != nil {
		t.Fatal(err)
	}
	return game
}

func TestLives(t *testing.T) {
	type result struct {
		board                string
		state                engine.State
		outcome              engine.Outcome
		livesLeft, minesLeft int
	}
	const twoMineChord = "flag 1,0; flag 1,2; chord 0,1"
	for _, c := range []struct {
		lives         int
		layout, moves string
		want          result
	}{
		{1, "MEME", "reveal 0,0", result{"XEME", engine.Lost, engine.Applied, 0, 2}},
		{2, "MEME", "reveal 0,0", result{"XEEE", engine.Playing, engine.Applied, 1, 1}},
		{2, "MEME", "reveal 0,0; reveal 0,0", result{"XEEE", engine.Playing, engine.AlreadyOpen, 1, 1}},
		{2, "MEME", "reveal 0,0; flag 0,0", result{"XEEE", engine.Playing, engine.AlreadyOpen, 1, 1}},
		{2, "MEME", "reveal 0,0; chord 0,0", result{"XEEE", engine.Playing, engine.NoChord, 1, 1}},
		{2, "MEME", "reveal 0,0; reveal 0,2", result{"XEXE", engine.Lost, engine.Applied, 0, 0}},
		{2, "M1EM", "reveal 0,0; chord 0,1", result{"X11M", engine.Won, engine.Applied, 1, 0}},
		{1, "M2M/EEE", twoMineChord, result{"X2X/W2W", engine.Lost, engine.Applied, 0, 0}},
		{2, "M2M/EEE", twoMineChord, result{"X2X/W2W", engine.Lost, engine.Applied, 0, -2}},
		{3, "M2M/EEE", twoMineChord, result{"X2X/F2F", engine.Playing, engine.Applied, 1, -2}},
	} {
		game := withRules(t, fromLayout(t, strings.Split(c.layout, "/")...), engine.Rules{Lives: c.lives})
		last := play(t, game, c.moves)
		got := result{strings.Join(game.Board(), "/"), game.State(), last.Outcome, game.LivesLeft(), game.MinesLeft()}
		if got != c.want || game.TimedOut() {
			t.Errorf("%d lives, %s, %s: got %+v, timed out %v; want %+v", c.lives, c.layout, c.moves, got, game.TimedOut(), c.want)
		}
	}
}

func TestTimeOutLosesAndCostsNoLife(t *testing.T) {
	for hidden, want := range map[bool]string{false: "XWME", true: "XFEE"} {
		game := withRules(t, fromLayout(t, "MEME"), engine.Rules{Lives: 2, KeepMinesHidden: hidden})
		play(t, game, "flag 0,1; reveal 0,0")
		before := game.Board()
		change, err := game.TimeOut()
		if err != nil || change.Outcome != engine.Applied || change.Area != changedArea(before, game.Board()) {
			t.Errorf("TimeOut() = %+v, %v", change, err)
		}
		if game.State() != engine.Lost || !game.TimedOut() || game.LivesLeft() != 1 {
			t.Errorf("%v, timed out %v, %d lives left", game.State(), game.TimedOut(), game.LivesLeft())
		}
		wantBoard(t, game, want)
		if _, err := game.TimeOut(); !errors.Is(err, engine.ErrGameOver) {
			t.Errorf("a second time-out gives %v, want ErrGameOver", err)
		}
	}
}

func TestBadRulesNameTheirField(t *testing.T) {
	for want, rules := range map[string]engine.Rules{
		"rules.lives: -1 is not in the range 0 to 1000000":                        {Lives: -1},
		"rules.lives: 1000001 is not in the range 0 to 1000000":                   {Lives: 1_000_001},
		"rules.time_limit: 99ms is not in the range 0.1 seconds to 365 days":      {TimeLimit: 99 * time.Millisecond},
		"rules.time_limit: 8761h0m0s is not in the range 0.1 seconds to 365 days": {TimeLimit: 8761 * time.Hour},
	} {
		game := fromLayout(t, "EM")
		err := game.SetRules(rules)
		if _, ok := errors.AsType[*engine.FieldError](err); !ok || err.Error() != want || game.Rules() != (engine.Rules{}) {
			t.Errorf("got %v and %+v, want %s and the classic rules", err, game.Rules(), want)
		}
	}
}
