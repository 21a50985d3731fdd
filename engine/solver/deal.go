package solver

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/minesweeper/minesweeper/engine"
)

// Seeds give the same boards in every release, so all that steers the dealer is
// frozen: its draws, the order of deductions, and the steps that it and the counter
// charge. TestGoldenNoGuessBoards pins them.

// The budget for one board, and what it pays for.
const (
	dealSteps = 100_000_000
	maxPasses = 20_000 // refuses a small hopeless board sooner

	// maxPassedOver is how many boards in a row must be won by their start alone
	// before the dealer takes it that the spec has next to no other.
	maxPassedOver = 1000

	// A pass at a hard board counts layouts only this often, each time with at
	// most countSteps, so that large boards take little more than a medium one.
	countsPerPass = 32
	countSteps    = 2_000_000

	stepsPerCell   = 20 // to decide one cell and open it
	stepsPerRepair = 64
	stepsPerDraw   = 4
)

// DealNoGuess deals a board that logic alone clears from start, which is a
// blank. It returns one string per row, with M for a mine and E for any other
// cell, as [engine.FromLayout] takes it. The same spec and start give the same
// board in every release, but an empty seed means a secret random one. The boards
// are not uniform over all such boards. One that revealing start would win is
// passed over, unless the spec allows next to no other.
//
// The error is an [*engine.FieldError] for a spec or start that allows no
// opening, or matches [ErrTooHard] or the error of ctx.
func DealNoGuess(ctx context.Context, spec engine.Spec, start engine.Cell) (layout []string, err error) {
	return DealGraded(ctx, spec, start, AnyDifficulty)
}

// DealGraded is [DealNoGuess] for a board to which [Grade] gives exactly the
// difficulty asked for. If it finds none, the error matches [ErrTooHard].
func DealGraded(ctx context.Context, spec engine.Spec, start engine.Cell, difficulty Difficulty) (layout []string, err error) {
	if err := cmp.Or(checkDeal(spec, start), checkRange("difficulty", int(difficulty), int(Hard))); err != nil {
		return nil, err
	}
	if spec.Seed == "" {
		spec.Seed = cryptorand.Text()
	}
	d := newDealer(spec, start, difficulty, newBudget(ctx, dealSteps))
	layout, err = d.dealUnfinished()
	if errors.Is(err, ErrTooHard) {
		return nil, noBoardError(spec, difficulty)
	}
	return layout, err
}

func noBoardError(spec engine.Spec, difficulty Difficulty) error {
	size := fmt.Sprintf("%d x %d with %d mines", spec.Rows, spec.Cols, spec.Mines)
	if difficulty == AnyDifficulty {
		return fmt.Errorf("%w: found no board of %s that needs no guess; try fewer mines", ErrTooHard, size)
	}
	return fmt.Errorf("%w: found no %v board of %s; try another difficulty, size or number of mines", ErrTooHard, difficulty, size)
}

func checkDeal(spec engine.Spec, start engine.Cell) error {
	spec.FirstReveal = cmp.Or(spec.FirstReveal, engine.FirstRevealOpening)
	if err := spec.Validate(); err != nil {
		return err
	}
	if spec.FirstReveal != engine.FirstRevealOpening {
		promise := [...]string{engine.FirstRevealSafe: "safe", engine.FirstRevealUnprotected: "unprotected"}[spec.FirstReveal]
		return &engine.FieldError{Field: "first_reveal", Problem: promise + " does not suit a no-guess board, which needs opening"}
	}
	if spec.Rows*spec.Cols > MaxCells {
		return &engine.FieldError{Field: "rows", Problem: tooLarge(spec.Rows, spec.Cols)}
	}
	return checkCell("start.", start, spec.Rows, spec.Cols)
}

// A dealer plays a layout with the logic that its difficulty allows, and
// changes the layout wherever play sticks.
type dealer struct {
	player
	difficulty Difficulty
	budget     *budget
	rng        *rand.Rand

	start int
	mines int
	mined []bool

	// movable is every cell outside the opening. Those past maybeUndecided are
	// known to be decided in this pass.
	movable        []int
	maybeUndecided int

	failedPasses int // since the mines were last scattered
	unpaid       int // steps taken and not yet charged to the budget
}

func newDealer(spec engine.Spec, start engine.Cell, difficulty Difficulty, b *budget) *dealer {
	// Each grade has its own stream, so one seed's easy board tells nothing of its hard one.
	stream := "no-guess"
	if difficulty != AnyDifficulty {
		stream = difficulty.String()
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%s %d %d %d %d %d %s",
		stream, spec.Rows, spec.Cols, spec.Mines, start.Row, start.Col, spec.Seed))
	g := newGrid(spec.Rows, spec.Cols)
	d := &dealer{
		player:     newPlayer(g, spec.Mines),
		difficulty: difficulty,
		budget:     b,
		rng:        rand.New(rand.NewChaCha8(key)),
		start:      g.index(start.Row, start.Col),
		mines:      spec.Mines,
		mined:      make([]bool, g.size()),
		movable:    make([]int, 0, g.rows*g.cols),
	}
	for i := range g.all() {
		if !g.touches(i, d.start) {
			d.movable = append(d.movable, i)
		}
	}
	return d
}

// dealUnfinished deals until it has a board that is not won by revealing its start.
// If it finds only such boards, it returns the first.
func (d *dealer) dealUnfinished() ([]string, error) {
	var first []string
	for range maxPassedOver {
		err := d.deal()
		if first != nil && errors.Is(err, ErrTooHard) {
			break
		}
		if err != nil {
			return nil, err
		}
		layout := d.known.layout(d.mined)
		onlyLayout := d.mines == 0 || d.mines == len(d.movable)
		if onlyLayout || !winsAtOnce(layout, d.known.locate(d.start)) {
			return layout, nil
		}
		if first == nil {
			first = layout
		}
	}
	return first, nil
}

func winsAtOnce(layout []string, start engine.Cell) bool {
	game, err := engine.FromLayout(layout)
	if err == nil {
		_, err = game.Reveal(start.Row, start.Col)
	}
	return err == nil && game.State() == engine.Won
}

// deal plays passes until one needs no repair, which proves the layout and
// grades it. If it has come out too easy, deal starts again with a new one.
func (d *dealer) deal() error {
	d.scatter(0)
	for passes := range maxPasses {
		switch proved := d.pass(); {
		case d.budget.err != nil:
			return d.budget.err
		case !proved:
			d.failedPasses++
		case d.needed >= d.difficulty:
			return nil
		default:
			// Sparse mines seldom meet to make a hard spot, so the longer the
			// search takes, the more of them are put side by side.
			percentSpent := max(passes/(maxPasses/100), (dealSteps-d.budget.left)/(dealSteps/100))
			d.scatter(d.mines * min(8*percentSpent, 90) / 100)
		}
	}
	return ErrTooHard
}

// pass plays the layout from its start, and reports whether it cleared it as it
// was. It ends early if a repair changes a cell that was already decided.
func (d *dealer) pass() (proved bool) {
	p := d.known
	if !d.pay(len(p.cells)) {
		return false
	}
	p.reset(d.mines)
	p.markSafe(d.start)
	d.needed = Easy
	d.maybeUndecided = len(d.movable)
	proved = true
	for stuck := 0; !d.playAndCharge(); stuck++ {
		if d.difficulty == Hard && stuck < countsPerPass && d.tryCounting() {
			continue
		}
		proved = false
		intact := d.repair()
		if !d.pay(stepsPerRepair) || !intact {
			return false
		}
	}
	return proved
}

func (d *dealer) playAndCharge() (won bool) {
	before := d.known.undecided
	won = d.play(d.difficulty)
	d.unpaid += stepsPerCell * (before - d.known.undecided)
	return won
}

// tryCounting reports whether counting proves a cell safe. If the context has ended,
// the next payment finds that out.
func (d *dealer) tryCounting() bool {
	b := newBudget(d.budget.ctx, countSteps)
	found := d.findSafeByCounting(b)
	d.unpaid += countSteps - b.left
	return found
}

func (d *dealer) pay(steps int) bool {
	steps += d.unpaid
	d.unpaid = 0
	return d.budget.spend(steps)
}
