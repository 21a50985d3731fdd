package draw

import (
	"fmt"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// IsOpen reports whether c, in the contract's notation, is a cell that shows its count.
func IsOpen(c byte) bool { return c == 'B' || IsNumber(c) }

// IsNumber reports whether c is an open cell that touches a mine.
func IsNumber(c byte) bool { return '1' <= c && c <= '8' }

// At returns the character of a cell, or 0 if the board has no such cell.
func At(board []string, row, col int) byte {
	if row < 0 || row >= len(board) || col < 0 || col >= len(board[row]) {
		return 0
	}
	return board[row][col]
}

// AwaitsFirstReveal reports whether a game's first reveal is protected and yet to
// come. Every cell is then safe, whatever the odds of its board say.
func AwaitsFirstReveal(game *pb.Game) bool {
	return game.GetStart() == nil && game.GetFirstReveal() != pb.FirstReveal_FIRST_REVEAL_UNPROTECTED
}

// FirstRevealIsSafe is the hint for such a game.
const FirstRevealIsSafe = "the first reveal is safe on any cell"

// Chance is a hidden cell's chance of holding a mine.
type Chance float64

// The service gives these chances only to a cell that is proved, never by rounding.
const (
	Safe  Chance = 0
	Mined Chance = 1
)

func (c Chance) String() string {
	switch c {
	case Safe:
		return "safe"
	case Mined:
		return "a mine"
	}
	return percent(float64(c)) + " likely to be a mine"
}

// percent writes a probability, and never rounds it to a certainty.
func percent(probability float64) string {
	return fmt.Sprintf("%.1f %%", min(max(100*probability, 0.1), 99.9))
}

type place struct{ row, col int32 }

// Odds is an analysis that can be looked up by cell.
type Odds struct {
	interior Chance
	known    map[place]Chance
}

// NewOdds indexes an analysis.
func NewOdds(analysis *pb.AnalyzeResponse) *Odds {
	known := map[place]Chance{}
	for _, c := range analysis.GetFrontier() {
		known[place{c.GetRow(), c.GetCol()}] = Chance(c.GetMineProbability())
	}
	for _, c := range analysis.GetSafe() {
		known[place{c.GetRow(), c.GetCol()}] = Safe
	}
	for _, c := range analysis.GetCertainMines() {
		known[place{c.GetRow(), c.GetCol()}] = Mined
	}
	return &Odds{interior: Chance(analysis.GetInteriorMineProbability()), known: known}
}

// At returns the chance of a cell that is not open, and whether that is its own.
// All the cells that are neither proved nor beside an open one share a chance.
func (o *Odds) At(row, col int) (chance Chance, isOwn bool) {
	if chance, ok := o.known[place{int32(row), int32(col)}]; ok {
		return chance, true
	}
	return o.interior, false
}
