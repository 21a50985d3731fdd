package solver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// say words why a clause holds. Its first letter, its conclusions and its last full
// stop are left to the caller.
func (pr *prover) say(c clause) string {
	switch {
	case c.high == 0:
		return pr.sayFull(c)
	case c.low == 0:
		return pr.sayCramped(c)
	}
	return pr.sayPair(c)
}

// sayFull words a number that has all its mines, or too many.
func (pr *prover) sayFull(c clause) string {
	name, mines := pr.name(c.low), pr.places(c.low, pr.known.where(c.low, mined))
	switch {
	case c.decides == undecided:
		return fmt.Sprintf("%s touches too many mines: %s", name, list(mines, "and"))
	case len(mines) == 0:
		return name + " touches no mine"
	}
	count := plural(len(mines), "a mine", counting(len(mines), "mine"))
	return fmt.Sprintf("%s already touches %s, at %s", name, count, list(mines, "and"))
}

// sayCramped words a number that needs all its cells, or more.
func (pr *prover) sayCramped(c clause) string {
	n := c.high
	name, room := pr.name(n), pr.known.cells[n].unknown.count()
	switch {
	case room == 0:
		return fmt.Sprintf("%s has no cell left for %s", name, pr.itsMines(n))
	case c.decides == mined && pr.known.where(n, mined)|pr.known.where(n, safe) == 0:
		return fmt.Sprintf("%s touches only %s", name, counting(room, "hidden cell"))
	}
	return fmt.Sprintf("%s has only %s left for %s", name, counting(room, "cell"), pr.itsMines(n))
}

// sayPair words two numbers by what the cells that they share must hold.
func (pr *prover) sayPair(c clause) string {
	p := &pr.known
	high, low := pr.name(c.high), pr.name(c.low)
	highOwn, lowOwn := p.own(c.high, c.low), p.own(c.low, c.high)
	cells := pr.places(c.high, p.cells[c.high].unknown&^highOwn)
	allowed, forced := int(p.cells[c.low].need), int(p.cells[c.high].need)-highOwn.count()
	shared := func(mines int) string { return plural(mines, "in "+list(cells, "or"), "among "+list(cells, "and")) }

	atMost := fmt.Sprintf("%s allows only %s among %s", low, counting(allowed, "mine"), list(cells, "and"))
	if lowOwn == 0 {
		atMost = fmt.Sprintf("%s has %s %s", low, pr.itsMines(c.low), shared(allowed))
	}
	atLeast := fmt.Sprintf("%s has %s %s", high, pr.itsMines(c.high), shared(forced))
	if highOwn != 0 {
		atLeast = fmt.Sprintf("%s needs %s, and %s can hold only %s, so at least %s %s", high, pr.moreMines(c.high),
			list(pr.places(c.high, highOwn), "and"), numeral(highOwn.count()), plural(forced, "one is", numeral(forced)+" are"), shared(forced))
	}
	switch c.decides {
	case safe:
		return fmt.Sprintf("%s. That also satisfies %s", atLeast, low)
	case mined:
		return fmt.Sprintf("%s. That leaves %s %s short", atMost, high, counting(highOwn.count(), "mine"))
	}
	return fmt.Sprintf("%s. That is too many for %s", atLeast, low)
}

func (pr *prover) sayMinesLeft() string {
	switch left := pr.known.mines; left {
	case 0:
		return "every mine is accounted for"
	case pr.mines:
		return "the board has " + counting(left, "mine") + " in all"
	default:
		return fmt.Sprintf("of the %s, %s %s left to find", counting(pr.mines, "mine"), numeral(left), plural(left, "is", "are"))
	}
}

// sayRest words how the mines that are left decide the rest: the cells that some
// numbers do not touch.
func (pr *prover) sayRest(r room, goal finding, rest []finding) string {
	verdict := "they are all mines, including " + pr.place(goal.cell)
	if goal.fact == safe {
		verdict = "they are all safe, including " + pr.place(goal.cell)
	}
	if 0 < len(rest) && len(rest) <= 4 {
		verdict = pr.verdict(rest...)
	}
	n, cells := len(r.numbers), plural(r.outside, "cell", counting(r.outside, "cell"))
	untouched := fmt.Sprintf("the %s that %s not touch", cells, plural(n, "it does", "they do"))
	switch {
	case n == 0 && goal.fact == safe:
		return fmt.Sprintf("that leaves none for the remaining %s, so %s", cells, verdict)
	case n == 0:
		return fmt.Sprintf("only %s %s left, so %s", counting(r.outside, "cell"), plural(r.outside, "is", "are"), verdict)
	case goal.fact == safe:
		return fmt.Sprintf("%s %s %s. That leaves none for %s, so %s", pr.names(r.numbers), plural(n, "needs", "need"),
			plural(r.fewest, "that one", "them all"), untouched, verdict)
	}
	return fmt.Sprintf("%s can take only %s. That leaves %s for %s, so %s", pr.names(r.numbers), numeral(r.most), numeral(r.outside), untouched, verdict)
}

// sayMiscount words why r does not fit the mines that were left before a supposition.
func (pr *prover) sayMiscount(r room, left int) string {
	placed := left - pr.known.mines
	sum := func(beside, elsewhere int) string {
		var terms []string
		for k, where := range [...]string{" so far", " around " + pr.names(r.numbers), " elsewhere"} {
			if mines := [...]int{placed, beside, elsewhere}[k]; mines > 0 {
				terms = append(terms, numeral(mines)+where)
			}
		}
		all := placed + beside + elsewhere
		if len(terms) == 1 {
			return counting(all, "mine") + strings.TrimPrefix(terms[0], numeral(all))
		}
		return counting(all, "mine") + ": " + strings.Join(terms, ", plus ")
	}
	switch {
	case placed > left:
		return "but that already makes " + counting(placed, "mine") + ", which is too many"
	case placed < left && pr.known.undecided == 0:
		return "but that makes only " + counting(placed, "mine") + ", and no cell is left for more"
	case placed+r.fewest > left:
		return "but that takes at least " + sum(r.fewest, 0)
	case placed+r.most+r.outside < left:
		return "but that leaves room for only " + sum(r.most, r.outside)
	}
	return "but then no placing of exactly " + counting(pr.known.mines, "mine") + " fits " + pr.names(r.numbers)
}

// recall says what earlier steps have decided beside a step's numbers, since the board
// does not show it. The sentence about a full number names its mines anyway.
func (pr *prover) recall(step evidence, goal finding) []string {
	if len(step.numbers) > maxTold || len(step.numbers) == 1 && !step.total && goal.fact == safe {
		return nil
	}
	var verdicts []string
	for _, other := range [...]fact{safe, mined} {
		if some := slices.DeleteFunc(pr.learnedAround(step.numbers), func(f finding) bool { return f.fact == other }); len(some) > 0 {
			verdicts = append(verdicts, pr.verdict(some...))
		}
	}
	if len(verdicts) == 0 {
		return nil
	}
	return []string{"we know that " + strings.Join(verdicts, ", and that ")}
}

// verdict words findings that have one fact: "3,3 and 3,4 are safe".
func (pr *prover) verdict(findings ...finding) string {
	places := make([]string, len(findings))
	for k, f := range findings {
		places[k] = pr.place(f.cell)
	}
	if findings[0].fact == safe {
		return list(places, "and") + plural(len(places), " is safe", " are safe")
	}
	return list(places, "and") + plural(len(places), " is a mine", " are mines")
}

// itsMines words what number n still needs: "its mine", "its last two mines".
func (pr *prover) itsMines(n int) string {
	its, need := "its ", int(pr.known.cells[n].need)
	if pr.known.where(n, mined) != 0 {
		its = "its last "
	}
	return its + plural(need, "mine", counting(need, "mine"))
}

// moreMines words the same as a count: "two mines", "two more mines".
func (pr *prover) moreMines(n int) string {
	if pr.known.where(n, mined) != 0 {
		return counting(int(pr.known.cells[n].need), "more mine")
	}
	return counting(int(pr.known.cells[n].need), "mine")
}

// name words the open cell n: "the 1 at 2,3".
func (pr *prover) name(n int) string {
	at := pr.known.locate(n)
	if number := pr.board[at.Row][at.Col]; number != 'B' {
		return "the " + string(number) + " at " + pr.place(n)
	}
	return "the blank at " + pr.place(n)
}

func (pr *prover) names(numbers []int) string {
	if len(numbers) > maxTold {
		return fmt.Sprintf("these %d numbers", len(numbers))
	}
	names := make([]string, len(numbers))
	for k, n := range numbers {
		names[k] = pr.name(n)
	}
	return list(names, "and")
}

func (pr *prover) place(i int) string {
	at := pr.known.locate(i)
	return strconv.Itoa(at.Row) + "," + strconv.Itoa(at.Col)
}

func (pr *prover) places(n int, set directions) (places []string) {
	for i := range pr.known.neighbours(n, set) {
		places = append(places, pr.place(i))
	}
	return places
}

// list joins items as in "a, b and c".
func list(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// counting words n things: "one mine", "two mines", "12 mines".
func counting(n int, thing string) string { return numeral(n) + " " + plural(n, thing, thing+"s") }

func numeral(n int) string {
	if n > 9 {
		return strconv.Itoa(n)
	}
	return [...]string{"no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}[n]
}

func plural(n int, singular, several string) string {
	if n == 1 {
		return singular
	}
	return several
}
