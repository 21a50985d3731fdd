package solver

import (
	"context"
	cryptorand "crypto/rand"
	"math/rand/v2"

	"github.com/minesweeper/minesweeper/engine"
)

// Play makes a move by all of the game's rules, including
// [engine.Rules.ForgiveForcedGuesses] and [engine.Rules.PunishNeedlessGuesses].
// Without those it is [engine.Game.Play].
//
// If the mines do not give the result that the rules demand, Play first moves them,
// and reports that. It draws their layout in secret, whatever the game's seed, from
// all that fit the visible board and give that result, each equally likely. To replay
// such a move, give [engine.Game.MoveMines] the [engine.Game.Layout] that followed it,
// and then call [engine.Game.Play].
//
// The error is that of [engine.Game.Play], an [*engine.FieldError] for a board of over
// [MaxCells], or matches [ErrTooHard] or the error of ctx. After an error nothing has
// changed, and no error depends on where the hidden mines lie.
func Play(ctx context.Context, game *engine.Game, move engine.Move) (change engine.Change, minesMoved bool, err error) {
	if !Stands(game, move) {
		minesMoved, err = enforce(ctx, game, move)
		if err != nil {
			return engine.Change{}, false, err
		}
	}
	change, err = game.Play(move)
	return change, minesMoved, err
}

// Stands reports that the fair rules cannot overturn a move, so that [Play] needs no
// solve and does what [engine.Game.Play] does. It takes a few microseconds, and looks
// only at the visible cells near the move, so false may just mean that it cannot tell.
func Stands(game *engine.Game, move engine.Move) bool {
	rules := game.Rules()
	if !rules.ForgiveForcedGuesses && !rules.PunishNeedlessGuesses {
		return true
	}
	targets := game.Targets(move)
	switch {
	case len(targets) == 0:
		return true
	case game.Rows()*game.Cols() > MaxCells:
		return false
	case game.ProtectsNextReveal():
		return true
	}
	p, corner := positionNear(game, move.Cell)
	for k, c := range targets {
		targets[k] = engine.Cell{Row: c.Row - corner.Row, Col: c.Col - corner.Col}
	}
	p.deduce()
	return p.letsStand(targets, rules)
}

// nearRadius is how far from a move Stands looks.
const nearRadius = 5

// positionNear returns the part of the visible board around c, and its top left cell.
// It knows no mine total, and no number that touches a cell outside it.
func positionNear(game *engine.Game, c engine.Cell) (p *position, corner engine.Cell) {
	const side = 2*nearRadius + 1
	area := engine.Rect{Row: c.Row - nearRadius, Col: c.Col - nearRadius, Rows: side, Cols: side}
	p = positionOf(game.Region(area), 0)
	corner = engine.Cell{Row: max(area.Row, 0), Col: max(area.Col, 0)}
	for _, i := range p.clues {
		at := p.locate(i)
		down, right := corner.Row+at.Row-c.Row, corner.Col+at.Col-c.Col
		if max(down, -down, right, -right) == nearRadius {
			p.cells[i].unknown, p.cells[i].need = 0, 0
		}
	}
	return p, corner
}

// letsStand reports whether what p has proved so far shows that the rules leave a
// move alone: its result is certain, or it is a needless guess that goes unpunished.
func (p *position) letsStand(targets []engine.Cell, rules engine.Rules) bool {
	doubtful, anyMined := p.undecidedAmong(targets)
	return anyMined || len(doubtful) == 0 || len(p.safe) > 0 && !rules.PunishNeedlessGuesses
}

// enforce moves the mines if they do not give a move the result that the rules demand.
// It draws a layout before it looks at the true one, whether or not that is needed.
// Otherwise a call that failed, and so cost nothing, would tell where a mine is.
func enforce(ctx context.Context, game *engine.Game, move engine.Move) (minesMoved bool, err error) {
	p, err := parse(game.Board(), game.Mines())
	if err != nil {
		return false, err
	}
	layout, explodes, err := demand(p, game.Targets(move), game.Rules(), newBudget(ctx, oddsSteps))
	if layout == nil || err != nil {
		return false, err
	}

	trial := game.Clone()
	if _, err := trial.Play(move); err != nil {
		return false, err
	}
	if exploded := trial.MinesExploded() > game.MinesExploded(); exploded == explodes {
		return false, nil
	}
	return true, game.MoveMines(layout)
}

// demand returns the result that the rules demand of revealing targets, and a random
// layout that gives it. The layout is nil if they leave the move to the true mines.
func demand(p *position, targets []engine.Cell, rules engine.Rules, b *budget) (layout []string, explodes bool, err error) {
	p.deduce() // the numbers come from a game, so none is broken
	if p.letsStand(targets, rules) {
		return nil, false, nil
	}
	c := new(counter)
	if err := c.count(p, b); err != nil {
		return nil, false, err
	}
	markCertain(p, c)
	needless := len(p.safe) > 0
	if p.letsStand(targets, rules) || !needless && !rules.ForgiveForcedGuesses {
		return nil, false, nil
	}

	doubtful, _ := p.undecidedAmong(targets)
	cases := []*position{p.supposingSafe(doubtful)}
	if needless {
		// Each layout with a mine among the cells has exactly one first such mine.
		cases = make([]*position, len(doubtful))
		for k, first := range doubtful {
			cases[k] = p.supposingSafe(doubtful[:k])
			cases[k].markMined(first)
		}
	}
	layout = c.sampleAny(cases, b)
	return layout, needless, b.err
}

// sampleAny returns a secret random one of all the layouts that fit any of cases, or
// nil if there is none. No layout may fit two cases.
func (c *counter) sampleAny(cases []*position, b *budget) (layout []string) {
	var key [32]byte
	cryptorand.Read(key[:])
	choice := reservoir{rng: rand.New(rand.NewChaCha8(key))}
	for _, p := range cases {
		if c.count(p, b) == nil && choice.offer(c.layouts) {
			layout = c.sample(p, choice.rng)
		}
	}
	return layout
}
