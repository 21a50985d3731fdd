package solver_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/cryptotest"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

var (
	forgive = engine.Rules{ForgiveForcedGuesses: true}
	punish  = engine.Rules{PunishNeedlessGuesses: true}
	fair    = engine.Rules{ForgiveForcedGuesses: true, PunishNeedlessGuesses: true}
)

func moveAt(action engine.Action, row, col int) engine.Move {
	return engine.Move{Action: action, Cell: at(row, col)}
}

// fairGame starts from a layout, and makes some moves on the mines where they lie.
func fairGame(tb testing.TB, layout []string, rules engine.Rules, moves ...engine.Move) *engine.Game {
	tb.Helper()
	game, err := engine.FromLayout(layout)
	wantError(tb, err, nil)
	wantError(tb, game.SetRules(rules), nil)
	for _, move := range moves {
		_, err := game.Play(move)
		wantError(tb, err, nil)
	}
	return game
}

func dealFair(tb testing.TB, spec engine.Spec, rules engine.Rules) *engine.Game {
	tb.Helper()
	game, err := engine.New(spec)
	wantError(tb, err, nil)
	wantError(tb, game.SetRules(rules), nil)
	return game
}

// set returns the given hidden cells in the form of the oracle's layouts.
func (o oracle) set(cells []engine.Cell) (set uint) {
	for _, c := range cells {
		set |= 1 << slices.Index(o.hidden, c)
	}
	return set
}

// minesOf returns a game's mines in the form of the oracle's layouts.
func (o oracle) minesOf(game *engine.Game) (set uint) {
	layout := game.Layout()
	for k, c := range o.hidden {
		if layout[c.Row][c.Col] == 'M' {
			set |= 1 << k
		}
	}
	return set
}

// allowed returns the layouts on which the rules let the targets be revealed.
func (o oracle) allowed(targets []engine.Cell, rules engine.Rules) []uint {
	var hit, missed []uint
	var everMined uint
	for _, l := range o.layouts {
		everMined |= l
		if l&o.set(targets) != 0 {
			hit = append(hit, l)
		} else {
			missed = append(missed, l)
		}
	}
	switch anySafe := everMined != o.set(o.hidden); {
	case anySafe && rules.PunishNeedlessGuesses && len(hit) > 0:
		return hit
	case !anySafe && rules.ForgiveForcedGuesses && len(missed) > 0:
		return missed
	}
	return o.layouts
}

// randomMoves picks a reveal, or some flags, right or wrong, and a chord beside them.
func randomMoves(rng *rand.Rand, game *engine.Game) (moves []engine.Move) {
	board := game.Board()
	c := at(rng.IntN(game.Rows()), rng.IntN(game.Cols()))
	if !isOpen(board[c.Row][c.Col]) {
		return []engine.Move{{Action: engine.Unmark, Cell: c}, {Action: engine.Reveal, Cell: c}}
	}
	around := slices.DeleteFunc(hiddenCells(board), func(h engine.Cell) bool { return !adjacent(c, h) })
	rng.Shuffle(len(around), func(i, j int) { around[i], around[j] = around[j], around[i] })
	for k, h := range around {
		action := engine.Unmark
		if k < strings.IndexByte("B12345678", board[c.Row][c.Col]) {
			action = engine.Flag
		}
		moves = append(moves, engine.Move{Action: action, Cell: h})
	}
	return append(moves, engine.Move{Action: engine.Chord, Cell: c})
}

func TestFairRulesMatchBruteForce(t *testing.T) {
	cryptotest.SetGlobalRandom(t, 1)
	rng := rand.New(rand.NewPCG(8, 8))
	overturned := map[string]int{}
	for seed := range 1500 {
		// The long boards reach past what Stands looks at.
		size := [][2]int{{3, 4}, {4, 3}, {2, 7}, {1, 13}}[seed%4]
		spec := engine.Spec{Rows: size[0], Cols: size[1], Mines: 2 + rng.IntN(4), FirstReveal: engine.FirstRevealSafe, Seed: strconv.Itoa(seed)}
		rules := []engine.Rules{{}, forgive, punish, fair, fair}[rng.IntN(5)]
		rules.Lives = 1 + rng.IntN(4)
		game := dealFair(t, spec, rules)
		_, err := game.Reveal(rng.IntN(spec.Rows), rng.IntN(spec.Cols))
		wantError(t, err, nil)
		for turn := 0; turn < 12 && game.State() == engine.Playing; turn++ {
			for _, move := range randomMoves(rng, game) {
				exploded := game.MinesExploded()
				if checkFairMove(t, game, move) {
					overturned[fmt.Sprint(move.Action, " explodes: ", game.MinesExploded() > exploded)]++
				}
			}
		}
	}
	if len(overturned) != 4 || slices.Min(slices.Collect(maps.Values(overturned))) < 20 {
		t.Errorf("overturned %v; want plenty of reveals and chords, forgiven and punished", overturned)
	}
}

// checkFairMove plays a move, and holds it against the oracle and against its replay.
func checkFairMove(t *testing.T, game *engine.Game, move engine.Move) (minesMoved bool) {
	t.Helper()
	before := game.Clone()
	change, minesMoved, err := solver.Play(t.Context(), game, move)
	wantError(t, err, nil)
	if targets := before.Targets(move); len(targets) > 0 {
		o := newOracle(before.Board(), game.Mines())
		allowed := o.allowed(targets, game.Rules())
		stands := solver.Stands(before, move)
		if !slices.Contains(allowed, o.minesOf(game)) || minesMoved == slices.Contains(allowed, o.minesOf(before)) || stands && len(allowed) < len(o.layouts) {
			t.Fatalf("%v by %+v on %q: stands %v, moved %v from %q to %q",
				move, game.Rules(), before.Board(), stands, minesMoved, before.Layout(), game.Layout())
		}
	}

	if minesMoved {
		wantError(t, before.MoveMines(game.Layout()), nil)
	}
	replayed, err := before.Play(move)
	wantError(t, err, nil)
	if replayed != change || !slices.Equal(before.Board(), game.Board()) || !slices.Equal(before.Layout(), game.Layout()) {
		t.Fatalf("%v gave %+v and %q, but its replay %+v and %q", move, change, game.Board(), replayed, before.Board())
	}
	return minesMoved
}

func TestEveryLayoutThatFitsIsEquallyLikely(t *testing.T) {
	cryptotest.SetGlobalRandom(t, 2)
	reveal := func(row, col int) engine.Move { return moveAt(engine.Reveal, row, col) }
	for _, test := range []struct {
		name, layout string
		moves        []engine.Move // the last is overturned
	}{
		{"nothing open", "MEE/EME/EEE", []engine.Move{reveal(0, 0)}},
		{"a frontier of one or two mines", "EEMEEEM/E1E1EEM", []engine.Move{reveal(1, 6)}},
		{"three parts of one or two mines", "E1M1EE1M1EE1M1EEEEMM", []engine.Move{reveal(0, 19)}},
		{"a chain of numbers", "EMEMEEM/E2E2E2E/EEMEEEM", []engine.Move{reveal(0, 1)}},
		{"an exploded mine", "MEMEE/E2EEM/EEEME", []engine.Move{reveal(0, 0), reveal(0, 2)}},
		{"a punished reveal", "EMEEEEB/1EEMMEE", []engine.Move{reveal(0, 0)}},
		{"a forgiven chord", "MEEEM/E1EEE/EEEME", []engine.Move{moveAt(engine.Flag, 0, 1), moveAt(engine.Chord, 1, 1)}},
		{"a punished chord", "MEMEEEB/E2EEMEE/EEEEEEE", []engine.Move{moveAt(engine.Flag, 0, 0), moveAt(engine.Flag, 0, 2), moveAt(engine.Chord, 1, 1)}},
	} {
		t.Run(test.name, func(t *testing.T) {
			rules, last := fair, len(test.moves)-1
			rules.Lives = 2
			start := fairGame(t, rows(test.layout), rules, test.moves[:last]...)
			o := newOracle(start.Board(), start.Mines())
			allowed := o.allowed(start.Targets(test.moves[last]), rules)

			const drawsEach = 60
			drawn := map[uint]float64{}
			for range drawsEach * len(allowed) {
				game := start.Clone()
				if _, moved, err := solver.Play(t.Context(), game, test.moves[last]); !moved || err != nil {
					t.Fatalf("the mines were not moved: %v", err)
				}
				drawn[o.minesOf(game)]++
			}
			chiSquared, freedom := 0.0, float64(len(allowed)-1)
			for _, l := range allowed {
				if drawn[l] == 0 {
					t.Fatalf("the layout %b was never drawn", l)
				}
				chiSquared += (drawn[l] - drawsEach) * (drawn[l] - drawsEach) / drawsEach
			}
			t.Logf("%d layouts, chi-squared %.0f", len(allowed), chiSquared)
			if len(drawn) != len(allowed) || chiSquared > freedom+4*math.Sqrt(2*freedom) {
				t.Errorf("drew %d layouts of %d, with a chi-squared of %.0f", len(drawn), len(allowed), chiSquared)
			}
		})
	}
}

// The counts of this board are far too large for a float64, and its frontier has many parts.
func TestNewLayoutsOfALargeBoardMatchTheOdds(t *testing.T) {
	cryptotest.SetGlobalRandom(t, 3)
	rules := punish
	rules.Lives = 2
	start := dealFair(t, engine.Spec{Rows: 40, Cols: 40, Mines: 400, Seed: "odds"}, rules)
	_, err := start.Reveal(0, 0)
	wantError(t, err, nil)
	rng, solution := rand.New(rand.NewPCG(3, 3)), start.Solution()
	for c, char := range cellsOf(solution[:20]) {
		if char != 'M' && rng.IntN(6) == 0 {
			_, err := start.Reveal(c.Row, c.Col)
			wantError(t, err, nil)
		}
	}

	const draws = 500
	var game *engine.Game
	mined := map[engine.Cell]float64{}
	for range draws {
		game = start.Clone()
		_, _, err := solver.Play(t.Context(), game, moveAt(engine.Reveal, 30, strings.IndexByte(solution[30], '1')))
		wantError(t, err, nil)
		for c, char := range cellsOf(game.Layout()) {
			if char == 'M' {
				mined[c]++
			}
		}
	}
	a, err := solver.Odds(t.Context(), game.Board(), game.Mines())
	wantError(t, err, nil)
	for _, odds := range append(a.Frontier, solver.CellOdds{Cell: at(39, 39), MineProbability: a.InteriorProbability}) {
		p := odds.MineProbability
		if got := mined[odds.Cell] / draws; math.Abs(got-p) > 5*math.Sqrt(p*(1-p)/draws) {
			t.Errorf("%v was a mine in %.3f of the layouts, want %.3f", odds.Cell, got, p)
		}
	}
}

// playSoundly reveals every proved safe cell, or else the first that may be safe, until
// the game ends. It shows each move to observe before it is made.
func playSoundly(tb testing.TB, game *engine.Game, observe func(move engine.Move, guess bool)) {
	tb.Helper()
	cells, guess := []engine.Cell{at(3, 3)}, false
	for {
		for _, c := range cells {
			move := engine.Move{Action: engine.Reveal, Cell: c}
			if len(game.Targets(move)) == 0 {
				continue
			}
			observe(move, guess)
			_, _, err := solver.Play(tb.Context(), game, move)
			wantError(tb, err, nil)
		}
		if game.State() != engine.Playing {
			return
		}
		a, err := solver.Odds(tb.Context(), game.Board(), game.Mines())
		wantError(tb, err, nil)
		cells, guess = a.Safe, len(a.Safe) == 0
		if guess {
			doubtful := slices.DeleteFunc(hiddenCells(game.Board()), func(c engine.Cell) bool { return slices.Contains(a.CertainMines, c) })
			cells = doubtful[:1]
		}
	}
}

func TestSoundPlayWinsEveryFairGame(t *testing.T) {
	t.Parallel()
	moves, stood := 0, 0
	for seed := range 30 {
		spec := expert
		spec.Seed = strconv.Itoa(seed)
		game := dealFair(t, spec, fair)
		playSoundly(t, game, func(move engine.Move, guess bool) {
			moves++
			if solver.Stands(game, move) {
				stood++
				if guess {
					t.Fatalf("the guess %v stands in\n%s", move, picture(game.Board()))
				}
			}
		})
		if game.State() != engine.Won {
			t.Fatalf("seed %d ended as\n%s", seed, picture(game.Board()))
		}
	}
	if stood < moves*85/100 {
		t.Errorf("only %d of %d moves stood without a solve", stood, moves)
	}
}

func TestTheFirstRevealOfAFairGame(t *testing.T) {
	t.Parallel()
	first := moveAt(engine.Reveal, 1, 1)
	forgiven := 0
	for seed := range 20 {
		for _, promise := range []engine.FirstReveal{engine.FirstRevealOpening, engine.FirstRevealSafe, engine.FirstRevealUnprotected} {
			spec := engine.Spec{Rows: 5, Cols: 5, Mines: 12, FirstReveal: promise, Seed: strconv.Itoa(seed)}
			classic, err := engine.Deal(spec, first.Cell)
			wantError(t, err, nil)
			game := dealFair(t, spec, fair)
			stands := solver.Stands(game, first)
			_, moved, err := solver.Play(t.Context(), game, first)
			wantError(t, err, nil)
			if game.MinesExploded() > 0 || stands == (promise == engine.FirstRevealUnprotected) ||
				moved != (classic.Layout()[1][1] == 'M') || moved == slices.Equal(game.Solution(), classic.Solution()) {
				t.Fatalf("%+v: stands %v, moved %v from %q to %q", spec, stands, moved, classic.Solution(), game.Solution())
			}
			if moved {
				forgiven++
			}
		}
	}
	if forgiven == 0 {
		t.Error("no unprotected reveal was on a mine")
	}
}

// A failed move costs nothing, so it must fail alike on a mine and on a safe cell.
func TestAFailedFairMoveTellsNothing(t *testing.T) {
	t.Parallel()
	move := moveAt(engine.Reveal, 0, 0)
	for _, layouts := range [][2]string{
		{"M1EEEME", "E1MEEME"},   // a forced guess
		{"M1EEBEME", "E1MEBEME"}, // a needless one
	} {
		for polls := range 3 {
			var errs [2]error
			for k, layout := range layouts {
				game := fairGame(t, rows(layout), fair)
				_, _, errs[k] = solver.Play(cancelAfter(t, polls), game, move)
				if errs[k] != nil && picture(game.Layout()) != layout {
					t.Errorf("a failed move changed %s to %s", layout, game.Layout())
				}
			}
			if !errors.Is(errs[0], errs[1]) || polls == 0 && !errors.Is(errs[0], context.Canceled) {
				t.Errorf("%q, cancelled after %d polls, give %v", layouts, polls, errs)
			}
		}
	}
}

func TestAFairMoveThatIsTooHardChangesNothing(t *testing.T) {
	t.Parallel()
	// Every number shares hidden cells with its neighbours, in both directions.
	const side = 61
	dealt, err := engine.Deal(engine.Spec{Rows: side, Cols: side, Mines: side * side / 2, Seed: "tangle"}, at(0, 0))
	wantError(t, err, nil)
	game := fairGame(t, dealt.Layout(), fair)
	solution := game.Solution()
	for c, char := range cellsOf(solution) {
		if c.Row%2 == 1 && c.Col%2 == 1 && '2' <= char && char <= '6' {
			_, err := game.Reveal(c.Row, c.Col)
			wantError(t, err, nil)
		}
	}
	board := game.Board()
	for _, kind := range []byte{'M', '4'} {
		_, moved, err := solver.Play(t.Context(), game, moveAt(engine.Reveal, 30, strings.IndexByte(solution[30], kind)))
		wantError(t, err, solver.ErrTooHard)
		if moved || !slices.Equal(game.Board(), board) || !slices.Equal(game.Solution(), solution) {
			t.Error("the failed move changed the game")
		}
	}
}

func TestPlayRefusesBadInput(t *testing.T) {
	t.Parallel()
	large := engine.Spec{Rows: 257, Cols: 256, Mines: 10_000, Seed: "large"}
	game := dealFair(t, large, forgive)
	_, _, err := solver.Play(t.Context(), game, moveAt(engine.Reveal, 0, 0))
	wantFieldError(t, err, "board", "65536")
	if game.Dealt() {
		t.Error("the refused move dealt the board")
	}
	_, _, err = solver.Play(t.Context(), dealFair(t, large, engine.Rules{}), moveAt(engine.Reveal, 0, 0))
	wantError(t, err, nil)

	_, _, err = solver.Play(t.Context(), game, moveAt(engine.Chord, -1, 0))
	wantFieldError(t, err, "row", "-1")
	game = fairGame(t, rows("M1E"), fair, engine.Move{Action: engine.Resign})
	_, _, err = solver.Play(t.Context(), game, moveAt(engine.Reveal, 0, 0))
	wantError(t, err, engine.ErrGameOver)
}
