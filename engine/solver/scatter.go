package solver

// scatter lays the mines afresh outside the opening. It puts up to clustered of
// them within two cells of an earlier mine, and the others uniformly.
func (d *dealer) scatter(clustered int) {
	clear(d.mined)
	clear(d.numbers)
	d.known.reset(d.mines) // so that flip finds no clue to correct
	d.failedPasses = 0
	placed := make([]int, 0, d.mines)
	for drawn := 0; len(placed) < d.mines; {
		i := 0 // in the frame, so not free
		if len(placed) > 0 && len(placed) >= d.mines-clustered {
			i = d.near(placed[d.rng.IntN(len(placed))])
		}
		for !d.isFree(i) {
			i = d.draw(d.movable[drawn:])
			drawn++
		}
		d.flip(i)
		placed = append(placed, i)
	}
}

// near returns a random place within two cells of cell i, perhaps in the frame.
func (d *dealer) near(i int) int {
	d.unpaid += 3 * stepsPerDraw
	row, col := d.rng.IntN(2*margin+1)-margin, d.rng.IntN(2*margin+1)-margin
	return i + row*d.known.stride + col
}

// isFree reports whether place i is a cell outside the opening with no mine.
func (d *dealer) isFree(i int) bool {
	return d.known.cells[i].fact != offBoard && !d.mined[i] && !d.known.touches(i, d.start)
}

// draw moves a random one of cells to the front, and returns it.
func (d *dealer) draw(cells []int) int {
	d.unpaid += stepsPerDraw
	k := d.rng.IntN(len(cells))
	cells[0], cells[k] = cells[k], cells[0]
	return cells[0]
}
