package solver

import (
	"slices"
	"strings"
)

// maxTold is the most numbers that a step's text goes through one by one.
const maxTold = 12

// A clause is one link of an argument: a comparison, and which of its cells it
// decides. One that decides none shows that its numbers cannot be met.
type clause struct {
	comparison
	decides fact // safe, mined or undecided
}

// argue returns the text of a step that is to show some goals, and learns what that
// text decides.
func (pr *prover) argue(step evidence, goals []finding) string {
	sentences := pr.recall(step, goals[0])
	if step.total {
		sentences = append(sentences, pr.sayMinesLeft())
	}
	for _, goal := range goals {
		sentences = append(sentences, pr.show(step, goal)...)
	}
	for k, s := range sentences {
		sentences[k] = strings.ToUpper(s[:1]) + s[1:] + "."
	}
	return strings.Join(sentences, " ")
}

// show argues for a goal directly if it can, and otherwise against its opposite.
func (pr *prover) show(step evidence, goal finding) []string {
	if chain, ok := pr.chain(step.numbers, goal); ok {
		return pr.tell(chain)
	}
	if step.total {
		r := pr.roomAround(step.numbers)
		if pr.subset.cells[goal.cell].fact == offBoard && (r.fewest == pr.known.mines || r.most+r.outside == pr.known.mines) {
			rest := slices.DeleteFunc(pr.follows(step), func(f finding) bool { return pr.subset.cells[f.cell].fact != offBoard })
			pr.learn(rest...)
			return []string{pr.sayRest(r, goal, rest)}
		}
	}
	return pr.refute(step, goal)
}

// refute supposes the opposite of a goal, follows that until it fails, and learns the goal.
func (pr *prover) refute(step evidence, goal finding) []string {
	mark, left := len(pr.trail), pr.known.mines
	sentences := []string{"suppose " + pr.verdict(goal.opposite())}
	consequences, failed := pr.suppose(goal.opposite(), step.numbers)
	sentences = append(sentences, consequences...)
	switch {
	case failed:
	case step.total:
		sentences = append(sentences, pr.sayMiscount(pr.roomAround(step.numbers), left))
	default:
		sentences = append(sentences, pr.tryBothCases(pr.known.inPlay(step.numbers))...)
	}
	pr.undo(mark)
	pr.learn(goal)
	return append(sentences, "so "+pr.verdict(goal))
}

// suppose learns f and tells what follows, up to a contradiction if it reaches one.
func (pr *prover) suppose(f finding, numbers []int) (sentences []string, failed bool) {
	pr.learn(f)
	chain, failed := pr.chain(numbers, f.opposite())
	sentences = pr.tell(chain)
	for k, c := range chain {
		if c.decides == undecided {
			sentences[k] = "but then " + sentences[k]
		} else {
			sentences[k] = [...]string{"then ", "now "}[k%2] + sentences[k]
		}
	}
	return sentences, failed
}

// tryBothCases shows that some numbers cannot be met, by a cell that fails them
// whether or not it is a mine.
func (pr *prover) tryBothCases(numbers []int) []string {
	mark := len(pr.trail)
	for _, n := range numbers {
		for i := range pr.known.neighbours(n, pr.known.cells[n].unknown) {
			ifMined, minedFails := pr.suppose(finding{i, mined}, numbers)
			pr.undo(mark)
			ifSafe, safeFails := pr.suppose(finding{i, safe}, numbers)
			pr.undo(mark)
			if minedFails && safeFails {
				return slices.Concat([]string{"try a mine at " + pr.place(i)}, ifMined,
					[]string{"try " + pr.place(i) + " safe instead"}, ifSafe, []string{"neither works"})
			}
		}
	}
	return []string{"but then no placing of mines fits " + pr.names(numbers) + " together"}
}

// room is where the mines that are left could lie.
type room struct {
	numbers      []int
	fewest, most int // of those mines beside the numbers
	outside      int // how many undecided cells the numbers do not touch
}

func (pr *prover) roomAround(numbers []int) room {
	r := room{numbers: pr.known.inPlay(numbers)}
	pr.counter.countWithoutTotal(pr.isolate(r.numbers), pr.budget)
	r.outside = pr.known.undecided - (len(pr.subsetCells) - len(r.numbers))
	r.fewest = pr.known.mines - pr.subset.mines
	r.most = r.fewest
	for _, part := range pr.counter.parts {
		r.fewest += part.tally.fewest
		r.most += part.tally.fewest + len(part.tally.ways) - 1
	}
	return r
}

// chain follows the simplest clauses about some numbers. If they reach the goal or a
// contradiction, it returns only those that lead there, and true.
func (pr *prover) chain(numbers []int, goal finding) (chain []clause, ok bool) {
	mark := len(pr.trail)
	clauses := clausesAbout(numbers)
	ended := func(chain []clause) bool {
		return pr.knows(goal) || len(chain) > 0 && chain[len(chain)-1].decides == undecided
	}
	for !ended(chain) {
		pr.spend(len(clauses))
		k := slices.IndexFunc(clauses, pr.apply)
		if k < 0 {
			pr.undo(mark)
			return chain, false
		}
		chain = append(chain, clauses[k])
	}
	pr.undo(mark)
	return shrink(chain, func(some []clause) bool {
		defer pr.undo(mark)
		return !slices.ContainsFunc(some, func(c clause) bool { return !pr.apply(c) }) && ended(some)
	}), true
}

// clausesAbout lists the clauses that some numbers could yield, the simplest first.
func clausesAbout(numbers []int) []clause {
	if len(numbers) > maxTold {
		return nil
	}
	var clauses []clause
	for _, partners := range [][]int{{0}, numbers} {
		for _, decides := range [...]fact{undecided, mined, safe} {
			for _, n := range numbers {
				for _, other := range partners {
					clauses = append(clauses, clause{comparison{n, other}, decides}, clause{comparison{other, n}, decides})
				}
			}
		}
	}
	return clauses
}

// apply reports whether a clause holds and has something to say. If so, it learns that.
func (pr *prover) apply(c clause) bool {
	p := &pr.known
	if c.isPair() && (!p.inDoubt(c.high) || !p.inDoubt(c.low)) {
		return false
	}
	if slack := p.slack(c.comparison); slack != 0 {
		return slack < 0 && c.decides == undecided
	}
	findings := slices.DeleteFunc(p.appendDecided(nil, c.comparison), func(f finding) bool { return f.fact != c.decides })
	pr.learn(findings...)
	return len(findings) > 0
}

// tell words a chain, and learns what it decides.
func (pr *prover) tell(chain []clause) (sentences []string) {
	for _, c := range chain {
		sentence, mark := pr.say(c), len(pr.trail)
		pr.apply(c)
		if c.decides != undecided {
			sentence += ", so " + pr.verdict(pr.trail[mark:]...)
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}
