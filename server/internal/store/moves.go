package store

import "github.com/minesweeper/minesweeper/engine"

// Moves is a queue of moves in their stored form. A decoded record's moves share its
// data.
type Moves struct {
	count int
	data  []byte
}

// Len returns how many moves are left.
func (m *Moves) Len() int { return m.count }

// Add puts a move at the end.
func (m *Moves) Add(move engine.Move) {
	e := encoder{data: m.data}
	e.numbers(int(move.Action), move.Row, move.Col)
	m.count, m.data = m.count+1, e.data
}

// Next takes the first move. There must be one.
func (m *Moves) Next() engine.Move {
	d := decoder{rest: m.data}
	move := d.move()
	m.count, m.data = m.count-1, d.rest
	return move
}

func (d *decoder) move() engine.Move {
	return engine.Move{
		Action: engine.Action(d.number(int(engine.Resign))),
		Cell:   engine.Cell{Row: d.number(engine.MaxSide), Col: d.number(engine.MaxSide)},
	}
}

func (d *decoder) moves() Moves {
	count := d.number(len(d.rest))
	check := *d
	for range count {
		check.move()
	}
	if check.err != nil {
		*d = check
		return Moves{}
	}
	return Moves{count: count, data: d.take(len(d.rest) - len(check.rest))}
}
