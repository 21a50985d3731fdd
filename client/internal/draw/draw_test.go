package draw

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

var wideGame = &pb.Game{
	Board:    []string{"B12345678EF?", "MXW\x1bEEEEEEEE"},
	Progress: &pb.Progress{State: pb.State_STATE_PLAYING, Version: new(int32(7)), MinesLeft: new(int32(1)), SafeCellsLeft: new(int32(9))},
}

func TestGame(t *testing.T) {
	want := `                       1 1
   0 1 2 3 4 5 6 7 8 9 0 1
0  . 1 2 3 4 5 6 7 8 # F ?
1  * X W ! # # # # # # # #
playing: 1 mine and 9 safe cells left, version 7
`
	if diff := cmp.Diff(want, Theme{}.Game(wideGame, time.Time{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestColourChangesOnlyTheLook(t *testing.T) {
	coloured := Theme{Colour: true}.Game(wideGame, time.Time{})
	stripped := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "")
	if stripped == coloured {
		t.Error("there is no colour")
	}
	if diff := cmp.Diff(Theme{}.Game(wideGame, time.Time{}), strings.NewReplacer("■", "#", "·", ".", "⚑", "F").Replace(stripped)); diff != "" {
		t.Errorf("(-plain +coloured):\n%s", diff)
	}
}

func TestStatusAtTheEnd(t *testing.T) {
	timed := &pb.Summary{Duration: durationpb.New(8 * time.Second), Bbbv: new(int32(20))}
	for want, progress := range map[string]*pb.Progress{
		"won in 8.00 s, 3BV 20, 2.50 3BV/s, version 0":    {State: pb.State_STATE_WON, Summary: timed},
		"won in 0.00 s, 3BV 1, version 0":                 {State: pb.State_STATE_WON, Summary: &pb.Summary{Bbbv: new(int32(1))}},
		"lost in 8.00 s, 3BV 20, version 0":               {State: pb.State_STATE_LOST, Summary: timed},
		"won in 0.00 s with 1 life left, version 0":       {State: pb.State_STATE_WON, LivesLeft: new(int32(1))},
		"lost in 0.00 s when the time ran out, version 0": {State: pb.State_STATE_LOST, Summary: &pb.Summary{TimedOut: true}},
		`resigned in 0.00 s, version 0, seed a\x1b`:       {State: pb.State_STATE_RESIGNED, Summary: &pb.Summary{Seed: "a\x1b"}},
	} {
		if got := (Theme{}).Status(&pb.Game{Progress: progress}, time.Time{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheCountdown(t *testing.T) {
	start := time.Now()
	game := &pb.Game{Rules: &pb.Rules{TimeLimit: durationpb.New(time.Hour)}, Progress: &pb.Progress{}}
	if got := Clock(game, start); got != "1:00:00 to go" {
		t.Errorf("before the clock starts, got %q", got)
	}
	game.Progress.StartTime = timestamppb.New(start)
	for elapsed, want := range map[time.Duration]string{
		-time.Minute:                 "1:00:00 to go",
		time.Second:                  "59:59 to go",
		time.Hour - time.Millisecond: "0:01 to go",
		2 * time.Hour:                "0:00 to go",
	} {
		if got := Clock(game, start.Add(elapsed)); got != want {
			t.Errorf("after %s, got %q, want %q", elapsed, got, want)
		}
	}
}

func TestReview(t *testing.T) {
	n := func(n int32) *int32 { return &n }
	guess := func(version, col int32, risk, lowest float64) *pb.Guess {
		move := &pb.Move{Action: pb.Action_ACTION_REVEAL, Col: &col}
		return &pb.Guess{Version: &version, Move: move, MineProbability: &risk, LowestProbability: &lowest, Exploded: risk == 1}
	}
	game := &pb.Game{
		Board:    []string{"B1X2M"},
		Progress: &pb.Progress{State: pb.State_STATE_LOST, Version: n(2), Summary: &pb.Summary{Duration: durationpb.New(4 * time.Second)}},
	}
	review := &pb.ReviewGameResponse{
		Board:             &pb.BoardStats{Bbbv: n(5), BbbvSolved: n(3), BbbvAtStart: n(1), Openings: n(1), Islands: n(2)},
		Guesses:           []*pb.Guess{guess(1, 3, 0.5, 0.25), guess(2, 2, 1, 0)},
		GuessesIncomplete: true,
		Players:           []*pb.PlayerStats{{Player: "a\x1b", Reveals: n(1), Chords: n(2), Marks: n(3), CellsOpened: n(4), MinesExploded: n(5)}, {}},
	}
	review.Guesses[0].Player = "a\x1b"
	want := `    0  1  2  3  4
0   .  1 !X ~2  *
lost in 4.00 s
3BV 5, solved 3 (1 at the start), 0.50 3BV/s, 1 opening, 2 islands

guesses: 2, and perhaps more that the server could not work out
~ version 1, a\x1b: reveal 0,3, survived: a forced guess (risk 50.0 %; the lowest was 25.0 %)
! version 2, reveal 0,2, exploded: a needless guess (risk 100 %; another cell was safe)

reveals   chords    marks   opened exploded  player
      1        2        3        4        5  a\x1b
      0        0        0        0        0  (no name)
`
	if diff := cmp.Diff(want, Theme{}.Review(game, review)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	game.Progress.Version = n(3)
	if got := FatalMove(game, review); got != "" {
		t.Errorf("an earlier explosion is taken for the fatal one: %q", got)
	}
}

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"Zoë 地雷 'x'":       "Zoë 地雷 'x'",
		"\x1b[2J\r\n\a":    `\x1b[2J\r\n\a`,
		"\u009b31m\u202ea": `\u009b31m\u202ea`,
		"\x9b31m":          "\ufffd31m",
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestHintNeverRoundsToACertainty(t *testing.T) {
	odds := func(col int32, p float64) *pb.CellOdds { return &pb.CellOdds{Col: &col, MineProbability: &p} }
	analysis := &pb.AnalyzeResponse{
		Safe:                    []*pb.Cell{{Col: new(int32(1))}},
		CertainMines:            []*pb.Cell{{Col: new(int32(2))}},
		Frontier:                []*pb.CellOdds{odds(1, 0), odds(2, 1), odds(3, 0.0001), odds(4, 0.9999), odds(5, 0.375)},
		InteriorMineProbability: new(0.25),
		Suggestion:              odds(3, 0.0001),
	}
	want := `    0  1  2  3  4  5  6
0   1 ok  * 01 99 38  #

safe (ok): 0,1
mines (*): 0,2
two digits give the chance of a mine in percent
each # is 25.0 % likely to be a mine
next: reveal 0 3, which is 0.1 % likely to be a mine
`
	if diff := cmp.Diff(want, Theme{}.Hint(&pb.AnalyzeRequest{Board: []string{"1FEEEEE"}}, analysis)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
