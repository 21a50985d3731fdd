package solver

import (
	"cmp"
	"slices"
)

const (
	// maxSwapCells is the size at which a swap stops growing.
	maxSwapCells = 12

	// growthAllowance is how far below the wanted chance a swap may be while it
	// grows, since its next cells may cancel some of its witnesses.
	growthAllowance = 0.01

	stepsPerSwapCell = 16
)

// A swap is two sets of equally many cells, of which one may hold mines while the
// other is clear. Its witnesses are the cells whose numbers would tell which. If
// they are all mines, nothing ever will, and the swap is a 50/50:
//
//	w . . w      w . . . . . w
//	w A B w      w A B . A B w
//	w . . w      w . . . . . w
type swap struct {
	sides     [2][]int
	witnesses []int // those that are undecided
	// roughChance estimates the chance of [scenario.supposeFiftyFifty] without a count.
	roughChance float64
}

func (w *swap) contains(i int) bool {
	return slices.Contains(w.sides[0], i) || slices.Contains(w.sides[1], i)
}

// compareCells orders swaps by their cells alone.
func compareCells(x, y swap) int {
	return cmp.Or(slices.Compare(x.sides[0], y.sides[0]), slices.Compare(x.sides[1], y.sides[1]))
}

// likelySwaps returns the swaps whose rough chance is at least minChance,
// likeliest first. If the budget fails, it returns those found so far.
func (s *scenario) likelySwaps(minChance float64, b *budget) []swap {
	f := swapFinder{scenario: s, budget: b, minChance: minChance, excess: make([]int8, len(s.p.cells))}
	f.findAll()
	slices.SortStableFunc(f.found, compareCells)
	swaps := slices.CompactFunc(f.found, func(x, y swap) bool { return compareCells(x, y) == 0 })
	slices.SortStableFunc(swaps, func(x, y swap) int { return cmp.Compare(y.roughChance, x.roughChance) })
	return swaps
}

// A swapFinder lays a small shape on the undecided cells, and grows it until no
// open number can tell its sides apart. That follows a chain of numbers, or a wall
// of them, to its end.
type swapFinder struct {
	*scenario
	budget    *budget
	minChance float64
	found     []swap // with repeats

	current swap
	excess  []int8 // how many more cells of side 0 than of side 1 each cell touches
}

// findAll tries each shape in each place.
func (f *swapFinder) findAll() {
	right, down := 1, f.p.stride
	shapes := [][]int{ // the cells of each are on alternate sides
		{0, right},
		{0, down},
		{0, right, down + right, down},
		{0, right, 3 * right, 4 * right},
		{0, down, 3 * down, 4 * down},
	}
	border := f.borderCells()
	for origin := range f.p.all() {
		if f.p.cells[origin].fact != undecided || f.budget.err != nil {
			continue
		}
		isOnBorder := func(offset int) bool { return origin+offset < len(border) && border[origin+offset] }
		for _, shape := range shapes {
			if slices.ContainsFunc(shape, isOnBorder) {
				f.lay(shape, origin, 0)
			}
		}
	}
}

// borderCells marks the cells that touch anything but the interior. A shape with
// none of those has too many witnesses to matter.
func (f *swapFinder) borderCells() []bool {
	border := make([]bool, len(f.p.cells))
	for i := range f.p.all() {
		_, interior := f.undecidedAround(i)
		border[i] = interior < len(f.p.around)
	}
	return border
}

// lay adds the cells of a shape at origin, from the given side on, and grows the
// result. It leaves the current swap as it was. It stops at the first cell that is
// not undecided. Each cell is within margin of the last, so none is out of range.
func (f *swapFinder) lay(shape []int, origin, side int) {
	if len(shape) == 0 {
		f.grow()
		return
	}
	i := origin + shape[0]
	if f.p.cells[i].fact != undecided || f.current.contains(i) {
		return
	}
	sign := int8(1 - 2*side)
	f.current.sides[side] = append(f.current.sides[side], i)
	f.addExcess(i, sign)
	f.lay(shape[1:], origin, 1-side)
	f.addExcess(i, -sign)
	pop(&f.current.sides[side])
}

func (f *swapFinder) addExcess(i int, n int8) {
	for _, step := range &f.p.around {
		f.excess[i+step] += n
	}
}

// grow keeps the current swap if it is complete. Otherwise it takes a number that
// tells the sides apart, and tries each cell that would even that out.
func (f *swapFinder) grow() {
	w := &f.current
	size := len(w.sides[0]) + len(w.sides[1])
	if !f.budget.spend(stepsPerSwapCell * size) {
		return
	}
	clue := f.findWitnesses()
	w.roughChance = f.roughChance(w)
	if clue == 0 {
		if len(w.sides[0]) == len(w.sides[1]) && w.roughChance >= f.minChance {
			f.keep()
		}
		return
	}
	if size == maxSwapCells || w.roughChance < f.minChance*growthAllowance {
		return
	}
	lighter := oneIf(f.excess[clue] > 0)
	for i := range f.p.neighbours(clue, f.p.cells[clue].unknown) {
		f.lay([]int{0}, i, lighter)
	}
}

// findWitnesses sets the undecided witnesses of the current swap. It returns the
// open witness with the fewest undecided neighbours, or 0 if none is open.
func (f *swapFinder) findWitnesses() (clue int) {
	w := &f.current
	w.witnesses = w.witnesses[:0]
	for _, side := range &w.sides {
		for _, member := range side {
			for _, step := range &f.p.around {
				i := member + step
				if f.excess[i] == 0 {
					continue
				}
				switch c := f.p.cells[i]; {
				case c.fact == open && (clue == 0 || c.unknown.count() < f.p.cells[clue].unknown.count()):
					clue = i
				case c.fact == undecided && !w.contains(i) && !slices.Contains(w.witnesses, i):
					w.witnesses = append(w.witnesses, i)
				}
			}
		}
	}
	return clue
}

// keep adds a copy of the current swap to those found, in the one form that
// makes repeats equal.
func (f *swapFinder) keep() {
	w := f.current
	w.witnesses = slices.Clone(w.witnesses)
	for k, side := range w.sides {
		w.sides[k] = slices.Sorted(slices.Values(side))
	}
	if w.sides[0][0] > w.sides[1][0] {
		w.sides[0], w.sides[1] = w.sides[1], w.sides[0]
	}
	f.found = append(f.found, w)
}

// roughChance treats the cells of a swap as independent, except that those on the
// frontier, which numbers tie together, count as one.
func (s *scenario) roughChance(w *swap) float64 {
	chance, onFrontier := 1.0, 1.0
	for _, i := range w.witnesses {
		chance *= s.c.probability(i)
	}
	for k, side := range &w.sides {
		for _, i := range side {
			switch risk := s.c.probability(i); {
			case s.c.groupOf(i) != nil:
				onFrontier = min(onFrontier, risk, 1-risk)
			case k == 0:
				chance *= risk
			default:
				chance *= 1 - risk
			}
		}
	}
	return chance * onFrontier
}
