package engine

// Reveal opens a hidden cell and, if no mine touches it, the whole area around it.
// A mine explodes, which costs a life and is no error. See [Game.Play] for errors.
func (g *Game) Reveal(row, col int) (Change, error) { return g.Play(Move{Reveal, Cell{row, col}}) }

// Chord reveals all the unflagged neighbours of an open cell at once, if as many
// flags as mines lie around it. An exploded mine counts as flagged.
func (g *Game) Chord(row, col int) (Change, error) { return g.Play(Move{Chord, Cell{row, col}}) }

// Flag flags a hidden cell. Nothing opens a flagged cell.
func (g *Game) Flag(row, col int) (Change, error) { return g.Play(Move{Flag, Cell{row, col}}) }

// Question puts a question mark on a hidden cell. It protects nothing.
func (g *Game) Question(row, col int) (Change, error) { return g.Play(Move{Question, Cell{row, col}}) }

// Unmark removes a flag or a question mark.
func (g *Game) Unmark(row, col int) (Change, error) { return g.Play(Move{Unmark, Cell{row, col}}) }

// Resign gives up.
func (g *Game) Resign() (Change, error) { return g.Play(Move{Action: Resign}) }

// Check returns a [*FieldError] if m has an unknown action or lies off the board.
func (g *Game) Check(m Move) error {
	if m.Action == Resign {
		return nil
	}
	if err := checkRange("action", int(m.Action), int(Reveal), int(Resign)); err != nil {
		return err
	}
	return g.checkCell("row", "col", m.Cell)
}

// Play makes a move of any kind, on the mines where they lie: it is solver.Play that
// moves them for the fair [Rules]. The error is that of [Game.Check], or [ErrGameOver].
func (g *Game) Play(m Move) (Change, error) {
	if err := g.Check(m); err != nil {
		return Change{}, err
	}
	if g.state != Playing {
		return Change{}, ErrGameOver
	}
	switch m.Action {
	case Reveal:
		return g.reveal(m.Cell), nil
	case Chord:
		return g.chord(m.Cell), nil
	case Resign:
		return Change{Outcome: Applied, Area: g.end(Resigned)}, nil
	default:
		return g.mark(m), nil
	}
}

func (g *Game) reveal(c Cell) Change {
	b, bit := g.locate(c)
	switch {
	case b.open&bit != 0:
		return Change{Outcome: AlreadyOpen}
	case b.flag&bit != 0:
		return Change{Outcome: Flagged}
	}
	if !g.dealt {
		g.deal([]byte(g.spec.Seed), c)
	}
	return Change{Outcome: Applied, Area: g.uncover(c.rect())}
}

func (g *Game) chord(c Cell) Change {
	if !g.canChord(c) {
		return Change{Outcome: NoChord}
	}
	area := g.uncover(g.around(c))
	if area.Empty() {
		return Change{Outcome: NoChord}
	}
	return Change{Outcome: Applied, Area: area}
}

// canChord reports whether c is an open safe cell with as many flags as mines around it.
func (g *Game) canChord(c Cell) bool {
	b, bit := g.locate(c)
	mines, flags := g.countAround(c)
	return b.open&^b.mine&bit != 0 && mines == flags
}

// Targets returns the cells that m would reveal before any flood, in reading order.
// There are none unless m is a reveal or a chord that would be [Applied]. They
// follow from the visible board alone.
func (g *Game) Targets(m Move) []Cell {
	if g.state != Playing || g.Check(m) != nil {
		return nil
	}
	var area Rect
	switch {
	case m.Action == Reveal:
		area = m.rect()
	case m.Action == Chord && g.canChord(m.Cell):
		area = g.around(m.Cell)
	}
	var targets []Cell
	for c := range area.cells {
		if b, bit := g.locate(c); (b.open|b.flag)&bit == 0 {
			targets = append(targets, c)
		}
	}
	return targets
}

// uncover reveals the hidden, unflagged cells of targets, and returns what changed.
func (g *Game) uncover(targets Rect) Rect {
	exploded := 0
	for c := range targets.cells {
		b, bit := g.locate(c)
		if b.mine&^(b.flag|b.open)&bit != 0 {
			exploded++
		}
	}
	opened, area := g.flood(targets)
	safe := opened - exploded
	g.safeCellsLeft -= safe
	g.exploded += exploded
	switch {
	case g.LivesLeft() == 0:
		return area.Union(g.end(Lost))
	case g.safeCellsLeft == 0 && safe > 0:
		return area.Union(g.end(Won))
	default:
		return area
	}
}

func (g *Game) mark(m Move) Change {
	b, bit := g.locate(m.Cell)
	if b.open&bit != 0 {
		return Change{Outcome: AlreadyOpen}
	}
	flag, question := b.flag&^bit, b.question&^bit
	switch m.Action {
	case Flag:
		flag |= bit
	case Question:
		question |= bit
	}
	switch {
	case flag > b.flag:
		g.flags++
	case flag < b.flag:
		g.flags--
	case question == b.question:
		return Change{Outcome: SameMark}
	}
	b.flag, b.question = flag, question
	return Change{Outcome: Applied, Area: m.rect()}
}

// end finishes the game, and returns the area of the mines and wrong flags that
// this shows.
func (g *Game) end(state State) Rect {
	g.state = state
	if !g.showsMines() {
		return Rect{}
	}
	return g.enclose(func(b *block) uint64 { return (b.mine ^ b.flag) &^ b.open })
}
