package solver

import "slices"

// A prover builds the proof of one cell, in stages: explore finds how hard it must be,
// shortest picks its steps, split and trim make them as small as they can be, and
// describe words them. Each stage starts from what the board itself gives.
type prover struct {
	board  []string
	mines  int
	target int // the cell in question, or 0 for any safe cell

	known position  // what the board gives, and the trail
	trail []finding // what has been learned or supposed, in order

	// What explore has found.
	usePairs  bool
	hardSteps []inference // of three or more numbers, or the mine total
	reached   []reach     // by cell

	subset      position // some of the numbers, on an otherwise empty board
	subsetCells []int    // the cells of subset that are in use
	counter     counter

	*budget // once it has failed, nothing follows from any evidence
}

// A finding is that a cell is safe, or that it is mined.
type finding struct {
	cell int
	fact fact
}

func (f finding) opposite() finding { return finding{f.cell, safe + mined - f.fact} }

func byCell(a, b finding) int { return a.cell - b.cell }

// evidence is what one step of a proof cites.
type evidence struct {
	numbers []int
	total   bool
}

// An inference is a step whose conclusions follow once its premises are known.
type inference struct {
	evidence
	premises, conclusions []finding
}

// What it costs to take a number into account, and to learn and forget a finding.
const (
	stepsPerNumber  = 100
	stepsPerFinding = 10
)

// answers reports whether f is what the proof is to show.
func (pr *prover) answers(f finding) bool {
	return f.cell == pr.target || pr.target == 0 && f.fact == safe
}

func (pr *prover) knows(f finding) bool { return pr.known.cells[f.cell].fact == f.fact }

// learn adds to the trail those findings whose cells are undecided.
func (pr *prover) learn(findings ...finding) {
	for _, f := range findings {
		if pr.known.cells[f.cell].fact == undecided {
			pr.known.decide(f.cell, f.fact)
			pr.trail = append(pr.trail, f)
		}
	}
}

// undo cuts the trail back to the length mark.
func (pr *prover) undo(mark int) {
	for _, f := range pr.trail[mark:] {
		pr.known.forget(f)
	}
	pr.trail = pr.trail[:mark]
}

// forget reverses decide.
func (p *position) forget(f finding) {
	mines := oneIf(f.fact == mined)
	p.cells[f.cell].fact = undecided
	p.undecided++
	p.mines += mines
	for d, step := range &p.around {
		if clue := &p.cells[f.cell+step]; clue.fact == open {
			clue.unknown |= 0x80 >> d
			clue.need += int8(mines)
		}
	}
}

// learnedAround returns the findings of the trail that touch some numbers.
func (pr *prover) learnedAround(numbers []int) []finding {
	var findings []finding
	for _, n := range numbers {
		for i := range pr.known.neighbours(n, pr.known.where(n, safe)|pr.known.where(n, mined)) {
			if pr.reached[i].round > 0 {
				findings = append(findings, finding{i, pr.known.cells[i].fact})
			}
		}
	}
	slices.SortFunc(findings, byCell)
	return slices.Compact(findings)
}

func (pr *prover) knowsAll(findings []finding) bool {
	return !slices.ContainsFunc(findings, func(f finding) bool { return !pr.knows(f) })
}
