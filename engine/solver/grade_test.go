package solver_test

import (
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

var grades = []solver.Difficulty{solver.Easy, solver.Medium, solver.Hard}

// naiveGrade plays a layout on the engine once for each kind of logic, easiest
// first. It returns AnyDifficulty if none clears it.
func naiveGrade(tb testing.TB, layout []string, start engine.Cell) solver.Difficulty {
	tb.Helper()
	for _, grade := range grades {
		game, err := engine.FromLayout(layout)
		wantError(tb, err, nil)
		n := naivePlayer{tb: tb, game: game, mines: map[engine.Cell]bool{}}
		n.reveal(start)
		for progress := true; progress && game.SafeCellsLeft() > 0; {
			progress = n.step(grade)
		}
		if game.SafeCellsLeft() == 0 {
			return grade
		}
	}
	return solver.AnyDifficulty
}

// A naivePlayer knows no pattern. It finds what one number or two prove by
// trying every way to put mines around them.
type naivePlayer struct {
	tb    testing.TB
	game  *engine.Game
	mines map[engine.Cell]bool // those found
}

// A naiveClue demands that need of its cells hold a mine.
type naiveClue struct {
	cells []engine.Cell
	need  int
}

func (n *naivePlayer) reveal(cells ...engine.Cell) {
	for _, c := range cells {
		if n.game.State() == engine.Playing {
			_, err := n.game.Reveal(c.Row, c.Col)
			wantError(n.tb, err, nil)
		}
	}
	if n.game.State() == engine.Lost {
		n.tb.Fatalf("logic opened a mine in\n%s", picture(n.game.Board()))
	}
}

// step applies one kind of logic to the board, and reports whether that helped.
func (n *naivePlayer) step(grade solver.Difficulty) (progress bool) {
	board := n.game.Board()
	if grade == solver.Hard {
		a, err := solver.Odds(n.tb.Context(), board, n.game.Mines())
		wantError(n.tb, err, nil)
		n.reveal(a.Safe...)
		return len(a.Safe) > 0
	}
	if len(n.mines) == n.game.Mines() {
		n.reveal(slices.DeleteFunc(hiddenCells(board), func(c engine.Cell) bool { return n.mines[c] })...)
		return true
	}
	clues := n.clues(board)
	for _, a := range clues {
		progress = n.apply(a, a) || progress
	}
	if progress || grade == solver.Easy {
		return progress
	}
	for k, a := range clues {
		for _, b := range clues[:k] {
			if slices.ContainsFunc(a.cells, func(c engine.Cell) bool { return slices.Contains(b.cells, c) }) {
				progress = n.apply(a, b) || progress
			}
		}
	}
	return progress
}

func (n *naivePlayer) clues(board []string) (clues []naiveClue) {
	for c, char := range cellsOf(board) {
		if char < '1' || char > '8' {
			continue
		}
		clue := naiveClue{need: int(char - '0')}
		for row := max(c.Row-1, 0); row < min(c.Row+2, len(board)); row++ {
			for col := max(c.Col-1, 0); col < min(c.Col+2, len(board[0])); col++ {
				switch {
				case isOpen(board[row][col]):
				case n.mines[at(row, col)]:
					clue.need--
				default:
					clue.cells = append(clue.cells, at(row, col))
				}
			}
		}
		if len(clue.cells) > 0 {
			clues = append(clues, clue)
		}
	}
	return clues
}

// apply acts on the cells that are alike in every placement that meets a and b.
func (n *naivePlayer) apply(a, b naiveClue) (progress bool) {
	cells := slices.Clone(a.cells)
	inA, inB := uint(1)<<len(cells)-1, uint(0)
	for _, c := range b.cells {
		if !slices.Contains(cells, c) {
			cells = append(cells, c)
		}
		inB |= 1 << slices.Index(cells, c)
	}
	sometimes, always := uint(0), ^uint(0)
	for placement := range uint(1) << len(cells) {
		if bits.OnesCount(placement&inA) == a.need && bits.OnesCount(placement&inB) == b.need {
			sometimes |= placement
			always &= placement
		}
	}
	for k, c := range cells {
		switch {
		case always>>k&1 == 1:
			n.mines[c], progress = true, true
		case sometimes>>k&1 == 0:
			n.reveal(c)
			progress = true
		}
	}
	return progress
}

func TestGradeMatchesNaiveGrader(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	seen := map[solver.Difficulty]int{}
	for seed := range 3000 {
		spec := engine.Spec{Rows: 1 + rng.IntN(10), Cols: 4 + rng.IntN(7), Seed: strconv.Itoa(seed)}
		spec.Mines = spec.Rows * spec.Cols * (10 + rng.IntN(12)) / 100
		if seed%10 == 0 {
			spec.FirstReveal = engine.FirstRevealSafe
		}
		start := at(rng.IntN(spec.Rows), rng.IntN(spec.Cols))
		game, err := engine.Deal(spec, start)
		wantError(t, err, nil)
		if c := at(rng.IntN(spec.Rows), 0); seed%4 == 0 && game.Layout()[c.Row][c.Col] == 'E' {
			_, err := game.Reveal(c.Row, c.Col) // a layout may have open cells
			wantError(t, err, nil)
		}

		layout := game.Layout()
		want := naiveGrade(t, layout, start)
		got, err := solver.Grade(t.Context(), layout, start)
		if got != want || errors.Is(err, solver.ErrNeedsGuess) != (want == solver.AnyDifficulty) {
			t.Fatalf("got %v and error %v, want %v, from %v in\n%s", got, err, want, start, picture(layout))
		}
		seen[want]++
	}
	for grade := range solver.Hard + 1 {
		if seen[grade] < 100 {
			t.Errorf("the boards by grade were %v; want plenty of each", seen)
		}
	}
}

func TestGradeRefusesBadInput(t *testing.T) {
	for _, test := range []struct {
		layout       []string
		start        engine.Cell
		field, shows string
	}{
		{nil, at(0, 0), "layout", "0 rows"},
		{rows("EE/E"), at(0, 0), "layout", "row 1"},
		{slices.Repeat([]string{strings.Repeat("E", 256)}, 257), at(0, 0), "layout", "65536"},
		{rows("EM"), at(0, 2), "start.col", "0 to 1"},
		{rows("EM"), at(0, 1), "start", "holds a mine"},
	} {
		_, err := solver.Grade(t.Context(), test.layout, test.start)
		wantFieldError(t, err, test.field, test.shows)
	}
	_, err := solver.DealGraded(t.Context(), expert, at(0, 0), solver.Hard+1)
	wantFieldError(t, err, "difficulty", "4")
}

// gradedSizes must deal in every grade from every start.
var gradedSizes = []engine.Spec{
	{Rows: 9, Cols: 9, Mines: 10},
	{Rows: 16, Cols: 16, Mines: 40},
	{Rows: 16, Cols: 30, Mines: 99},
	{Rows: 20, Cols: 30, Mines: 130},
}

// checkGradedDeal deals one board, and holds it against both graders.
func checkGradedDeal(tb testing.TB, spec engine.Spec, start engine.Cell, grade solver.Difficulty) {
	tb.Helper()
	layout, err := solver.DealGraded(tb.Context(), spec, start, grade)
	if err != nil {
		tb.Fatalf("%+v from %v: %v", spec, start, err)
	}
	checkGradedBoard(tb, layout, spec, start, grade)
}

func checkGradedBoard(tb testing.TB, layout []string, spec engine.Spec, start engine.Cell, want solver.Difficulty) {
	tb.Helper()
	checkNoGuess(tb, layout, spec, start)
	got, err := solver.Grade(tb.Context(), layout, start)
	wantError(tb, err, nil)
	if naive := naiveGrade(tb, layout, start); got != want || naive != want {
		tb.Fatalf("%+v from %v, dealt as %v, is %v, and naively %v:\n%s", spec, start, want, got, naive, picture(layout))
	}
}

func TestGradedBoardsHaveTheirGrade(t *testing.T) {
	// The sparse sizes are hard only once the dealer has clustered their mines.
	others := []engine.Spec{{Rows: 9, Cols: 9, Mines: 35}, {Rows: 30, Cols: 30, Mines: 12}}
	for _, spec := range slices.Concat(gradedSizes, others) {
		for _, grade := range grades {
			for _, start := range []engine.Cell{at(0, 0), at(spec.Rows-1, spec.Cols/2), at(1, 1), at(spec.Rows/2, spec.Cols/2)} {
				checkGradedDeal(t, spec, start, grade)
			}
		}
	}
}

func TestAnySpecGivesItsGradeOrNoBoard(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(6, 6))
	const specs = 150
	refused := 0
	for seed := range specs {
		spec := engine.Spec{Rows: 3 + rng.IntN(7), Cols: 4 + rng.IntN(6), Seed: strconv.Itoa(seed)}
		spec.Mines = rng.IntN((spec.Rows*spec.Cols - 9) * 2 / 3)
		start, grade := at(rng.IntN(spec.Rows), rng.IntN(spec.Cols)), grades[seed%len(grades)]
		layout, err := solver.DealGraded(t.Context(), spec, start, grade)
		if errors.Is(err, solver.ErrTooHard) {
			refused++
			continue
		}
		wantError(t, err, nil)
		checkGradedBoard(t, layout, spec, start, grade)
	}
	if refused == 0 || refused > specs/4 {
		t.Errorf("%d of %d specs were refused", refused, specs)
	}
}

func TestGradeOutOfReachIsRefused(t *testing.T) {
	for _, grade := range []solver.Difficulty{solver.Medium, solver.Hard} {
		_, err := solver.DealGraded(t.Context(), engine.Spec{Rows: 5, Cols: 5}, at(0, 0), grade)
		wantError(t, err, solver.ErrTooHard)
		if !strings.Contains(err.Error(), "no "+grade.String()+" board") {
			t.Errorf("%q does not name the grade", err)
		}
	}
	_, err := solver.DealGraded(cancelAfter(t, 20), hopeless(5000), at(0, 0), solver.Hard)
	wantError(t, err, context.Canceled)
}

// BenchmarkGradeEveryStart deals each size in each grade from every one of its
// cells. It fails on the first ErrTooHard, or board that either grader disputes.
func BenchmarkGradeEveryStart(b *testing.B) {
	boards := 0
	for b.Loop() {
		boards = 0
		for _, spec := range gradedSizes {
			for _, grade := range grades {
				for cell := range spec.Rows * spec.Cols {
					checkGradedDeal(b, spec, at(cell/spec.Cols, cell%spec.Cols), grade)
					boards++
				}
			}
		}
	}
	b.ReportMetric(float64(boards), "boards-agreed")
}

// BenchmarkGradeOutOfReach reports the time to refuse a grade that a spec cannot
// have: with no mine to reason about, with no board at all, or with too many mines.
func BenchmarkGradeOutOfReach(b *testing.B) {
	for _, spec := range []engine.Spec{
		{Rows: 9, Cols: 9},
		{Rows: 256, Cols: 256},
		hopeless(5000),
		{Rows: 256, Cols: 256, Mines: 40_000},
	} {
		b.Run(specName(spec), func(b *testing.B) {
			for b.Loop() {
				_, err := solver.DealGraded(b.Context(), spec, at(0, 0), solver.Hard)
				wantError(b, err, solver.ErrTooHard)
			}
			b.ReportMetric(milliseconds(b.Elapsed())/float64(b.N), "ms")
		})
	}
}
