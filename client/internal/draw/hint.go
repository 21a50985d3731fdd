package draw

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A Hint is a position's odds, and what can be said of one of its hidden cells.
type Hint struct {
	Game     *pb.Game
	Analysis *pb.AnalyzeResponse
	Cell     *pb.Cell        // nil if every hidden cell is a mine, as in no running game
	Proof    []*pb.Deduction // empty if the cell is not proved, or its proof is too hard
	Asked    bool            // the user chose the cell; otherwise it is the one to reveal next
}

// Chance returns the chance of the hint's cell.
func (h Hint) Chance() Chance {
	if AwaitsFirstReveal(h.Game) {
		return Safe
	}
	chance, _ := NewOdds(h.Analysis).At(int(h.Cell.GetRow()), int(h.Cell.GetCol()))
	return chance
}

// Reasons returns a few sentences for each step of the proof or, without one, says why there is none.
func (h Hint) Reasons() []string {
	name, chance := CellName(h.Cell), h.Chance()
	var reasons []string
	for _, step := range h.Proof {
		reasons = append(reasons, Escape(step.GetText()))
	}
	switch {
	case len(reasons) > 0:
	case chance == Safe || chance == Mined:
		reasons = []string{fmt.Sprintf("%s is %s, but the proof is too hard to give.", name, chance)}
	case h.Asked:
		reasons = []string{"The open cells prove nothing about it."}
	case h.Game.GetRules().GetForgiveForcedGuesses():
		reasons = []string{fmt.Sprintf("No cell is proved safe, so a guess is needed, and these rules forgive it. The best is %s.", name)}
	default:
		reasons = []string{fmt.Sprintf("No cell is proved safe, so a guess is needed. The best is %s.", name)}
	}
	if !h.Asked && At(h.Game.GetBoard(), int(h.Cell.GetRow()), int(h.Cell.GetCol())) == 'F' {
		reasons[len(reasons)-1] += " Take the flag off " + name + " first."
	}
	return reasons
}

// Hint draws the odds on the board, lists what is certain, and says what to do and why.
func (t Theme) Hint(h Hint) string {
	if AwaitsFirstReveal(h.Game) {
		return t.verdict(h)
	}
	odds := NewOdds(h.Analysis)
	var drewOwn, drewShared bool
	text := t.ruled(h.Game.GetBoard(), 2, func(row, col int, c byte) string {
		chance, isOwn := odds.At(row, col)
		switch {
		case IsOpen(c) || c == 'X':
			return " " + t.Cell(c)
		case !isOwn:
			drewShared = true
			return " " + t.Cell('E')
		case chance == Safe:
			return t.Shade(Good, "ok")
		case chance == Mined:
			return t.Shade(Bad, " *")
		}
		drewOwn = true
		return t.Shade(Notable, fmt.Sprintf("%02.0f", min(max(math.Round(100*float64(chance)), 1), 99)))
	})
	text += "\nsafe (ok): " + listCells(h.Analysis.GetSafe()) + "\n"
	text += "mines (*): " + listCells(h.Analysis.GetCertainMines()) + "\n"
	if drewOwn {
		text += "two digits give the chance of a mine in percent\n"
	}
	if drewShared {
		text += fmt.Sprintf("each %s is %s\n", t.Cell('E'), odds.interior)
	}
	if h.Cell == nil {
		return text
	}
	text += t.verdict(h)
	reasons := h.Reasons()
	if len(reasons) == 1 {
		return text + "why: " + reasons[0] + "\n"
	}
	text += "why:\n"
	for i, reason := range reasons {
		text += fmt.Sprintf("%3d. %s\n", i+1, reason)
	}
	return text
}

// verdict is the line that gives the chance of a hint's cell.
func (t Theme) verdict(h Hint) string {
	if h.Asked {
		return fmt.Sprintf("%s is %s\n", t.Paint(Strong, CellName(h.Cell)), h.Chance())
	}
	command := fmt.Sprintf("reveal %d %d", h.Cell.GetRow(), h.Cell.GetCol())
	return fmt.Sprintf("next: %s, which is %s\n", t.Paint(Strong, command), h.Chance())
}

// Involves reports whether a step of a proof reasons about a hidden cell.
func Involves(step *pb.Deduction, row, col int) bool {
	return step.GetUsesMineTotal() || slices.ContainsFunc(step.GetNumbers(), func(number *pb.Cell) bool {
		rows, cols := int(number.GetRow())-row, int(number.GetCol())-col
		return max(rows, -rows, cols, -cols) <= 1
	})
}

var cellNames = regexp.MustCompile(`\d+,\d+`)

// shortProof gives a proof's last step. Before it come the cells that it takes as
// known from the other steps, unless its own text names them.
func shortProof(proof []*pb.Deduction) string {
	last := proof[len(proof)-1]
	named := cellNames.FindAllString(last.GetText(), -1)
	leaveOut := func(cell *pb.Cell) bool {
		return !Involves(last, int(cell.GetRow()), int(cell.GetCol())) || slices.Contains(named, CellName(cell))
	}
	var mines, safe []*pb.Cell
	for _, step := range proof[:len(proof)-1] {
		mines = append(mines, step.GetMines()...)
		safe = append(safe, step.GetSafe()...)
	}
	var text string
	if mines = slices.DeleteFunc(mines, leaveOut); len(mines) > 0 {
		text += "Known mines: " + listCells(mines) + ". "
	}
	if safe = slices.DeleteFunc(safe, leaveOut); len(safe) > 0 {
		text += "Known safe: " + listCells(safe) + ". "
	}
	return text + Escape(last.GetText())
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
