package minesweeper

import (
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// These errors mean that the server has broken the contract of Watch.
var (
	errOutOfOrder = status.Error(codes.DataLoss, "the stream does not follow on from the last version")
	errBadPatch   = status.Error(codes.DataLoss, "an update lies off the board")
)

// applyUpdate returns the game at its next version, as GetGame would, and leaves
// the given one alone.
func applyUpdate(game *pb.Game, update *pb.Update) (*pb.Game, error) {
	if update.GetProgress().GetVersion() != game.GetProgress().GetVersion()+1 {
		return nil, errOutOfOrder
	}
	next := proto.CloneOf(game) // strings are shared, so this costs the rows and not the cells
	next.Progress = update.GetProgress()
	next.UpdateTime = update.GetTime()

	move := update.GetMove()
	isProtected := game.GetFirstReveal() != pb.FirstReveal_FIRST_REVEAL_UNPROTECTED
	if isProtected && game.GetStart() == nil && move.GetAction() == pb.Action_ACTION_REVEAL {
		next.Start = &pb.Cell{Row: move.Row, Col: move.Col}
	}

	top, left := int(update.GetPatch().GetRow()), int(update.GetPatch().GetCol())
	for i, cells := range update.GetPatch().GetBoard() {
		row, right := top+i, left+len(cells)
		if row < 0 || row >= len(next.Board) || left < 0 || right > len(next.Board[row]) {
			return nil, errBadPatch
		}
		next.Board[row] = next.Board[row][:left] + cells + next.Board[row][right:]
	}
	return next, nil
}
