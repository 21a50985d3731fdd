package engine_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
)

func dealt(t *testing.T, spec engine.Spec, start engine.Cell) []string {
	t.Helper()
	game, err := engine.Deal(spec, start)
	if err != nil {
		t.Fatal(err)
	}
	return game.Layout()
}

func TestGoldenBoards(t *testing.T) {
	for _, fields := range transcript(t, "golden.txt") {
		spec, start := engine.Spec{Seed: fields[1]}, engine.Cell{}
		if _, err := fmt.Sscan(fields[0], &spec.Rows, &spec.Cols, &spec.Mines, &spec.FirstReveal, &start.Row, &start.Col); err != nil {
			t.Fatal(err)
		}
		got := strings.Join(dealt(t, spec, start), "/")
		if len(got) > 100 {
			got = fmt.Sprintf("%x", sha256.Sum256([]byte(got)))
		}
		if got != fields[2] {
			t.Errorf("got %s | %s | %s", fields[0], fields[1], got)
		}
	}
}

func TestDealKeepsTheCountAndThePromise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		spec := engine.Spec{Rows: 1 + random.IntN(6), Cols: []int{1, 2, 5, 63, 64, 65, 128}[random.IntN(7)], Seed: "0"}
		spec.Mines, spec.FirstReveal = random.IntN(spec.Rows*spec.Cols), engine.FirstReveal(random.IntN(4))
		if spec.Validate() != nil {
			continue
		}
		start := engine.Cell{Row: random.IntN(spec.Rows), Col: random.IntN(spec.Cols)}
		game := newGame(t, spec)
		play(t, game, fmt.Sprintf("question 0,0; reveal %d,%d", start.Row, start.Col))

		solution := game.Solution()
		first := solution[start.Row][start.Col]
		switch promise := spec.Promise(); {
		case strings.Count(strings.Join(solution, ""), "M") != spec.Mines:
			t.Fatalf("%+v dealt the wrong count of mines: %q", spec, solution)
		case promise == engine.FirstRevealOpening && first != 'B', promise == engine.FirstRevealSafe && first == 'M':
			t.Fatalf("%+v broke its promise at %v: %q", spec, start, solution)
		case !slices.Equal(solution, newNaive(dealt(t, spec, start)).solution()):
			t.Fatalf("%+v: Deal and a first reveal at %v disagree", spec, start)
		}
	}
}

func TestMinesAreUniform(t *testing.T) {
	const seeds = 20_000
	for _, mines := range []int{3, 12} { // the second is dealt by picking safe cells
		var hits [16]float64
		for seed := range seeds {
			spec := engine.Spec{Rows: 4, Cols: 4, Mines: mines, FirstReveal: engine.FirstRevealSafe, Seed: strconv.Itoa(seed)}
			for i, char := range strings.Join(dealt(t, spec, engine.Cell{}), "") {
				if char == 'M' {
					hits[i]++
				}
			}
		}
		want := float64(mines) / 15
		for i, hit := range hits[1:] {
			if got := hit / seeds; math.Abs(got-want) > 4*math.Sqrt(want*(1-want)/seeds) {
				t.Errorf("%d mines: cell %d is a mine %.3f of the time, want %.3f", mines, i+1, got, want)
			}
		}
	}
}

func TestCrowdedBoardsAreWonAtOnce(t *testing.T) {
	game := newGame(t, engine.Spec{Rows: 5, Cols: 5, Mines: 16, FirstReveal: engine.FirstRevealOpening})
	play(t, game, "reveal 2,2")
	if wantBoard(t, game, "MMMMM/M535M/M3B3M/M535M/MMMMM"); game.State() != engine.Won {
		t.Errorf("the game is %v, want won", game.State())
	}
	for cell := range 16 {
		game := newGame(t, engine.Spec{Rows: 4, Cols: 4, Mines: 15})
		play(t, game, fmt.Sprintf("reveal %d,%d", cell/4, cell%4))
		if game.State() != engine.Won || strings.Count(strings.Join(game.Board(), ""), "M") != 15 {
			t.Errorf("cell %d: %v with %q, want won with 15 M", cell, game.State(), game.Board())
		}
	}
}

func TestOneRowAndOneColumnPlayToAWin(t *testing.T) {
	for _, spec := range []engine.Spec{{Rows: 1, Cols: 9, Mines: 2, Seed: "row"}, {Rows: 9, Cols: 1, Mines: 2, Seed: "column"}} {
		game := newGame(t, spec)
		play(t, game, "reveal 0,0")
		for i, char := range strings.Join(game.Layout(), "") {
			if char == 'E' && game.State() == engine.Playing {
				play(t, game, fmt.Sprintf("reveal %d,%d", i/spec.Cols, i%spec.Cols))
			}
		}
		if game.State() != engine.Won {
			t.Errorf("%+v: %v with %q, want won", spec, game.State(), game.Board())
		}
	}
}

func TestARevealOfAFlagDoesNotDeal(t *testing.T) {
	game := newGame(t, engine.Spec{Rows: 9, Cols: 9, Mines: 10})
	if play(t, game, "flag 0,0; reveal 0,0; chord 4,4"); game.Dealt() {
		t.Error("the board was dealt by moves that opened nothing")
	}
}

func TestRedealGivesWhatDealDoes(t *testing.T) {
	rules := engine.Rules{Lives: 2}
	for _, spec := range []engine.Spec{expert, {Rows: 3, Cols: 130, Mines: 300, FirstReveal: engine.FirstRevealSafe}} {
		game := withRules(t, newGame(t, spec), rules)
		for round := range 3 {
			spec.Seed = strings.Repeat("s", max(128*round, 1))
			start := engine.Cell{Row: round, Col: 7}
			want := withRules(t, must(engine.Deal(spec, start)), rules)
			check(t, game.Redeal([]byte(spec.Seed), start))
			if got := string(game.AppendLayout(nil)); got != strings.Join(want.Layout(), "") {
				t.Errorf("%+v: dealt %s, want %q", spec, got, want.Layout())
			}
			for _, move := range []string{"flag 0,0", "question 0,1", "reveal 1,7", "reveal 2,20", "resign"} {
				if want.State() != engine.Playing {
					break
				}
				change, wantChange := play(t, game, move), play(t, want, move)
				wantBoard(t, game, strings.Join(want.Board(), "/"))
				got := [...]int{game.SafeCellsLeft(), game.MinesLeft(), game.LivesLeft()}
				if change != wantChange || got != [...]int{want.SafeCellsLeft(), want.MinesLeft(), want.LivesLeft()} {
					t.Errorf("%+v, %s: got %+v and %v left", spec, move, change, got)
				}
			}
		}
	}
}

func TestAnEmptySeedIsARandomOne(t *testing.T) {
	reused := newGame(t, expert)
	for name, deal := range map[string]func() []string{
		"New": func() []string {
			game := newGame(t, expert)
			play(t, game, "reveal 0,0")
			return game.Layout()
		},
		"Deal": func() []string { return dealt(t, expert, engine.Cell{}) },
		"Redeal": func() []string {
			check(t, reused.Redeal(nil, engine.Cell{}))
			return reused.Layout()
		},
	} {
		if first, second := deal(), deal(); slices.Equal(first, second) {
			t.Errorf("%s dealt the same board twice", name)
		}
	}
}

func TestACloneDealsWhatItsOriginalDoes(t *testing.T) {
	game := newGame(t, expert)
	clone := game.Clone()
	play(t, game, "reveal 3,3")
	play(t, clone, "reveal 3,3")
	if !slices.Equal(game.Layout(), clone.Layout()) {
		t.Errorf("the game dealt %q, and its clone %q", game.Layout(), clone.Layout())
	}
}
