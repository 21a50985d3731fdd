package solver

import "slices"

// follows returns all that e decides, given what is known. Cells that its numbers do
// not touch come first.
func (pr *prover) follows(e evidence) []finding {
	if !pr.spend(stepsPerNumber * (1 + len(e.numbers))) {
		return nil
	}
	p, c := pr.isolate(e.numbers), &pr.counter
	switch {
	case e.total:
		pr.err = c.count(p, pr.budget) // some layout fits, so only the budget can fail
	case len(e.numbers) > 2:
		c.countWithoutTotal(p, pr.budget)
	default:
		p.deduce() // which finds all that one or two numbers prove
		c.groups, c.interiorCells = c.groups[:0], 0
	}
	if pr.err != nil {
		return nil
	}
	markCertain(p, c)

	var findings []finding
	if c.interiorIsCertain() && pr.spend(len(p.cells)) {
		rest := [...]fact{safe, mined}[int(c.interiorProbability)]
		for i := range p.all() {
			if p.cells[i].fact == offBoard && pr.known.cells[i].fact == undecided {
				findings = append(findings, finding{i, rest})
			}
		}
	}
	for _, i := range pr.subsetCells {
		if f := p.cells[i].fact; f == safe || f == mined {
			findings = append(findings, finding{i, f})
		}
	}
	return findings
}

// isolate sets pr.subset to what is known, as if the board had no other numbers. It has
// only those and the undecided cells beside them; any other cell is offBoard.
func (pr *prover) isolate(numbers []int) *position {
	p := &pr.subset
	for _, i := range pr.subsetCells {
		p.cells[i] = cell{}
	}
	pr.subsetCells = append(pr.subsetCells[:0], numbers...)
	p.clues, p.safe, p.singles, p.pairs = p.clues[:0], p.safe[:0], p.singles[:0], p.pairs[:0]
	p.undecided, p.mines = pr.known.undecided, pr.known.mines
	for _, n := range numbers {
		for i := range p.neighbours(n, pr.known.cells[n].unknown) {
			if p.cells[i].fact == offBoard {
				p.cells[i].fact = undecided
				pr.subsetCells = append(pr.subsetCells, i)
			}
		}
		p.show(n, int(pr.known.cells[n].need))
	}
	return p
}

// countWithoutTotal is count for any number of mines, in a position that some layout
// fits. Its probabilities tell only which cells are decided.
func (c *counter) countWithoutTotal(p *position, b *budget) {
	p.deduce()
	c.build(p)
	c.interiorCells = 0
	if b.spend(len(p.cells)/32) && c.sweepParts(p, b) == nil {
		for _, part := range c.parts {
			c.sweep.backward(part, slices.Repeat([]weight{one}, len(part.tally.ways)))
		}
	}
}

// premises returns findings of the trail from which e still yields conclusions, and
// of which none can be dropped. It keeps those of early rounds if it can.
func (pr *prover) premises(e evidence, conclusions []finding) []finding {
	candidates := pr.learnedAround(e.numbers)
	if e.total {
		candidates = slices.Clone(pr.trail)
	}
	slices.SortStableFunc(candidates, pr.byRound)
	for _, f := range candidates {
		pr.known.forget(f)
	}
	needed := shrink(candidates, func(some []finding) bool {
		if !pr.spend(stepsPerFinding * len(some)) {
			return false
		}
		defer pr.undo(len(pr.trail))
		pr.learn(some...)
		pr.learn(pr.follows(e)...)
		return pr.knowsAll(conclusions)
	})
	for _, f := range candidates {
		pr.known.decide(f.cell, f.fact)
	}
	return needed
}
