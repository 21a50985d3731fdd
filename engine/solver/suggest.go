package solver

import (
	"context"
	"math"
)

// A strategy holds the settings that guesses are chosen by. Analyze has only one;
// BenchmarkStrategies plays others against it.
type strategy struct {
	// endgameLayouts is the most layouts that are searched in full.
	endgameLayouts float64
	// minFiftyFifty is the lowest estimated chance at which a possible 50/50 is
	// counted.
	minFiftyFifty float64
	// interiorSurcharge times its risk is taken from the credit of an interior cell,
	// which the look-ahead overrates. A corner is spared it, being the likeliest place
	// to need a guess anyway.
	interiorSurcharge float64
	// rounds are the ever deeper passes of the look-ahead.
	rounds []round
}

var defaultStrategy = strategy{
	endgameLayouts:    1500,
	minFiftyFifty:     0.002,
	interiorSurcharge: 0.035,
	rounds: []round{
		{guesses: 32, margin: 0.3, minStake: 1},
		{guesses: 8, margin: 0.075, minStake: 0.011},
		{guesses: 4, margin: 0.022, minStake: 0.0036},
		{guesses: 3, margin: 0.007, minStake: 0.0012, minDecided: 0.08},
	},
}

// suggest returns the best guess in a position with no safe cell, or nil if all
// that is left is mines. c has counted p.
func suggest(ctx context.Context, p *position, c *counter) (*CellOdds, error) {
	if p.mines == p.undecided {
		return nil, nil
	}
	markCertain(p, c)
	i := defaultStrategy.choose(ctx, p, c)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &CellOdds{Cell: p.locate(i), MineProbability: c.probability(i)}, nil
}

// choose returns the cell to guess. Every undecided cell of p must be in doubt.
// Where a stage's budget fails, the work so far still stands.
func (s strategy) choose(ctx context.Context, p *position, c *counter) int {
	if p.undecided <= maxEndgameCells && math.Round(c.layouts.over(one)) <= s.endgameLayouts {
		b := newBudget(ctx, endgameSteps)
		if i := solveEndgame(p, c, b); b.err == nil {
			return i
		}
	}
	root := &scenario{p: p, c: c}
	guesses := root.candidates(maxInteriorCandidates)
	steps := lookAheadSteps(&p.grid)
	if c.steps > steps/minCounts {
		return guesses[0].cell
	}

	swaps := root.likelySwaps(s.minFiftyFifty, newBudget(ctx, steps/4))
	if free := root.weighFiftyFifties(guesses, swaps, newBudget(ctx, steps/2)); len(free) > 0 {
		guesses = free
	}
	for k := range guesses {
		g := &guesses[k]
		if c.groupOf(g.cell) == nil && !p.isCorner(g.cell) {
			g.credit *= 1 - float64(s.interiorSurcharge*(1-g.safety))
		}
		g.rating *= g.credit
	}
	sortByRating(guesses)
	return lookAhead(root, guesses, s.rounds, newBudget(ctx, steps))
}
