package screen

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

func inRow(cols ...int32) []*pb.Cell {
	var cells []*pb.Cell
	for _, col := range cols {
		cells = append(cells, &pb.Cell{Col: &col})
	}
	return cells
}

func safeHint(col int32, proof ...*pb.Deduction) draw.Hint {
	return draw.Hint{Analysis: &pb.AnalyzeResponse{Safe: inRow(col)}, Cell: inRow(col)[0], Proof: proof}
}

func TestAHintStepsThroughItsProofUntilACellOpens(t *testing.T) {
	h := newHarness(t, "game", gameOf(0, "EE1EB11EEEEE"))
	h.hint = safeHint(1,
		&pb.Deduction{Numbers: inRow(5, 6), Mines: inRow(3), Text: "First\x1b."},
		&pb.Deduction{Numbers: inRow(2), Safe: inRow(1), Text: "Second."})
	h.hint.Analysis.CertainMines, h.hint.Analysis.InteriorMineProbability = inRow(3), new(0.5)
	h.press("i")
	h.shows(`| #[o]1 * .{1 1}# # # # # |0
  0   2   4   6   8  10
    1   3   5   7   9  11
 First\x1b.
 hint: this cell is safe   step 1 of 2   i next   esc close
`)
	h.press("hi")
	h.shows("|[#]o{1}* . 1 1 #")
	h.shows(" Second.\n hint: this cell is 50.0 % likely to be a mine   step 2 of 2   esc close\n")
	h.stream(minesweeper.Updated, gameOf(1, "EE1EB11EEEEE"))
	h.shows("Second.")
	h.press("i")
	h.shows("First")
	h.send(tea.KeyPressMsg{Code: tea.KeyEscape})
	h.lacks("First")
	h.press("i")
	h.stream(minesweeper.Updated, gameOf(2, "EB1EB11EEEEE"))
	h.shows("| #[.]1 # . 1 1 # # # # # |\n+--")
	h.lacks("hint:")
}

func TestAStepShowsItsCellsAsItsTextFindsThem(t *testing.T) {
	h := newHarness(t, "game", gameOf(0, "E1EEE", "EEEEE"))
	h.hint = safeHint(4, &pb.Deduction{Numbers: inRow(1), Mines: inRow(0)}, &pb.Deduction{Numbers: inRow(1), Safe: inRow(2, 4)})
	h.hint.Analysis = &pb.AnalyzeResponse{Safe: inRow(2, 3, 4), CertainMines: inRow(0)}
	h.press("i")
	h.shows("o safe  * mine\n+-----------+\n| *{1}# o[o]|0")
	h.press("i")
	h.shows("| *{1}o o[o]|0")
}

func TestAHintSaysWhenAGuessIsNeeded(t *testing.T) {
	h := newHarness(t, "game", gameOf(0, "F1E"))
	h.hint = draw.Hint{Analysis: &pb.AnalyzeResponse{InteriorMineProbability: new(0.5)}, Cell: inRow(0)[0]}
	h.press("i")
	h.shows("|[F]1 # |0\n  0 1 2\n No cell is proved safe, so a guess is needed. The best is 0,0. Take the flag\n off 0,0 first.\n")
	h.shows("this cell is 50.0 % likely")
}

func TestAReasonOfThreeLinesLeavesAnExpertBoardWhole(t *testing.T) {
	h := newHarness(t, "game", hidden(16, 30))
	h.hint = safeHint(0, &pb.Deduction{Text: strings.Repeat("word ", 44) + "end."})
	h.press("i")
	if cells := strings.Count(h.screen(), "#"); cells != 16*30-1 {
		t.Errorf("%d cells are shown:\n%s", cells, h.screen())
	}
	h.shows("end.")
	h.shows("esc close")
}

func TestALongReasonIsNeverCutOff(t *testing.T) {
	var words []string
	for i := range 100 {
		words = append(words, fmt.Sprintf("<%d>", i))
	}
	h := newHarness(t, "game", hidden(16, 30))
	h.send(tea.WindowSizeMsg{Width: 40, Height: 14})
	h.hint = safeHint(0, &pb.Deduction{Text: strings.Join(words, " ")})
	h.press("i")
	for _, word := range words {
		if !strings.Contains(h.screen(), word) {
			h.shows("i more")
			h.press("i")
		}
		h.shows(word)
		h.shows("[o]")
	}
	h.lacks("i more")
}

func TestTheViewFollowsTheProofAndTheCursorDoesNot(t *testing.T) {
	h := newHarness(t, "game", gameOf(0, "E1"+strings.Repeat("E", 148)+"2EE"))
	h.hint = safeHint(0, &pb.Deduction{Numbers: inRow(150)}, &pb.Deduction{Numbers: inRow(1)})
	h.press("i")
	h.shows("#{2}# >0")
	h.shows(" 150\n")
	h.press("i")
	h.shows("|[o]1}#")
	h.press(" ")
	h.called("reveal 0,0")
}

func TestTheFatalMoveIsJudged(t *testing.T) {
	lose := func(rules *pb.Rules, version int32, failure error) *harness {
		h := newHarness(t, "game", hidden(1, 3))
		guess := &pb.Guess{Version: &version, Exploded: true, MineProbability: new(0.5), SafeCell: inRow(2)[0]}
		h.review, h.failure = &pb.ReviewGameResponse{Guesses: []*pb.Guess{guess}}, failure
		lost := gameOf(2, "XME")
		lost.Progress.State, lost.Rules = pb.State_STATE_LOST, rules
		h.stream(minesweeper.Updated, lost)
		return h
	}
	lose(nil, 2, nil).shows("| X[*]o |0\n  0 1 2\n the fatal move, at 0,0, was a needless guess (risk 50.0 %; 0,2 was safe)\n u take it back")
	lose(&pb.Rules{PunishNeedlessGuesses: true}, 2, nil).shows(" punished: the fatal move")
	lose(nil, 1, nil).lacks("fatal")
	lose(nil, 0, errors.New("broken")).shows("broken")
}
