package solver

import (
	"cmp"
	"slices"
)

const (
	// outsiderShare scales the credit of a guess that is no part of a 50/50. It is
	// fitted to the results of expert games.
	outsiderShare = 0.6

	// rounding is the share by which two equal chances may differ.
	rounding = 1e-9
)

// weighFiftyFifties sets the credit of the guesses, for each swap that may be a
// 50/50. The layouts in which it is one come in pairs, and no play wins both of a
// pair. So a guess is charged only for the risk that it adds to that loss.
//
// A guess that is a mine only in such layouts is free. If there are any, it stops
// and returns those of one swap. In a sure 50/50 they are best made at once, while
// their numbers can still help. Otherwise the best of them nearly always is.
func (s *scenario) weighFiftyFifties(guesses []guess, minChance float64, b *budget) (free []guess, err error) {
	for _, w := range s.likelyFiftyFifties(minChance) {
		fork := s.supposeFiftyFifty(&w.swap)
		lost, err := s.chanceOf(fork, b)
		if err != nil {
			return nil, err
		}
		if lost == 0 {
			continue
		}
		members := slices.Concat(w.sides[0], w.sides[1])
		slices.Sort(members)
		for k := range guesses {
			g := &guesses[k]
			_, isMember := slices.BinarySearch(members, g.cell-w.origin)
			switch {
			case !isMember:
				lostIfSafe := lost * fork.safety(g.cell) / g.safety
				g.credit *= 1 + outsiderShare*(lost-lostIfSafe)/(1-lost)
			case lost < s.c.probability(g.cell)*(1-rounding):
				g.credit /= 1 - lost
			default:
				free = append(free, s.guess(g.cell))
			}
		}
		if len(free) > 0 {
			return free, nil
		}
	}
	return nil, nil
}

type likelySwap struct {
	swap
	roughChance float64
}

// likelyFiftyFifties returns the swaps that are worth counting, likeliest first.
func (s *scenario) likelyFiftyFifties(minChance float64) []likelySwap {
	var likely []likelySwap
	eachSwap(s.p, func(w *swap) {
		if chance := s.roughChance(w); chance >= minChance {
			likely = append(likely, likelySwap{swap: *w, roughChance: chance})
		}
	})
	slices.SortStableFunc(likely, func(x, y likelySwap) int { return cmp.Compare(y.roughChance, x.roughChance) })
	return likely
}

// roughChance estimates the chance of [scenario.supposeFiftyFifty] without a
// count, as if the witnesses held mines independently.
func (s *scenario) roughChance(w *swap) float64 {
	chance := 1.0
	for _, side := range &w.sides {
		for _, i := range side {
			if s.p.cells[w.origin+i].fact != undecided {
				return 0
			}
			chance = min(chance, s.c.probability(w.origin+i))
		}
	}
	for _, i := range w.witnesses {
		if s.p.cells[w.origin+i].fact != offBoard {
			chance *= 1 - s.safety(w.origin+i)
		}
	}
	return chance
}

// supposeFiftyFifty returns a fork of s in which a swap's witnesses and its first
// side are mines, and its second side is clear: one layout of each pair.
func (s *scenario) supposeFiftyFifty(w *swap) *scenario {
	fork := s.fork()
	for _, i := range slices.Concat(w.witnesses, w.sides[0]) {
		if fork.p.cells[w.origin+i].fact == undecided {
			fork.p.markMined(w.origin + i)
		}
	}
	for _, i := range w.sides[1] {
		fork.p.markSafe(w.origin + i)
	}
	return fork
}
