package boardfile

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// readPosition returns a file's position on one line, with its mines if it tells them, or its error.
func readPosition(text string, format Format) string {
	file, err := Read(strings.NewReader(text), format)
	if err != nil {
		return err.Error()
	}
	board, mines, err := file.Position(nil)
	if err != nil {
		return err.Error()
	}
	if mines == nil {
		return flat(board)
	}
	return fmt.Sprintf("%s with %d", flat(board), *mines)
}

func TestPosition(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"layout with marks", "B1F\nB1?\n", "B1F/B1E"},
		{"layout without mines", "EEE\n", "EEE"},
		{"layout", "B1M\nB1E\n", "B1E/B1E with 1"},
		{"layout with a mine that is not shown", "2M\nEE\n", "2E/EE"},
		{"mines alone", "*.\n..\n", "EE/EE with 1"},
		{"matrix", "0 1 1\n", "EEE with 2"},
		{"mbf", "\x02\x01\x00\x01\x01\x00", "EE with 1"},
		{"mbf without mines", "\x02\x01\x00\x00", "EE with 0"},
		{"whole solution", "1*\n11\n", "EE/EE with 1"},
		{"whole solution of Exercism", `["*1 ", "11 "]`, "EEE/EEE with 1"},

		{"counts among dots", "..1*\n..11\n....\n", "EE1E/EE11/EEEE"},
		{"counts among dots, with a mine that is not marked", "*2.\n...\n", "E2E/EEE"},
		{"counts among dots, with no mine marked", "01.\n01.\n", "B1E/B1E"},
		{"dots beside zeros and flags", "0 1 F .\n0 1 1 .\n", "B1FE/B11E"},
		{"dots beside zeros, under a ruler", "   0 1 2 3\n0  . 1 0 0\n1  . 1 0 0\n", "E1BB/E1BB"},
		{"dots that the counts rule out as blanks", "  0 1 2\n0 F 2 .\n1 . . .\n", "F2E/EEE"},
		{"dashes under a ruler", "  0 1\n0 1 -\n1 - -\n", "1E/EE"},
		{"counts among Exercism's spaces", `["*1 ", "   "]`, "E1E/EEE"},

		{"mine", "3x2x1\n01F\n01H\n", "B1F/B1E with 1"},
		{"mine with every kind of cell", "6x1x4\nHh?mFM\n", "EEEEFF with 4"},
		{"mine with lines below", "2x2x1\n1H\nHH\nMSG:[[1]] first try\nHH\n", "1E/EE with 1"},

		{"hashes", "###\n#1#\n###\n", "EEE/E1E/EEE"},
		{"hashes that start each row", "# 1 .\n# 1 .\n", "E1B/E1B"},
		{"hashes under a comment", "# my hard one\n#\n# # #\n1 2 F # bottom\n", "EEE/12F"},
		{"hashes under a comment as wide as a row", "# Level 1\n# # #\n1 2 1\n", "EEE/121"},
		{"hashes with a size", "2 3\n###\n#2#\n", "EEE/E2E"},
		{"hashes in two columns", "1 1\n# #\n", "11/EE"},
		{"hashes with marks", "*2#\n?F#\n", "E2E/EFE"},
		{"dashes under a title", "Hard one\n----\n1221\n", "EEEE/1221"},
		{"question marks", "0,1,?\n0,1,?\n", "B1E/B1E"},
		{"list", `[["#", 1], ["#", "#"]]`, "E1/EE"},

		{"shown in colour", "   0 1 2\n0  · 1 ■\n1  · 1 ⚑\n", "B1E/B1F"},
		{"shown by new", "game_id:  gabc\nwatch_id: wabc\n   0\n0  #\nplaying: 0 mines and 1 safe cell left, version 0\n", "E with 0"},
		{"shown with lives", "   0 1 2\n0  X 2 F\n1  # # F\nplaying: -1 mines and 2 safe cells left, 1 life, 0:25 to go, version 4\n", "X2F/EEF with 2"},
		{"shown after a win", "   0 1 2\n0  . 1 F\nwon in 0.50 s, 3BV 1, version 1, seed true\n", "B1F"},
		{"shown after a loss", "   0 1 2\n0  X W *\nlost in 0.50 s, version 2\n", "XFE"},
	} {
		if got := readPosition(test.text, Auto); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestPositionRefuses(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"2x1x1\n1I\n", "line 2, column 2: 'I' is not a cell of the mine format, which has 0-8, H, F, M or ?; its packed form"},
		{"2x2x1\n1H\n", "line 1, column 1: this line promises 2 x 2 cells (rows x columns), but 1 x 2 follow"},
		{"*2\n11\n", "line 1, column 2: '2' disagrees with the mines around it"},
		{"# 1 -\n# 1 -\n# # #\n", "line 1, column 5: '-' is not a cell of the position format"},
		{"- 1 .\n- - -\n", "line 1, column 5: '.' is not a cell of the position format"},
		{"0 1 x\n0 1 -\n0 1 -\n", "line 1, column 5: 'x' is not a cell of the position format"},
		{"0 1 # #\n# # #\n0 1 # #\n", "line 2, column 1: this row is 3 wide, but the first is 4 wide"},
		{"#1  1#\n#1  1#\n", `line 1, column 1: "#1" is not a cell`},
		{"0  # #\n1  1 #\n", "line 1, column 1: it is unclear whether the gaps or empty rows are cells"},
		{"# 1 2 # top\n# # # #\n", "line 1, column 9: \"top\" is not a cell"},
		{"* 2 #\n# #\n1 2 #\n", "line 2, column 1: this row is 2 wide"},
		{"___\n121\n000\n", "line 1, column 1: '_' is not a cell"},
		{"  A B C\n1 # # #\n2 1 2 1\n", "line 1, column 3: 'A' is not a cell"},
		{"   0 1\n0  # #\n2  # #\n", "line 3, column 1: this line looks like a row, but lies outside the board"},
		{"# 1 0\n# 1 .\n", "line 2, column 5: '.' may be a blank or a hidden cell"},
		{"F 1 .\n1 1 .\n", "line 1, column 5: '.' may be a blank or a hidden cell"},
		{"  0 1 2\n0 . 1 *\n1 . 1 1\n", "line 2, column 3: '.' may be a blank or a hidden cell"},
		{"#,1,\n#,1,\n", "line 1, column 5: this cell is empty"},
		{",,\n1,1,1\n#,#,#\n", "line 2, column 1: it is unclear whether the gaps or empty rows are cells"},
		{"#\t#\n1\t1\n\t\n", "line 1, column 1: it is unclear whether the gaps or empty rows are cells"},
		{"0,1,#,Notes\n0,1,#,done\n", `line 1, column 7: "Notes" is not a cell`},
		{"One: [[E,1]]\nTwo: [[1,E]]\n", "line 2, column 6: this list is a second board"},
		{"One: [['#',1]]\nTwo: [[1,'#']]\n", "line 2, column 6: this list is a second board"},
		{"1 1\n*\n1 1\n.\n", "the file holds 2 fields"},
	} {
		if got := readPosition(test.text, Auto); !strings.Contains(got, test.want) {
			t.Errorf("%q: got %s, want an error with %q", test.text, got, test.want)
		}
	}
}

// With x meant as a hidden cell, this position looks like a solution until the mines are counted.
func TestCountsAreNotHiddenIfMoreMinesAreGiven(t *testing.T) {
	file, err := Read(strings.NewReader("*1xx\n11xx\n"), Auto)
	if err != nil {
		t.Fatal(err)
	}
	board, _, err := file.Position(new(int32(2)))
	if err == nil || !strings.Contains(err.Error(), "its mines number 1, not 2") {
		t.Errorf("got %v, %v; want the number of mines refused", board, err)
	}
}

func TestPositionInSavedForms(t *testing.T) {
	for _, test := range []struct {
		format     Format
		text, want string
	}{
		{Mine, "5x2x2\n01FHH\n01HHH\n", "B1FEE/B1EEE with 2"},
		{Typed, "# # 1 0\n# # 1 0\n", "EE1B/EE1B"},
		{Typed, "----\n1221\n", "EEEE/1221"},
		{Typed, "   0 1 2\n0  . 1 #\n1  . 1 F\nplaying: 0 mines and 1 safe cell left, version 2\n", "B1E/B1F with 1"},
	} {
		for name, save := range savedForms {
			for _, told := range []Format{Auto, test.format} {
				if got := readPosition(save(test.text), told); got != test.want {
					t.Errorf("%q with %s, read as %s: got %s, want %s", test.text, name, told, got, test.want)
				}
			}
		}
	}
}

// Whatever the show command draws must read back, at each height of its ruler.
func TestShownGamesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SampledFrom([]int{1, 2, 3, 11}).Draw(t, "rows")
		cols := rapid.SampledFrom([]int{1, 2, 3, 10, 11, 12, 30, 101}).Draw(t, "cols")
		cells := rapid.SliceOfN(rapid.SampledFrom([]byte("EB12F?X")), rows*cols, rows*cols).Draw(t, "cells")
		board, left := layoutField(cells, cols).board(), rapid.Int32Range(-2, 99).Draw(t, "mines left")
		progress := &pb.Progress{State: pb.State_STATE_PLAYING, MinesLeft: &left, LivesLeft: new(int32(2))}
		theme := draw.Theme{Colour: rapid.Bool().Draw(t, "colour")}
		text := theme.Game(&pb.Game{Board: board, Progress: progress}, time.Now())

		mines := int(left) + strings.Count(string(cells), "F") + strings.Count(string(cells), "X")
		want := fmt.Sprintf("%s with %d", flat(hide(board, "?")), mines)
		if got := readPosition(text, Auto); got != want {
			t.Fatalf("got %s, want %s, from\n%s", got, want, text)
		}
	})
}
