package draw

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/durationpb"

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
	if diff := cmp.Diff(want, Theme{}.Game(wideGame)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestColourChangesOnlyTheLook(t *testing.T) {
	coloured := Theme{Colour: true}.Game(wideGame)
	stripped := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "")
	if stripped == coloured {
		t.Error("there is no colour")
	}
	if diff := cmp.Diff(Theme{}.Game(wideGame), strings.NewReplacer("■", "#", "·", ".", "⚑", "F").Replace(stripped)); diff != "" {
		t.Errorf("(-plain +coloured):\n%s", diff)
	}
}

func TestStatusAtTheEnd(t *testing.T) {
	timed := &pb.Summary{Duration: durationpb.New(8 * time.Second), Bbbv: new(int32(20))}
	for want, progress := range map[string]*pb.Progress{
		"won in 8.00 s, 3BV 20, 2.50 3BV/s, version 0": {State: pb.State_STATE_WON, Summary: timed},
		"won in 0.00 s, 3BV 1, version 0":              {State: pb.State_STATE_WON, Summary: &pb.Summary{Bbbv: new(int32(1))}},
		"lost in 8.00 s, 3BV 20, version 0":            {State: pb.State_STATE_LOST, Summary: timed},
		`resigned in 0.00 s, version 0, seed a\x1b`:    {State: pb.State_STATE_RESIGNED, Summary: &pb.Summary{Seed: "a\x1b"}},
	} {
		if got := (Theme{}).Status(progress); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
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
	if diff := cmp.Diff(want, Theme{}.Hint([]string{"1FEEEEE"}, analysis)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
