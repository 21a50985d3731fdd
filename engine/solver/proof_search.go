package solver

import (
	"cmp"
	"slices"
)

// maxChoices limits the search for the shortest proof, which is a hard problem.
const maxChoices = 20_000

// length is what a step adds to the length of a proof.
func (e evidence) length() int { return max(len(e.numbers), 1) }

// shortest returns the proof of allowed steps that cites the fewest numbers. If that
// takes too long to find, it returns one that takes the earliest way to each cell.
func (pr *prover) shortest() []evidence {
	var answers []finding
	for i, r := range pr.reached {
		if f := (finding{i, r.fact}); r.round > 0 && pr.answers(f) {
			answers = append(answers, f)
		}
	}
	if pr.err != nil {
		return nil
	}
	slices.SortStableFunc(answers, pr.byRound)
	defer pr.undo(0)
	s := proofSearch{prover: pr, choicesLeft: maxChoices, ways: map[int][]inference{}, underWay: map[int]bool{}}
	s.given.copyFrom(&pr.known)
	for s.limit = pr.reached[answers[0].cell].round; s.choicesLeft > 0; s.limit++ {
		for _, f := range answers {
			if s.complete(&task{goal: f}, 0) {
				return s.steps
			}
		}
	}
	s.takeEarliest(answers[0])
	return s.steps
}

func (pr *prover) byRound(a, b finding) int {
	return pr.reached[a.cell].round - pr.reached[b.cell].round
}

// A proofSearch works back from an answer, through the premises of its steps.
type proofSearch struct {
	*prover
	given       position // what the board gives
	limit       int      // on the proof's length
	choicesLeft int
	steps       []evidence
	ways        map[int][]inference // remembers waysTo
	underWay    map[int]bool        // the cells whose premises are being proved
}

// A task is an item of a list: to take a step if it has one, or else to prove a goal.
type task struct {
	step    *inference
	goal    finding
	waiting int // the length of the steps that wait for the goal
	next    *task
}

// complete reports whether the tasks can be done within the limit, of which spent is
// used. If not, it changes nothing.
func (s *proofSearch) complete(t *task, spent int) bool {
	switch {
	case t == nil:
		return true
	case t.step != nil:
		mark := len(s.trail)
		s.take(t.step)
		if s.complete(t.next, spent) {
			return true
		}
		s.undo(mark)
		s.steps = s.steps[:len(s.steps)-1]
		return false
	case s.knows(t.goal):
		return s.complete(t.next, spent)
	}

	s.choicesLeft--
	cell := t.goal.cell
	if s.underWay[cell] || t.waiting+s.reached[cell].round > s.limit || !s.spend(stepsPerNumber) {
		return false
	}
	s.underWay[cell] = true
	defer delete(s.underWay, cell)
	if s.ways[cell] == nil {
		s.ways[cell] = s.waysTo(t.goal)
	}
	ways := s.ways[cell]
	for k := 0; k < len(ways) && s.choicesLeft > 0; k++ {
		step := &ways[k]
		if spent+step.length() > s.limit {
			continue
		}
		first := &task{step: step, next: t.next}
		for _, premise := range step.premises {
			first = &task{goal: premise, waiting: t.waiting + step.length(), next: first}
		}
		s.choicesLeft -= len(step.premises)
		if s.complete(first, spent+step.length()) {
			return true
		}
	}
	return false
}

func (s *proofSearch) take(step *inference) {
	s.learn(step.conclusions...)
	s.steps = append(s.steps, step.evidence)
}

// takeEarliest proves a goal from cells of earlier rounds, so it never has to go back.
func (s *proofSearch) takeEarliest(goal finding) {
	if s.knows(goal) || s.err != nil {
		return
	}
	ways := s.waysTo(goal)
	step := ways[slices.IndexFunc(ways, func(step inference) bool {
		return !slices.ContainsFunc(step.premises, func(premise finding) bool { return s.byRound(premise, goal) >= 0 })
	})]
	for _, premise := range step.premises {
		s.takeEarliest(premise)
	}
	s.take(&step)
}

// waysTo returns the allowed steps that conclude a goal, the most promising first.
func (s *proofSearch) waysTo(goal finding) []inference {
	var ways []inference
	for n := range s.given.neighbours(goal.cell, s.given.where(goal.cell, open)) {
		for other := range s.given.partners(n, s.usePairs) {
			if step, ok := s.compareFor(goal, n, other); ok {
				ways = append(ways, step)
			}
		}
	}
	for _, step := range s.hardSteps {
		if step.conclusions[0] == goal {
			ways = append(ways, step)
		}
	}
	s.spend(stepsPerNumber*len(ways) + len(s.hardSteps))
	estimate := func(step inference) int {
		length := step.length()
		for _, premise := range step.premises {
			length += s.reached[premise.cell].round
		}
		return length
	}
	slices.SortStableFunc(ways, func(a, b inference) int { return cmp.Or(estimate(a)-estimate(b), a.length()-b.length()) })
	return ways
}

// compareFor returns the step by which number n and another, or n alone, conclude a
// goal beside n. Each cell that they do not share must have been reached: it is a
// conclusion if it is what the comparison would make it, and otherwise a premise.
func (s *proofSearch) compareFor(goal finding, n, other int) (step inference, ok bool) {
	if s.given.touches(goal.cell, other) {
		return step, false
	}
	c := comparison{high: n, low: other}
	if goal.fact == safe {
		c = comparison{high: other, low: n}
	}
	for _, f := range s.given.appendDecided(make([]finding, 0, 16), c) {
		switch fact := s.reached[f.cell].fact; fact {
		case offBoard:
			return step, false
		case f.fact:
			step.conclusions = append(step.conclusions, f)
		default:
			step.premises = append(step.premises, finding{f.cell, fact})
		}
	}
	step.numbers = []int{n, other}[:1+oneIf(other != 0)]
	return step, true
}
