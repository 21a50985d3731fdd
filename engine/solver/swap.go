package solver

import "slices"

// A swap is two sets of equally many cells, of which one may hold mines while the
// other is clear. Its witnesses are the cells whose numbers would tell which. If
// they are all mines, nothing ever will, and the swap is a 50/50:
//
//	w . . w
//	w A B w
//	w . . w
type swap struct {
	sides     [2][]int
	witnesses []int
	// origin is added to each of the cells, so that one shape serves in any place.
	origin int
}

func newSwap(g *grid, sides [2][]int) swap {
	excess := make(map[int]int) // how many more cells of side 0 than of side 1 a cell touches
	for side, cells := range sides {
		for _, i := range cells {
			for _, step := range &g.around {
				excess[i+step] += 1 - 2*side
			}
		}
	}
	for _, i := range slices.Concat(sides[0], sides[1]) {
		delete(excess, i)
	}
	w := swap{sides: sides}
	for i, n := range excess {
		if n != 0 {
			w.witnesses = append(w.witnesses, i)
		}
	}
	slices.Sort(w.witnesses)
	return w
}

// eachSwap visits the swaps that are most often 50/50s: two cells side by side,
// the diagonals of a 2 x 2 box, and the sides of a chain. The swap is valid only
// during the visit, and its other cells need not be undecided.
func eachSwap(p *position, visit func(*swap)) {
	right, down := 1, p.stride
	shapes := []swap{
		newSwap(&p.grid, [2][]int{{0}, {right}}),
		newSwap(&p.grid, [2][]int{{0}, {down}}),
		newSwap(&p.grid, [2][]int{{0, down + right}, {right, down}}),
	}
	for i := range p.all() {
		if p.cells[i].fact != undecided {
			continue
		}
		for k := range shapes {
			shapes[k].origin = i
			visit(&shapes[k])
		}
	}
	for _, sides := range chains(p) {
		cells := slices.Concat(sides[0], sides[1])
		extent := slices.Max(cells) - slices.Min(cells)
		isPair := len(cells) == 2 && (extent == right || extent == down)
		isBox := len(cells) == 4 && extent == down+right
		if len(sides[0]) == len(sides[1]) && !isPair && !isBox {
			chain := newSwap(&p.grid, sides)
			visit(&chain)
		}
	}
}

// chains returns the two sides of each chain: a set of cells linked by clues that
// each see two of them and need one mine. One side holds all a chain's mines.
func chains(p *position) [][2][]int {
	var found [][2][]int
	var sides [2][]int
	seen := make([]bool, len(p.cells))
	var follow func(clue, side int)
	follow = func(clue, side int) {
		link := p.cells[clue]
		if link.need != 1 || link.unknown.count() != 2 {
			return
		}
		for i := range p.neighbours(clue, link.unknown) {
			if seen[i] {
				continue
			}
			seen[i] = true
			sides[side] = append(sides[side], i)
			for next := range p.neighbours(i, p.where(i, open)) {
				follow(next, 1-side)
			}
		}
	}
	for _, clue := range p.clues {
		follow(clue, 0)
		if len(sides[0]) > 0 {
			found = append(found, sides)
			sides = [2][]int{}
		}
	}
	return found
}
