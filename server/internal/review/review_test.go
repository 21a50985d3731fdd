package review

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// logOf returns the log of moves on a layout, each in a record of its own. player names who made each.
func logOf(tb testing.TB, layout []string, moves []engine.Move, player func(int) string) *gamelog.Log {
	tb.Helper()
	game, err := engine.FromLayout(layout)
	must(tb, err)
	spec := engine.Spec{Rows: game.Rows(), Cols: game.Cols(), Mines: game.Mines(), FirstReveal: engine.FirstRevealUnprotected}
	log, position, err := gamelog.New("", gamelog.Header{Spec: spec, Board: game.Bitmaps()})
	must(tb, err)
	for k := range moves {
		draft, err := position.Replay(gamelog.Record{Player: player(k), Moves: moves[k : k+1]}, &gamelog.EventBuffer{})
		must(tb, err)
		log = log.Append(&draft)
	}
	return &log
}

func reviewOf(tb testing.TB, log *gamelog.Log) *pb.ReviewGameResponse {
	tb.Helper()
	r, err := New(log)
	must(tb, err)
	ctx := tb.Context()
	for range log.Moves() {
		if err := r.PlayNext(ctx); err != nil {
			tb.Fatal(err)
		}
	}
	report, err := r.Report(ctx)
	must(tb, err)
	return report
}

func onePlayer(int) string { return "" }

func reveal(row, col int) engine.Move {
	return engine.Move{Action: engine.Reveal, Cell: engine.Cell{Row: row, Col: col}}
}

func TestPlayersPastTheLimitAreLeftOut(t *testing.T) {
	const players = maxPlayers + 2
	var moves []engine.Move
	for range players {
		moves = append(moves, engine.Move{Action: engine.Flag}, engine.Move{Action: engine.Unmark})
	}
	report := reviewOf(t, logOf(t, []string{"EM"}, moves, func(k int) string { return strconv.Itoa(k % players) }))
	want := strconv.Itoa(maxPlayers - 1)
	if got := report.Players[len(report.Players)-1]; len(report.Players) != maxPlayers || got.Player != want || got.GetMarks() != 2 {
		t.Errorf("got %d players, the last of them %+v; want %d, and %s with two marks", len(report.Players), got, maxPlayers, want)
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
	report := reviewOf(t, logOf(t, layout, moves, onePlayer))
	counts := []int32{report.Board.GetBbbvSolved(), report.Players[0].GetReveals(), report.Players[0].GetCellsOpened()}
	if !report.GuessesIncomplete || report.Guesses != nil || report.Board.Zini != nil || !slices.Equal(counts, slices.Repeat([]int32{int32(len(moves))}, 3)) {
		t.Errorf("got %+v with %+v", report, report.Board)
	}
}

func TestTheLargestReviewFitsAMessage(t *testing.T) {
	most, name := number(math.MaxInt32), strings.Repeat("n", 64)
	far := engine.Cell{Row: engine.MaxSide, Col: engine.MaxSide}
	player := &pb.PlayerStats{Player: name, Reveals: most, Chords: most, Marks: most, CellsOpened: most, MinesExploded: most}
	guess := &pb.Guess{
		Version: most, Move: gamelog.MoveProto(engine.Move{Action: engine.Chord, Cell: far}), Player: name,
		MineProbability: new(1.0), LowestProbability: new(1.0), Exploded: true, SafeCell: gamelog.CellProto(&far), MinesMoved: true,
	}
	review := &pb.ReviewGameResponse{Players: slices.Repeat([]*pb.PlayerStats{player}, maxPlayers), Guesses: slices.Repeat([]*pb.Guess{guess}, maxGuesses)}
	if size := proto.Size(review); size > 4<<20-1000 {
		t.Errorf("the reply takes %d bytes without its board", size)
	}
}
