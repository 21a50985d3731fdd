package solver_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// How hard a step is: its count of numbers up to five, and then these.
const (
	manyNumbers = 6
	mineTotal   = 7
)

func hardness(steps ...solver.Deduction) (hardest int) {
	for _, step := range steps {
		hardest = max(hardest, min(len(step.Numbers), manyNumbers))
		if step.UsesMineTotal {
			return mineTotal
		}
	}
	return hardest
}

// mineCounts has 1 for each cell that is taken to be a mine, and 0 for a safe one.
type mineCounts map[engine.Cell]int

// A proofChecker judges proofs by searching for layouts. It shares no code with Explain.
type proofChecker struct {
	board   []string
	mines   int
	hidden  []engine.Cell
	numbers []engine.Cell                 // the open cells that touch a hidden one
	around  map[engine.Cell][]engine.Cell // the hidden neighbours of each of those
	certain mineCounts                    // all that the position proves
}

func newProofChecker(board []string, mines int, probability func(engine.Cell) float64) *proofChecker {
	ch := &proofChecker{board: board, mines: mines, hidden: hiddenCells(board), around: map[engine.Cell][]engine.Cell{}, certain: mineCounts{}}
	for _, c := range ch.hidden {
		if p := probability(c); p == 0 || p == 1 {
			ch.certain[c] = int(p)
		}
		for row := max(c.Row-1, 0); row < min(c.Row+2, len(board)); row++ {
			for col := max(c.Col-1, 0); col < min(c.Col+2, len(board[0])); col++ {
				if isOpen(board[row][col]) {
					ch.around[at(row, col)] = append(ch.around[at(row, col)], c)
				}
			}
		}
	}
	ch.numbers = slices.SortedFunc(maps.Keys(ch.around), inReadingOrder)
	return ch
}

func inReadingOrder(a, b engine.Cell) int { return (a.Row-b.Row)*solver.MaxCells + a.Col - b.Col }

// given returns what every step may take as known.
func (ch *proofChecker) given(target *engine.Cell) mineCounts {
	known := mineCounts{}
	for c, mine := range ch.certain {
		if char := ch.board[c.Row][c.Col]; char == 'X' || char == 'F' && mine == 1 && (target == nil || c != *target) {
			known[c] = 1
		}
	}
	return known
}

// fits reports whether any layout agrees with the known cells and what a step cites.
func (ch *proofChecker) fits(step solver.Deduction, known mineCounts) bool {
	needs, rooms := make([]byte, len(step.Numbers)), make([]byte, len(step.Numbers))
	touching := map[engine.Cell][]int{}
	for k, n := range step.Numbers {
		if char := ch.board[n.Row][n.Col]; char != 'B' {
			needs[k] = char - '0'
		}
		for _, c := range ch.around[n] {
			if mine, ok := known[c]; ok {
				needs[k] -= byte(mine) // below 0, it wraps and exceeds the room
			} else {
				rooms[k]++
				touching[c] = append(touching[c], k)
			}
		}
		if needs[k] > rooms[k] {
			return false
		}
	}

	// Linked cells are tried one after another, so that a dead end shows soon.
	var order []engine.Cell
	var visit func(k int)
	visit = func(k int) {
		first := len(order)
		for _, c := range ch.around[step.Numbers[k]] {
			if touching[c] != nil && !slices.Contains(order, c) {
				order = append(order, c)
			}
		}
		for _, c := range order[first:] {
			for _, next := range touching[c] {
				visit(next)
			}
		}
	}
	for k := range step.Numbers {
		visit(k)
	}

	left, counted := 0, 0
	if step.UsesMineTotal {
		left, counted = ch.mines, 1
		for _, mine := range known {
			left -= mine
		}
	}
	type place struct {
		next, left int
		needs      string
	}
	failed := map[place]bool{}
	var fill func(next, left int) bool
	fill = func(next, left int) bool {
		if next == len(order) {
			return 0 <= left && left <= len(ch.hidden)-len(known)-len(order)
		}
		if failed[place{next, left, string(needs)}] {
			return false
		}
		for mine := range byte(2) {
			ok := true
			for _, k := range touching[order[next]] {
				needs[k], rooms[k] = needs[k]-mine, rooms[k]-1
				ok = ok && needs[k] <= rooms[k]
			}
			if ok && fill(next+1, left-counted*int(mine)) {
				return true
			}
			for _, k := range touching[order[next]] {
				needs[k], rooms[k] = needs[k]+mine, rooms[k]+1
			}
		}
		failed[place{next, left, string(needs)}] = true
		return false
	}
	return fill(0, left)
}

// proves reports whether what a step cites decides the unknown cell c.
func (ch *proofChecker) proves(step solver.Deduction, known mineCounts, c engine.Cell) bool {
	mine, certain := ch.certain[c]
	if _, old := known[c]; old || !certain {
		return false
	}
	known[c] = 1 - mine
	defer delete(known, c)
	return !ch.fits(step, known)
}

// apply adds to known all that follows from the numbers of a step, whatever it lists.
func (ch *proofChecker) apply(step solver.Deduction, known mineCounts) {
	for k, n := range step.Numbers {
		for _, c := range ch.around[n] {
			tried := slices.ContainsFunc(step.Numbers[:k], func(earlier engine.Cell) bool { return adjacent(earlier, c) })
			if !tried && ch.proves(step, known, c) {
				known[c] = ch.certain[c]
			}
		}
	}
}

// leadTo reports whether steps decide a cell if each yields all that it can.
func (ch *proofChecker) leadTo(steps []solver.Deduction, known mineCounts, c engine.Cell) bool {
	known = maps.Clone(known)
	for _, step := range steps {
		if ch.proves(step, known, c) {
			return true
		}
		ch.apply(step, known)
	}
	return false
}

// linkedSets returns the sets of numbers that add to one of sets a number linked to it.
func (ch *proofChecker) linkedSets(sets [][]engine.Cell, known mineCounts) (larger [][]engine.Cell) {
	seen := map[[5]engine.Cell]bool{}
	for _, set := range sets {
		for _, n := range ch.numbers {
			linked := slices.ContainsFunc(set, func(m engine.Cell) bool {
				return max(m.Row-n.Row, n.Row-m.Row, m.Col-n.Col, n.Col-m.Col) <= 2 && slices.ContainsFunc(ch.around[m], func(c engine.Cell) bool {
					_, old := known[c]
					return !old && adjacent(c, n)
				})
			})
			if linked && !slices.Contains(set, n) {
				var key [5]engine.Cell
				grown := key[:copy(key[:], append(slices.Clip(set), n))]
				if slices.SortFunc(grown, inReadingOrder); !seen[key] {
					seen[key] = true
					larger = append(larger, grown)
				}
			}
		}
	}
	return larger
}

// leastHardness returns for each certain cell how hard its proof has to be. With a
// target, it stops once that is decided, and the other cells may be rated too hard.
func (ch *proofChecker) leastHardness(target *engine.Cell) map[engine.Cell]int {
	given := ch.given(target)
	alone := maps.Clone(given)
	ch.apply(solver.Deduction{Numbers: ch.numbers}, alone)
	least, known := map[engine.Cell]int{}, maps.Clone(given)
	for c := range ch.certain {
		least[c] = mineTotal
		if _, ok := alone[c]; ok {
			least[c] = manyNumbers
		}
	}
	for most := 1; most < manyNumbers; most++ {
		for before := -1; before < len(known); {
			before = len(known)
			var sets [][]engine.Cell
			for _, n := range ch.numbers {
				if slices.ContainsFunc(ch.around[n], func(c engine.Cell) bool { _, old := known[c]; return !old && least[c] == manyNumbers }) {
					sets = append(sets, []engine.Cell{n})
				}
			}
			for size := 1; size <= most && before == len(known); size++ {
				if size > 1 {
					sets = ch.linkedSets(sets, known)
				}
				for _, set := range sets {
					ch.apply(solver.Deduction{Numbers: set}, known)
				}
			}
		}
		for c := range known {
			least[c] = min(least[c], most)
		}
		if target != nil && least[*target] != manyNumbers {
			break
		}
	}
	return least
}

// fewestSingles returns the fewest steps of one number each that decide one of goals.
func (ch *proofChecker) fewestSingles(given mineCounts, goals []engine.Cell) int {
	seen := map[string]bool{}
	for steps, states := 1, []mineCounts{given}; len(states) > 0; steps++ {
		var next []mineCounts
		for _, state := range states {
			for _, n := range ch.numbers {
				known := maps.Clone(state)
				ch.apply(solver.Deduction{Numbers: []engine.Cell{n}}, known)
				if slices.ContainsFunc(goals, func(c engine.Cell) bool { _, ok := known[c]; return ok }) {
					return steps
				}
				if key := fmt.Sprint(known); !seen[key] {
					seen[key] = true
					next = append(next, known)
				}
			}
		}
		states = next
	}
	return 0
}

var (
	wholeSentences = regexp.MustCompile(`^([A-Z][a-z]*,?( [a-z0-9,:]+)*\.( |$))+$`)
	namedNumber    = regexp.MustCompile(`[Tt]he (\d|blank) at (\d+),(\d+)`)
)

// isWellWorded reports whether the text of a step is in whole sentences, and names its
// numbers as the board shows them and no others.
func (ch *proofChecker) isWellWorded(step solver.Deduction) bool {
	named := map[engine.Cell]bool{}
	for _, match := range namedNumber.FindAllStringSubmatch(step.Text, -1) {
		row, _ := strconv.Atoi(match[2])
		col, _ := strconv.Atoi(match[3])
		named[at(row, col)] = true
		if !slices.Contains(step.Numbers, at(row, col)) || !strings.EqualFold(match[1][:1], ch.board[row][col:col+1]) {
			return false
		}
	}
	return wholeSentences.MatchString(step.Text) && (len(named) == len(step.Numbers) || len(step.Numbers) > 12)
}

// check holds the proof of a cell, or for nil of any safe cell, to be sound and
// minimal.
func (ch *proofChecker) check(tb testing.TB, steps []solver.Deduction, target *engine.Cell) {
	tb.Helper()
	fail := func(problem string, k int) {
		tb.Helper()
		tb.Fatalf("step %d %s\nin the proof %+v\nof %v with %d mines in\n%s", k, problem, steps, target, ch.mines, picture(ch.board))
	}
	if len(steps) == 0 {
		fail("is missing", 0)
	}
	given := ch.given(target)
	known := maps.Clone(given)
	for k, step := range steps {
		for _, list := range [][]engine.Cell{step.Numbers, step.Safe, step.Mines} {
			if !slices.IsSortedFunc(list, inReadingOrder) || len(slices.Compact(slices.Clone(list))) < len(list) {
				fail("is not in reading order", k)
			}
		}
		if !ch.isWellWorded(step) {
			fail("is badly worded", k)
		}
		listed := mineCounts{}
		for mine, list := range [][]engine.Cell{step.Safe, step.Mines} {
			for _, c := range list {
				if listed[c] = mine; !ch.proves(step, known, c) || ch.certain[c] != mine {
					fail(fmt.Sprintf("lists %v, which is known or does not follow", c), k)
				}
			}
		}
		maps.Copy(known, listed)
	}

	end := len(steps) - 1
	decided := steps[end].Safe
	if target != nil {
		decided = slices.DeleteFunc(slices.Concat(decided, steps[end].Mines), func(c engine.Cell) bool { return c != *target })
	}
	if len(decided) == 0 {
		fail("does not decide the cell", end)
	}
	for k, step := range steps {
		lesser := []solver.Deduction{{}}
		for n := range step.Numbers {
			lesser = append(lesser, solver.Deduction{Numbers: slices.Delete(slices.Clone(step.Numbers), n, n+1), UsesMineTotal: step.UsesMineTotal})
		}
		if step.UsesMineTotal {
			lesser = append(lesser, solver.Deduction{Numbers: step.Numbers})
		}
		for _, less := range lesser {
			if ch.leadTo(slices.Replace(slices.Clone(steps), k, k+1, less), given, decided[0]) {
				fail(fmt.Sprintf("could do with %v", less.Numbers), k)
			}
		}
	}
}
