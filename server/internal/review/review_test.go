package review_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/review"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// reviewMoves reviews moves on a layout, and has player name who made each.
func reviewMoves(tb testing.TB, layout []string, moves []engine.Move, player func(int) string) review.Report {
	tb.Helper()
	game, err := engine.FromLayout(layout)
	must(tb, err)
	r, err := review.New(game, false)
	must(tb, err)
	for k, move := range moves {
		if err := r.Play(tb.Context(), move, player(k)); err != nil {
			tb.Fatal(err)
		}
	}
	report, err := r.Report(tb.Context())
	must(tb, err)
	return report
}

func onePlayer(int) string { return "" }

func reveal(row, col int) engine.Move {
	return engine.Move{Action: engine.Reveal, Cell: engine.Cell{Row: row, Col: col}}
}

func TestPlayersPastTheLimitAreLeftOut(t *testing.T) {
	const players = review.MaxPlayers + 2
	var moves []engine.Move
	for range players {
		moves = append(moves, engine.Move{Action: engine.Flag}, engine.Move{Action: engine.Unmark})
	}
	report := reviewMoves(t, []string{"EM"}, moves, func(k int) string { return strconv.Itoa(k % players) })
	want := review.Player{Name: strconv.Itoa(review.MaxPlayers - 1), Marks: 2}
	if got := report.Players[len(report.Players)-1]; len(report.Players) != review.MaxPlayers || got != want {
		t.Errorf("got %d players, the last of them %+v; want %d and %+v", len(report.Players), got, review.MaxPlayers, want)
	}
}

// striped returns a board with mines in every other row, and the reveals that win it.
// None of them floods.
func striped(rows, cols int) (layout []string, moves []engine.Move) {
	for row := range rows {
		layout = append(layout, strings.Repeat("EM"[row%2:][:1], cols))
		for col := 0; col < cols && row%2 == 0; col++ {
			moves = append(moves, reveal(row, col))
		}
	}
	return layout, moves
}

func TestBoardTooLargeForTheSolverHasAllButGuesses(t *testing.T) {
	layout, moves := striped(258, 256)
	report := reviewMoves(t, layout, moves, onePlayer)
	players := []review.Player{{Reveals: len(moves), CellsOpened: len(moves)}}
	if !report.GuessesIncomplete || report.Guesses != nil || report.Board.ZiNi != nil || report.Board.BBBVSolved != len(moves) || !slices.Equal(report.Players, players) {
		t.Errorf("got %+v with %+v", report, report.Board)
	}
}

func TestReviewGoesOnPastAPositionThatIsTooHard(t *testing.T) {
	// Numbers in every other row and column all depend on each other.
	const side = 99
	dealt, err := engine.Deal(engine.Spec{Rows: side, Cols: side, Mines: side * side / 3, Seed: "tangle"}, engine.Cell{})
	must(t, err)
	layout, solution := dealt.Layout(), dealt.Solution()
	for row := 1; row < side; row += 2 {
		line := []byte(layout[row])
		for col := 1; col < side; col += 2 {
			line[col] = solution[row][col]
		}
		layout[row] = string(line)
	}
	moves := []engine.Move{reveal(side-1, strings.LastIndexByte(layout[side-1], 'E')), {Action: engine.Resign}}
	report := reviewMoves(t, layout, moves, onePlayer)
	if !report.GuessesIncomplete || report.Guesses != nil || report.Players[0].Reveals != 1 {
		t.Errorf("got %+v", report)
	}
}
