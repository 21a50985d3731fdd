package solver

import "math"

// maxSafeCells is how many living safe cells count as a sure way forward.
const maxSafeCells = 6

// estimate returns the share of a scenario's wins that being stuck is likely to
// cost, without a search. It also returns the living safe cell to open next, or
// 0 if there is none.
//
// The constants are a least-squares fit to what a search of one more move finds
// on expert boards.
func (s *scenario) estimate() (loss float64, next int) {
	const (
		base, perLowestRisk, perSecondRisk = 0.03, 0.6, 0.7
		stuckAfterSafeCell                 = 0.48
	)
	stuck, living, fewest := 1.0, 0, math.MaxInt
	for _, i := range s.p.safe {
		if s.isDead(i) {
			continue
		}
		living++
		if living == maxSafeCells {
			return 0, i
		}
		stuck *= stuckAfterSafeCell
		if _, interior := s.undecidedAround(i); interior < fewest {
			next, fewest = i, interior
		}
	}
	lowest, second, ok := s.lowestRisks()
	if !ok {
		return 0, next
	}
	return stuck * (base + float64(perLowestRisk*lowest) + float64(perSecondRisk*second)), next
}

// lowestRisks returns the chances of a mine in the two safest living cells, each
// at most a half. It reports false if no undecided cell is living.
func (s *scenario) lowestRisks() (lowest, second float64, ok bool) {
	lowest, second = 0.5, 0.5
	if risk := s.c.interiorProbability; 0 < risk && risk < 1 {
		lowest = min(lowest, risk)
		second, ok = lowest, true
	}
	for k := range s.c.groups {
		g := &s.c.groups[k]
		if g.probability == 0 || g.probability == 1 || ok && g.probability >= second {
			continue
		}
		for _, i := range g.cells.all() {
			if !s.isDead(int(i)) {
				second = min(second, max(lowest, g.probability))
				lowest = min(lowest, g.probability)
				ok = true
			}
		}
	}
	return lowest, second, ok
}

// doubt sums how uncertain the cells of the frontier are, from 0 for a decided
// cell to 1 for an even chance.
func (s *scenario) doubt() float64 {
	sum := 0.0
	for k := range s.c.groups {
		g := &s.c.groups[k]
		sum += float64(4 * g.probability * (1 - g.probability) * float64(g.cells.len))
	}
	return sum
}
