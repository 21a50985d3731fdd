package servertest

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Patched returns a board with a patch, which may be nil, copied over it.
func Patched(board []string, patch *pb.Patch) []string {
	board = slices.Clone(board)
	for i, text := range patch.GetBoard() {
		row, col := &board[int(patch.GetRow())+i], int(patch.GetCol())
		*row = (*row)[:col] + text + (*row)[col+len(text):]
	}
	return board
}

// Rebuilt returns the snapshot of a stream with all its updates applied.
func Rebuilt(messages []*pb.WatchResponse) *pb.Game {
	game := proto.CloneOf(messages[0].GetSnapshot())
	for _, message := range messages[1:] {
		if update := message.GetUpdate(); update != nil {
			game.Board, game.Progress, game.UpdateTime = Patched(game.Board, update.Patch), update.Progress, update.Time
		}
	}
	return game
}

// CornerMine returns a square layout whose only mine is its last cell.
func CornerMine(side int) []string {
	layout := slices.Repeat([]string{strings.Repeat("E", side)}, side)
	layout[side-1] = layout[0][1:] + "M"
	return layout
}

// Tangled returns a layout that is too hard to solve, and a safe cell that is in doubt.
// Numbers on every other row and column tie all its hidden cells together.
func Tangled(tb testing.TB) (layout []string, guess engine.Cell) {
	const side = 99
	dealt, err := engine.Deal(engine.Spec{Rows: side, Cols: side, Mines: side * side / 3, Seed: "tangle"}, engine.Cell{})
	Must(tb, err)
	layout, solution := dealt.Layout(), dealt.Solution()
	for row := 1; row < side; row += 2 {
		line := []byte(layout[row])
		for col := 1; col < side; col += 2 {
			line[col] = solution[row][col]
		}
		layout[row] = string(line)
	}
	return layout, engine.Cell{Row: side - 1, Col: strings.LastIndexByte(layout[side-1], 'E')}
}
