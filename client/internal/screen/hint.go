package screen

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A lesson is text under the board that names cells: a hint's reasons, or the verdict
// on a fatal move. While one shows, the board has rulers and marks.
type lesson struct {
	reasons []string
	proof   []*pb.Deduction // one for each reason, or none
	odds    *draw.Odds
	step    int // the reason that is showing
	line    int // its first line on the screen, if it is too long to show at once
}

// deduction returns the step of the proof that is showing, or nil.
func (l *lesson) deduction() *pb.Deduction {
	if l == nil || len(l.proof) == 0 {
		return nil
	}
	return l.proof[l.step]
}

// decides reports whether the steps so far have decided a cell.
func (l *lesson) decides(c cell) bool {
	return len(l.proof) == 0 || slices.ContainsFunc(l.proof[:l.step+1], func(step *pb.Deduction) bool {
		return c.isIn(step.GetSafe()) || c.isIn(step.GetMines())
	})
}

// page returns the lines of the lesson that are on the screen, and whether its step has more.
func (m *model) page() (lines []string, more bool) {
	lines = m.paragraph(m.lesson.reasons[m.lesson.step])
	lines = lines[min(m.lesson.line, len(lines)):]
	height := max(m.height/3, 1)
	return lines[:min(height, len(lines))], len(lines) > height
}

// lessonKeys says where the lesson stands, and how to go on.
func (m *model) lessonKeys() []string {
	var items []string
	steps := len(m.lesson.reasons)
	if steps > 1 {
		items = append(items, fmt.Sprintf("step %d of %d", m.lesson.step+1, steps))
	}
	if _, more := m.page(); more {
		items = append(items, m.key("i", "more"))
	} else if m.lesson.step+1 < steps {
		items = append(items, m.key("i", "next"))
	}
	if m.over() {
		items = append(items, m.key("u", "take it back"))
	}
	return append(items, m.key("esc", "close"))
}

// nextHint goes on through the lesson. After its end, it asks for a hint anew.
func (m *model) nextHint() tea.Cmd {
	if m.lesson == nil {
		return m.askForHint()
	}
	switch lines, more := m.page(); {
	case more:
		m.lesson.line += len(lines)
	case m.lesson.step+1 < len(m.lesson.reasons):
		m.lesson.step++
		m.lesson.line = 0
	default:
		return m.askForHint()
	}
	m.scrollToStep()
	return nil
}

// scrollToStep brings the step's numbers into view, with the cells around them. The
// cursor stays on the safe cell, since a step may be about a mine.
func (m *model) scrollToStep() {
	step := m.lesson.deduction()
	for _, c := range slices.Concat(step.GetSafe(), step.GetMines(), step.GetNumbers()) {
		m.scrollAround(cellOf(c))
	}
}

func (m *model) askForHint() tea.Cmd {
	game := m.Game
	if m.over() {
		return m.reviewLoss()
	}
	if draw.AwaitsFirstReveal(game) {
		m.notice = draw.FirstRevealIsSafe
		return nil
	}
	work := func() (draw.Hint, error) { return m.Hint(m.ctx, game, nil) }
	return call(m, work, func(hint draw.Hint, err error) tea.Cmd {
		switch {
		case err != nil:
			m.showError(err)
		case m.over() || !sameOdds(game, m.Game):
			return m.askForHint() // cells were opened meanwhile
		default:
			m.lesson = &lesson{reasons: hint.Reasons(), proof: hint.Proof, odds: draw.NewOdds(hint.Analysis)}
			m.moveTo(cellOf(hint.Cell))
			m.scrollToStep()
		}
		return nil
	})
}

// sameOdds reports whether only marks were made between two versions of a game.
func sameOdds(earlier, later *pb.Game) bool {
	a, b := earlier.GetProgress(), later.GetProgress()
	return a.GetSafeCellsLeft() == b.GetSafeCellsLeft() && a.GetLivesLeft() == b.GetLivesLeft()
}
