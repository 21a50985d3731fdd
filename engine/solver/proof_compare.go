package solver

import (
	"iter"
	"slices"
)

// A comparison is all that one or two numbers can prove. If the high number needs as
// many more mines than the low one as it has cells of its own, those are mines, and
// the low one's own cells are safe.
//
// Either may be 0, a cell of the frame, which touches nothing and needs nothing.
// That leaves the rules for a single number.
type comparison struct{ high, low int }

func (c comparison) isPair() bool { return c.high != 0 && c.low != 0 }

// slack is 0 if c decides the cells that its numbers do not share, and negative if
// the numbers cannot be met.
func (p *position) slack(c comparison) int {
	return p.own(c.high, c.low).count() - int(p.cells[c.high].need-p.cells[c.low].need)
}

// own returns the undecided neighbours of number n that the other does not touch.
func (p *position) own(n, other int) directions {
	set := p.cells[n].unknown
	if set != 0 && other != 0 {
		for d, step := range &p.around {
			set &^= directions(oneIf(p.touches(n+step, other))) << d
		}
	}
	return set
}

// appendDecided appends to findings what follows from c if it has no slack.
func (p *position) appendDecided(findings []finding, c comparison) []finding {
	for i := range p.neighbours(c.high, p.own(c.high, c.low)) {
		findings = append(findings, finding{i, mined})
	}
	for i := range p.neighbours(c.low, p.own(c.low, c.high)) {
		findings = append(findings, finding{i, safe})
	}
	return findings
}

// overlapping yields the other numbers that share an undecided cell with number n.
func (p *position) overlapping(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		ours := p.cells[n].unknown.window(0, 0)
		for row := -margin; row <= margin; row++ {
			for col := -margin; col <= margin; col++ {
				other := n + row*p.stride + col
				if other != n && ours&p.cells[other].unknown.window(row, col) != 0 && !yield(other) {
					return
				}
			}
		}
	}
}

// partners yields 0 and then, if pairs is set, the numbers that overlap number n.
func (p *position) partners(n int, pairs bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		if yield(0) && pairs {
			p.overlapping(n)(yield)
		}
	}
}

// inDoubt reports whether number n decides nothing by itself.
func (p *position) inDoubt(n int) bool {
	return 0 < p.cells[n].need && int(p.cells[n].need) < p.cells[n].unknown.count()
}

// inPlay returns those of some numbers that touch an undecided cell.
func (p *position) inPlay(numbers []int) []int {
	return slices.DeleteFunc(slices.Clone(numbers), func(n int) bool { return p.cells[n].unknown == 0 })
}
