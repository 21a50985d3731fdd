package solver

import "math"

// estimate returns the share of a scenario's wins that being stuck is likely to
// cost, without a search. It also returns the living safe cell to open next, or
// 0 if there is none.
//
// Each living safe cell about halves the chance of being stuck. But even many may
// lead nowhere, unless one of them is likely to decide all its neighbours.
func (s *scenario) estimate() (loss float64, next int) {
	const (
		base, perLowestRisk, perSecondRisk = 0.06, 0.45, 0.6
		stuckAfterSafeCell, leadsNowhere   = 0.52, 0.15
	)
	stuck, undecisive, fewest := 1.0, 1.0, math.MaxInt
	for _, i := range s.p.safe {
		if s.isDead(i) {
			continue
		}
		stuck = float64(stuck * stuckAfterSafeCell)
		undecisive *= 1 - s.decisiveChance(i)
		if _, interior := s.undecidedAround(i); interior < fewest {
			next, fewest = i, interior
		}
	}
	if next != 0 {
		stuck += float64(leadsNowhere * undecisive)
	}
	lowest, second, ok := s.lowestRisks()
	if !ok {
		return 0, next
	}
	return float64(stuck * (base + float64(perLowestRisk*lowest) + float64(perSecondRisk*second))), next
}

// decisiveChance estimates the chance that the undecided neighbours of cell i are
// all safe or all mines, as if they were independent.
func (s *scenario) decisiveChance(i int) float64 {
	allSafe, allMines := 1.0, 1.0
	for n := range s.p.neighbours(i, s.p.where(i, undecided)) {
		risk := s.c.probability(n)
		allSafe = float64(allSafe * (1 - risk))
		allMines = float64(allMines * risk)
	}
	return allSafe + allMines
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

// reach counts the cells that opening cell i takes out of the interior.
func (s *scenario) reach(i int) int {
	_, interior := s.undecidedAround(i)
	return interior + oneIf(s.p.cells[i].fact == undecided && s.c.groupOf(i) == nil)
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
