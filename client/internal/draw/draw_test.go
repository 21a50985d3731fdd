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

func TestAForkHasNoRate(t *testing.T) {
	won := &pb.Progress{State: pb.State_STATE_WON, Summary: &pb.Summary{Duration: durationpb.New(time.Second), Bbbv: new(int32(150))}}
	if got := (Theme{}).Result(&pb.Game{Progress: won, Forked: true}); got != "won in 1.00 s, 3BV 150" {
		t.Errorf("got %q", got)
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

func inRow(cols ...int32) []*pb.Cell {
	var cells []*pb.Cell
	for _, col := range cols {
		cells = append(cells, &pb.Cell{Col: &col})
	}
	return cells
}

func TestReview(t *testing.T) {
	n := func(n int32) *int32 { return &n }
	move := func(col int32) *pb.Move { return &pb.Move{Action: pb.Action_ACTION_REVEAL, Col: &col} }
	game := &pb.Game{
		Board:    []string{"X1X21X"},
		Progress: &pb.Progress{State: pb.State_STATE_LOST, Summary: &pb.Summary{Duration: durationpb.New(4 * time.Second)}},
	}
	review := &pb.ReviewGameResponse{
		Board: &pb.BoardStats{Bbbv: n(5), BbbvSolved: n(3), BbbvAtStart: n(1), Openings: n(1), Islands: n(2), Zini: n(4)},
		Guesses: []*pb.Guess{
			{Version: n(1), Move: move(3), MineProbability: new(0.5), LowestProbability: new(0.25), Player: "a\x1b"},
			{Version: n(2), Move: move(4), MineProbability: new(0.25 + 1e-15), LowestProbability: new(0.25), MinesMoved: true},
			{Version: n(3), Move: move(2), MineProbability: new(0.5), SafeCell: inRow(1)[0], Exploded: true, MinesMoved: true},
			{Version: n(4), Move: move(0), MineProbability: new(1.0), SafeCell: inRow(1)[0], Exploded: true},
			{Version: n(5), Move: move(5), MineProbability: new(1.0), LowestProbability: new(0.5), Exploded: true},
		},
		GuessesIncomplete: true,
		Players:           []*pb.PlayerStats{{Player: "a\x1b", Reveals: n(1), Chords: n(2), Marks: n(3), CellsOpened: n(4), MinesExploded: n(5)}, {}},
	}
	earlier := &pb.Deduction{Mines: inRow(2, 7), Safe: inRow(4, 9), Text: "Earlier."}
	proofs := map[int32][]*pb.Deduction{
		3: {earlier, {Numbers: inRow(3), Text: "Last\x1b."}},
		4: {earlier, {UsesMineTotal: true, Text: "Count 0,7 and 10,2."}},
	}
	want := `    0  1  2  3  4  5
0  @X  1 !X ^2 ~1 @X
lost in 4.00 s
3BV 5, solved 3 (1 at the start), 0.50 3BV/s, 1 opening, 2 islands, ZiNi 4

guesses: 5, and perhaps more that the server could not work out
^ version 1, a\x1b: reveal 0,3, survived: a forced guess, riskier than it had to be (risk 50.0 %; the lowest was 25.0 %)
~ version 2, reveal 0,4, forgiven: a forced guess, as safe as any (risk 25.0 %)
! version 3, reveal 0,2, punished: a needless guess (risk 50.0 %; 0,1 was safe)
    Known mines: 0,2. Known safe: 0,4. Last\x1b.
@ version 4, reveal 0,0, exploded: a click on a proved mine (risk 100 %; 0,1 was safe)
    Known mines: 0,2. Known safe: 0,4 0,9. Count 0,7 and 10,2.
@ version 5, reveal 0,5, exploded: a click on a proved mine (risk 100 %; the lowest was 50.0 %)

reveals   chords    marks   opened exploded  player
      1        2        3        4        5  a\x1b
      0        0        0        0        0  (no name)
`
	if diff := cmp.Diff(want, Theme{}.Review(game, review, proofs)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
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
	}
	want := `    0  1  2  3  4  5  6
0   1 ok  * 01 99 38  #

safe (ok): 0,1
mines (*): 0,2
two digits give the chance of a mine in percent
each # is 25.0 % likely to be a mine
0,3 is 0.1 % likely to be a mine
why: The open cells prove nothing about it.
`
	if diff := cmp.Diff(want, Theme{}.Hint(Hint{Game: &pb.Game{Board: []string{"1FEEEEE"}, Start: inRow(0)[0]}, Analysis: analysis, Cell: inRow(3)[0], Asked: true})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
