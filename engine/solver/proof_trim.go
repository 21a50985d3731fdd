package solver

import "slices"

// shrink returns items without those that enough does not need. It drops long runs
// before short ones, and late items before early ones. If more items are never worse
// than fewer, no item of the result can be dropped.
func shrink[T int | finding | clause](items []T, enough func([]T) bool) []T {
	var rest []T
	items = slices.Clone(items)
	for run := len(items); run > 0; run /= 2 {
		for end := len(items); end > 0; end -= run {
			rest = append(append(rest[:0], items[:max(end-run, 0)]...), items[end:]...)
			if enough(rest) {
				items, rest = rest, items
			}
		}
	}
	return items
}

// replay learns all that each step decides, up to the first that answers the question.
// It returns the length of the trail before each of those steps.
func (pr *prover) replay(steps []evidence) (marks []int) {
	for _, step := range steps {
		marks = append(marks, len(pr.trail))
		findings := pr.follows(step)
		pr.learn(findings...)
		if slices.ContainsFunc(findings, pr.answers) {
			break
		}
	}
	return marks
}

// split takes apart each step of two numbers that works as well one number at a time.
func (pr *prover) split(steps []evidence) (simpler []evidence) {
	defer pr.undo(0)
	for _, step := range steps {
		first := slices.IndexFunc(step.numbers, func(n int) bool { return !pr.known.inDoubt(n) })
		if len(step.numbers) == 2 && !step.total && first >= 0 {
			simpler = append(simpler, evidence{numbers: step.numbers[first:][:1]}, evidence{numbers: step.numbers[1-first:][:1]})
		} else {
			simpler = append(simpler, step)
		}
		pr.learn(pr.follows(step)...)
	}
	return simpler
}

// trim drops each step, and each number of a step, without which the rest still answer
// the question. Dropping one never makes another dispensable, so one pass is enough.
func (pr *prover) trim(steps []evidence) []evidence {
	first := len(steps) // the steps that are kept gather in steps[first:]
	for k, mark := range slices.Backward(pr.replay(steps)) {
		pr.undo(mark)
		if pr.suffice(steps[first:]) {
			continue
		}
		step := steps[k]
		first--
		step.numbers = shrink(step.numbers, func(some []int) bool {
			steps[first] = evidence{some, step.total}
			return pr.suffice(steps[first:])
		})
		steps[first] = step
	}
	return steps[first:]
}

// suffice reports whether steps answer the question. Each is known to be needed, so
// one that decides nothing settles it, which keeps a long chain's cost linear.
func (pr *prover) suffice(steps []evidence) bool {
	defer pr.undo(len(pr.trail))
	for _, step := range steps {
		findings := pr.follows(step)
		if len(findings) == 0 || slices.ContainsFunc(findings, pr.answers) {
			return len(findings) > 0
		}
		pr.learn(findings...)
	}
	return false
}

// purposes returns what each step of a trimmed proof is there to show: the answer, or
// the premises of later steps.
func (pr *prover) purposes(steps []evidence) [][]finding {
	goals := make([][]finding, len(steps))
	marks := pr.replay(steps)
	if pr.err != nil {
		return nil
	}
	last := pr.trail[marks[len(marks)-1]:]
	needed := map[finding]bool{last[slices.IndexFunc(last, pr.answers)]: true}
	for k, mark := range slices.Backward(marks) {
		goals[k] = slices.DeleteFunc(slices.Clone(pr.trail[mark:]), func(f finding) bool { return !needed[f] })
		pr.undo(mark)
		for _, f := range pr.premises(steps[k], goals[k]) {
			needed[f] = true
		}
	}
	return goals
}
