package engine_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
)

// A recording is a board, and perhaps a game on it, from another program.
type recording struct {
	Layout, Final []string
	Moves         [][3]json.RawMessage
	Result        string
	BBBV          int
	Openings      int
	Islands       int
	BBBVSolved    []int `json:"bbbv_solved"` // after each move
}

func recordings(t *testing.T, name string, want int) (all []recording) {
	t.Helper()
	dir := os.Getenv("MINESWEEPER_TESTDATA")
	if dir == "" {
		t.Skip("set MINESWEEPER_TESTDATA to check against other programs' games")
	}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			t.Fatal(err)
		}
		all = append(all, r)
	}
	if len(all) < want {
		t.Fatalf("%s holds %d lines, want %d", name, len(all), want)
	}
	return all
}

func playRecorded(t *testing.T, game *engine.Game, move [3]json.RawMessage) {
	t.Helper()
	action := strings.Replace(strings.Trim(string(move[0]), `"`), "unflag", engine.Unmark.String(), 1)
	play(t, game, fmt.Sprintf("%s %s,%s", action, move[1], move[2]))
}

func TestRecordedGamesEndAsRecorded(t *testing.T) {
	withoutMines := strings.NewReplacer("M", "E", "X", "E", "W", "F")
	for i, r := range recordings(t, "replays.jsonl", 182) {
		game := fromLayout(t, r.Layout...)
		for _, m := range r.Moves {
			playRecorded(t, game, m)
		}
		got, want := withoutMines.Replace(strings.Join(game.Board(), "/")), strings.Join(r.Final, "/")
		if got != want || game.State().String() != r.Result || game.BBBV() != r.BBBV {
			t.Errorf("line %d: %v, 3BV %d, %s; want %s, 3BV %d, %s", i+1, game.State(), game.BBBV(), got, r.Result, r.BBBV, want)
		}
	}
}

func TestRecordedBBBV(t *testing.T) {
	for i, r := range recordings(t, "bbbv.jsonl", 209) {
		if got := fromLayout(t, r.Layout...).BBBV(); got != r.BBBV {
			t.Errorf("line %d: 3BV is %d, want %d", i+1, got, r.BBBV)
		}
	}
}

func TestRecordedStats(t *testing.T) {
	for i, r := range recordings(t, "stats.jsonl", 120) {
		game := fromLayout(t, r.Layout...)
		for turn, m := range r.Moves {
			playRecorded(t, game, m)
			want := engine.Stats{BBBV: r.BBBV, BBBVSolved: r.BBBVSolved[turn], Openings: r.Openings, Islands: r.Islands}
			if got := game.Stats(); got != want {
				t.Fatalf("line %d, move %d: got %+v, want %+v", i+1, turn, got, want)
			}
		}
	}
}
