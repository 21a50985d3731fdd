package draw

import (
	"fmt"
	"math"
	"strings"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// IsOpen reports whether c, in the contract's notation, is a cell that shows its count.
func IsOpen(c byte) bool { return c == 'B' || IsNumber(c) }

// IsNumber reports whether c is an open cell that touches a mine.
func IsNumber(c byte) bool { return '1' <= c && c <= '8' }

// Position returns the request for a game's odds.
func Position(game *pb.Game) *pb.AnalyzeRequest {
	return &pb.AnalyzeRequest{Board: game.GetBoard(), Mines: game.Mines}
}

// AwaitsFirstReveal reports whether a game's first reveal is protected and yet to
// come. Every cell is then safe, whatever the odds of its board say.
func AwaitsFirstReveal(game *pb.Game) bool {
	return game != nil && game.GetStart() == nil && game.GetFirstReveal() != pb.FirstReveal_FIRST_REVEAL_UNPROTECTED
}

// FirstRevealIsSafe is the hint for such a game.
const FirstRevealIsSafe = "the first reveal is safe on any cell"

// Verdict is what is known of a hidden cell.
type Verdict int

// The verdicts. Safe and Mined are exact facts, never a rounded chance.
const (
	Interior Verdict = iota // touches no open cell
	Frontier                // has odds of its own
	Safe
	Mined
)

// Chance is a hidden cell's chance of holding a mine.
type Chance struct {
	Verdict     Verdict
	Probability float64
}

func (c Chance) String() string {
	switch c.Verdict {
	case Safe:
		return "safe"
	case Mined:
		return "a mine"
	}
	return percent(c.Probability) + " likely to be a mine"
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
		known[place{c.GetRow(), c.GetCol()}] = Chance{Verdict: Frontier, Probability: c.GetMineProbability()}
	}
	for _, c := range analysis.GetSafe() {
		known[place{c.GetRow(), c.GetCol()}] = Chance{Verdict: Safe}
	}
	for _, c := range analysis.GetCertainMines() {
		known[place{c.GetRow(), c.GetCol()}] = Chance{Verdict: Mined, Probability: 1}
	}
	interior := Chance{Verdict: Interior, Probability: analysis.GetInteriorMineProbability()}
	return &Odds{interior: interior, known: known}
}

// At returns the chance of a cell that is not open.
func (o *Odds) At(row, col int) Chance {
	if chance, ok := o.known[place{int32(row), int32(col)}]; ok {
		return chance
	}
	return o.interior
}

// Hint draws the odds on the board, and lists what is certain and what to do.
func (t Theme) Hint(position *pb.AnalyzeRequest, analysis *pb.AnalyzeResponse) string {
	odds := NewOdds(analysis)
	var drawn [Mined + 1]bool
	text := t.ruled(position.GetBoard(), 2, func(row, col int, c byte) string {
		if IsOpen(c) || c == 'X' {
			return " " + t.Cell(c)
		}
		chance := odds.At(row, col)
		drawn[chance.Verdict] = true
		return t.chance(chance)
	})
	text += "\nsafe (ok): " + listCells(analysis.GetSafe()) + "\n"
	text += "mines (*): " + listCells(analysis.GetCertainMines()) + "\n"
	if drawn[Frontier] {
		text += "two digits give the chance of a mine in percent\n"
	}
	if drawn[Interior] {
		text += fmt.Sprintf("each %s is %s\n", t.Cell('E'), odds.interior)
	}
	if best := analysis.GetSuggestion(); best != nil {
		row, col := int(best.GetRow()), int(best.GetCol())
		text += fmt.Sprintf("next: %s, which is %s\n", t.Paint(Strong, fmt.Sprintf("reveal %d %d", row, col)), odds.At(row, col))
	}
	return text
}

// chance draws a hidden cell, two columns wide.
func (t Theme) chance(c Chance) string {
	switch c.Verdict {
	case Safe:
		return t.Shade(Good, "ok")
	case Mined:
		return t.Shade(Bad, " *")
	case Frontier:
		return t.Shade(Notable, fmt.Sprintf("%02.0f", min(max(math.Round(100*c.Probability), 1), 99)))
	}
	return " " + t.Cell('E')
}

func listCells(cells []*pb.Cell) string {
	if len(cells) == 0 {
		return "none"
	}
	names := make([]string, len(cells))
	for i, c := range cells {
		names[i] = CellName(c)
	}
	return strings.Join(names, " ")
}
