package solver

import "slices"

const (
	// The credit of a guess that is no part of a 50/50 is scaled by one of these:
	// the first where its being safe makes the 50/50 less likely, and the second
	// where more. They are fitted to play from sampled layouts.
	outsiderGainShare, outsiderLossShare = 0.75, 1.25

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
func (s *scenario) weighFiftyFifties(guesses []guess, swaps []swap, b *budget) (free []guess) {
	// Swaps that share a cell mostly share their layouts too, so a guess is
	// credited with only the likeliest of those that it is part of.
	credited := make([]float64, len(guesses))
	for _, w := range swaps {
		// The count spends nothing if deduction alone refutes the swap.
		if !b.spend(len(s.p.cells) / 16) {
			break
		}
		fork := s.supposeFiftyFifty(&w)
		lost := s.chanceOf(fork, b)
		if lost == 0 {
			continue
		}
		for k := range guesses {
			switch g := &guesses[k]; {
			case !w.contains(g.cell):
				g.credit *= outsiderCredit(lost, lost*fork.safety(g.cell)/g.safety)
			case lost >= s.c.probability(g.cell)*(1-rounding):
				free = append(free, s.guess(g.cell))
			case lost > credited[k]:
				g.credit *= (1 - credited[k]) / (1 - lost)
				credited[k] = lost
			}
		}
		if len(free) > 0 {
			return free
		}
	}
	return nil
}

// outsiderCredit returns the credit of a guess that is no part of a 50/50, given
// the share of the layouts that the 50/50 loses: now, and if the guess is safe.
func outsiderCredit(lost, lostIfSafe float64) float64 {
	share := outsiderGainShare
	if lostIfSafe > lost {
		share = outsiderLossShare
	}
	return 1 + share*(lost-lostIfSafe)/(1-lost)
}

// supposeFiftyFifty returns a fork of s in which a swap's witnesses and its first
// side are mines, and its second side is clear: one layout of each pair.
func (s *scenario) supposeFiftyFifty(w *swap) *scenario {
	fork := s.fork()
	for _, i := range slices.Concat(w.witnesses, w.sides[0]) {
		fork.p.markMined(i)
	}
	for _, i := range w.sides[1] {
		fork.p.markSafe(i)
	}
	return fork
}
