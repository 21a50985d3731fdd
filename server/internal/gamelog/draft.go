package gamelog

import (
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A Draft is the moves of one record, made on a position but not yet in any log. It
// changes the position as it goes, so after an error neither is of any use.
type Draft struct {
	position *Position
	record   Record
	steps    []step
	work     int // the cost of replaying the steps, in moves
	events   *EventBuffer
}

// Record returns what to store, or nil if no move has applied.
func (d *Draft) Record() *Record {
	if len(d.steps) == 0 {
		return nil
	}
	return &d.record
}

// Position returns the game after the draft's moves.
func (d *Draft) Position() *Position { return d.position }

// TimeOut ends a game whose clock is running. Its record is the same whoever makes it,
// and whenever.
func (p *Position) TimeOut(events *EventBuffer) (Draft, error) {
	return p.Replay(Record{Time: p.Status().Deadline, Nonce: p.setup.Nonce, TimeOut: true}, events)
}

// Replay makes the moves of a stored record, and fails if they do not fit the position.
func (p *Position) Replay(record Record, events *EventBuffer) (Draft, error) {
	if record.Mines != nil {
		game, err := p.setup.newGame(p.game.Bitmaps(), record.Mines)
		if err != nil {
			return Draft{}, err
		}
		p.game = game
	}
	moves := record.Moves
	if record.TimeOut {
		moves = append(moves, timeOut)
	}
	if len(moves) == 0 {
		return Draft{}, fmt.Errorf("the record after version %d has no move", p.version)
	}
	d := Draft{position: p, record: record, steps: make([]step, 0, len(moves)), events: events}
	for _, move := range moves {
		hiddenBefore := p.game.SafeCellsLeft()
		change, _ := p.play(move, record.Time)
		if change.Outcome != engine.Applied {
			return Draft{}, fmt.Errorf("the move after version %d does not apply", p.version)
		}
		d.addStep(move, change, hiddenBefore)
	}
	return d, nil
}

// addStep notes a move that has just applied. hiddenBefore is how many safe cells were
// hidden before it.
func (d *Draft) addStep(move engine.Move, change engine.Change, hiddenBefore int) {
	const (
		cellsFloodedPerMove = 64
		eventOverhead       = 96 // about what an event takes besides its patch and its player
	)
	p := d.position
	d.work += 1 + (hiddenBefore-p.game.SafeCellsLeft())/cellsFloodedPerMove
	size := eventOverhead + len(d.record.Player) + p.renderBytes(change.Area)
	added := step{
		row:       uint16(move.Row),
		col:       uint16(move.Col),
		action:    move.Action,
		eventSize: uint16((size + eventSizeUnit - 1) / eventSizeUnit),
	}
	d.steps = append(d.steps, added)
	d.events.Free -= added.eventBytes() // so once an event does not fit, none after it does
	if d.events.Free >= 0 {
		d.events.Events = append(d.events.Events, p.event(move, d.record.Player, change))
	}
}

// An EventBuffer collects the first events of some drafts, which spares their watchers a
// replay.
type EventBuffer struct {
	Events []*pb.Update
	// Free is how many more bytes of events it takes.
	Free int
}
