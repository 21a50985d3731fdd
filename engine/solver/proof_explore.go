package solver

import "slices"

// maxRanked is the most numbers that count as easier than a greater number of them.
const maxRanked = 5

// A reach is what explore found a cell to be, and how soon.
type reach struct {
	fact  fact // offBoard if it was not reached, or is given
	round int  // from 1; no proof of the cell has fewer steps
}

// explore allows ever harder steps until they answer the question. It leaves in
// pr.reached all that the allowed steps decide.
func (pr *prover) explore() {
	pr.reached = make([]reach, len(pr.known.cells))
	pr.subset = position{grid: pr.known.grid, cells: make([]cell, len(pr.known.cells))}
	defer pr.undo(0)
	if pr.restart() {
		return
	}
	pr.usePairs = true
	if pr.restart() {
		return
	}
	pr.findHardSteps()
	pr.restart()
}

// restart is spread from what the board gives.
func (pr *prover) restart() (answered bool) {
	pr.undo(0)
	for _, n := range pr.known.clues {
		pr.known.enqueue(n)
	}
	return pr.spread()
}

// spread takes the allowed steps, in rounds, until they decide no more. A round uses
// only what earlier rounds have decided, and looks only at numbers that they changed.
func (pr *prover) spread() (answered bool) {
	p := &pr.known
	var found []finding
	for round := 1; pr.spend(stepsPerNumber*len(p.singles) + len(pr.hardSteps)); round++ {
		found = found[:0]
		for len(p.singles) > 0 {
			n := pop(&p.singles)
			p.cells[n].queued = 0
			for other := range p.partners(n, pr.usePairs) {
				for _, c := range [...]comparison{{n, other}, {other, n}} {
					if p.slack(c) == 0 {
						found = p.appendDecided(found, c)
					}
				}
			}
		}
		for _, step := range pr.hardSteps {
			if !pr.knowsAll(step.conclusions) && pr.knowsAll(step.premises) {
				found = append(found, step.conclusions...)
			}
		}
		if len(found) == 0 {
			break
		}
		for _, f := range found {
			pr.reached[f.cell] = reach{fact: f.fact, round: round}
		}
		pr.learn(found...)
	}
	return slices.ContainsFunc(pr.trail, pr.answers)
}

// findHardSteps goes on from where two numbers are stuck. Each time, it adds the
// steps that take the fewest numbers to decide anything.
func (pr *prover) findHardSteps() {
	numbers := pr.linkedNumbers()
	if !slices.ContainsFunc(pr.follows(evidence{numbers: numbers}), pr.answers) {
		pr.addLastStep(evidence{numbers: pr.known.inPlay(pr.known.clues), total: true})
		return
	}
	for size := 3; size <= maxRanked; size++ {
		before := len(pr.hardSteps)
		pr.addStepsOfSize(size, pr.follows(evidence{numbers: numbers}))
		if len(pr.hardSteps) == before {
			continue
		}
		if pr.spread() {
			return
		}
		size = 2 // smaller steps may work again
	}
	pr.addLastStep(evidence{numbers: numbers})
}

// linkedNumbers returns the numbers that can bear on the question without the mine
// total: those that shared cells link to the target, nearest first.
func (pr *prover) linkedNumbers() []int {
	p := &pr.known
	if pr.target == 0 {
		return p.inPlay(p.clues)
	}
	var numbers []int
	seen := map[int]bool{}
	for queue := slices.Collect(p.neighbours(pr.target, p.where(pr.target, open))); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			seen[n] = true
			numbers = append(numbers, n)
			queue = slices.AppendSeq(queue, p.overlapping(n))
		}
	}
	return numbers
}

// addStepsOfSize tries each linked set of so many numbers that touches a provable
// cell. It meets a set only once, because a number that has been tried at one place
// in the set is not offered again for a later place.
func (pr *prover) addStepsOfSize(size int, provable []finding) {
	offered := make([]bool, len(pr.known.cells))
	var grow func(set, offers []int)
	grow = func(set, offers []int) {
		if len(set) == size {
			for _, f := range pr.follows(evidence{numbers: set}) {
				pr.addStep(evidence{numbers: slices.Clone(set)}, f)
			}
			return
		}
		inherited := len(offers)
		offers = slices.Clip(offers)
		for n := range pr.known.overlapping(set[len(set)-1]) {
			if !offered[n] {
				offered[n] = true
				offers = append(offers, n)
			}
		}
		for k := 0; k < len(offers) && pr.err == nil; k++ {
			grow(append(set, offers[k]), offers[k+1:])
		}
		for _, n := range offers[inherited:] {
			offered[n] = false
		}
	}
	for _, f := range provable {
		for n := range pr.known.neighbours(f.cell, pr.known.where(f.cell, open)) {
			if !offered[n] {
				offered[n] = true
				grow([]int{n}, nil)
			}
		}
	}
}

func (pr *prover) addStep(e evidence, conclusion finding) {
	conclusions := []finding{conclusion}
	pr.hardSteps = append(pr.hardSteps, inference{evidence: e, premises: pr.premises(e, conclusions), conclusions: conclusions})
}

// addLastStep adds a step that answers the question with as little of e as will do.
func (pr *prover) addLastStep(e evidence) {
	e.numbers = shrink(e.numbers, func(some []int) bool {
		return slices.ContainsFunc(pr.follows(evidence{some, e.total}), pr.answers)
	})
	findings := pr.follows(e)
	if k := slices.IndexFunc(findings, pr.answers); k >= 0 {
		pr.addStep(e, findings[k])
	}
}
