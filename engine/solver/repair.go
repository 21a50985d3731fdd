package solver

import "math"

// cluesPerRepair is how many stuck clues compete to be the one repaired.
const cluesPerRepair = 6

// repair changes the layout so that stuck play can go on, and keeps the number
// of mines. It reports whether the deductions so far still stand.
//
// They do if it moves mines only among undecided cells. The single rule decides
// all of a clue's cells, so the clue cannot change later. The pair rule leaves
// undecided only cells that both clues touch, so both change alike. What counting
// proved may no longer follow, but it is still true, and the next pass checks it.
func (d *dealer) repair() (intact bool) {
	f, ok := d.chooseFix()
	if !ok {
		d.breach()
		return false
	}
	p := d.known
	intact = d.fitsUndecided(f)
	for i := range p.neighbours(f.clue, p.cells[f.clue].unknown) {
		if d.mined[i] == f.fill {
			continue
		}
		partner, found := 0, true
		if intact {
			partner = d.undecidedPartner(f)
		} else {
			partner, found = d.anyPartner(f)
		}
		if !found {
			break
		}
		d.flip(partner)
		d.flip(i)
	}
	return intact
}

// A fix makes all of a clue's undecided cells mines, or all of them safe, by
// trading with cells elsewhere. Either way, the single rule then decides them.
type fix struct {
	clue int
	fill bool
}

// chooseFix picks the cheapest fix among a few random clues. It reports false
// if there is no clue.
func (d *dealer) chooseFix() (best fix, ok bool) {
	p := d.known
	bestCost := math.MaxInt
	for k := 0; k < min(cluesPerRepair, len(p.clues)); {
		i := d.draw(p.clues[k:])
		if p.cells[i].unknown == 0 {
			p.clues[k] = p.clues[len(p.clues)-1]
			pop(&p.clues)
			continue
		}
		for _, f := range [...]fix{{clue: i}, {clue: i, fill: true}} {
			if cost := d.cost(f); cost < bestCost {
				best, bestCost = f, cost
			}
		}
		k++
	}
	return best, bestCost < math.MaxInt
}

// cost rates a fix by the mines that it moves, with penalties for needing a new
// pass and for leaving the undecided cells too dense or too sparse.
func (d *dealer) cost(f fix) int {
	const newPass, uneven = 64, 2
	clue := d.known.cells[f.clue]
	moves := int(clue.need)
	if f.fill {
		moves = clue.unknown.count() - moves
	}
	return moves + newPass*oneIf(!d.fitsUndecided(f)) + uneven*oneIf(f.fill != d.crowded())
}

// crowded reports whether the undecided cells are denser than the whole board.
// Clearing regardless would push the mines into a heap at the far end. But the
// densest boards have no other solution, so each pass tolerates a little more.
func (d *dealer) crowded() bool {
	const passesToDouble = 64
	p := d.known
	return int64(p.mines)*int64(p.rows*p.cols)*passesToDouble >
		int64(d.mines)*int64(p.undecided)*int64(passesToDouble+d.failedPasses)
}

// fitsUndecided reports whether the undecided cells hold enough partners for f.
func (d *dealer) fitsUndecided(f fix) bool {
	p := d.known
	room := p.cells[f.clue].unknown.count()
	if f.fill {
		return p.mines >= room
	}
	return p.undecided-p.mines >= room
}

// suits reports whether cell i can trade with a cell that f changes.
func (d *dealer) suits(f fix, i int) bool {
	return d.mined[i] == f.fill && !d.known.touches(i, f.clue)
}

// undecidedPartner draws an undecided cell that suits f. There must be one.
func (d *dealer) undecidedPartner(f fix) int {
	for k := 0; ; {
		i := d.draw(d.movable[k:d.maybeUndecided])
		switch {
		case d.known.cells[i].fact != undecided:
			d.maybeUndecided--
			d.movable[k], d.movable[d.maybeUndecided] = d.movable[d.maybeUndecided], i
		case d.suits(f, i):
			return i
		default:
			k++
		}
	}
}

// anyPartner draws a cell outside the opening that suits f, if there is one.
func (d *dealer) anyPartner(f fix) (int, bool) {
	for k := range d.movable {
		i := d.draw(d.movable[k:])
		if d.suits(f, i) {
			return i, true
		}
	}
	return 0, false
}

// breach deals with undecided cells that mines wall off from every open cell,
// by moving a known mine to a safe cell behind the wall. One from the wall opens
// a way in. But that alone can chase a lone safe cell around a block of mines
// for ever, so half the time the mine comes from anywhere.
func (d *dealer) breach() {
	p := d.known
	anywhere := d.rng.IntN(2) == 0
	var from, to int
	for k := 0; from == 0 || to == 0; k++ {
		i := d.draw(d.movable[k:])
		switch {
		case p.cells[i].fact == undecided && !d.mined[i]:
			to = i
		case p.cells[i].fact == mined && (anywhere || p.where(i, undecided) != 0):
			from = i
		}
	}
	d.flip(from)
	d.flip(to)
}

// flip adds or removes the mine in cell i, and corrects the numbers around it,
// in the layout and in the clues that are already open.
func (d *dealer) flip(i int) {
	change := int8(1 - 2*oneIf(d.mined[i]))
	d.mined[i] = !d.mined[i]
	p := d.known
	for _, step := range &p.around {
		d.numbers[i+step] += change
		if clue := &p.cells[i+step]; clue.unknown != 0 {
			clue.need += change
			p.enqueue(i + step)
		}
	}
}
