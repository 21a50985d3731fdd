package gamelog

import (
	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// At returns the game at a version that l holds, by replaying from a checkpoint. It
// takes time in proportion to the board.
func (l *Log) At(version int) *Position { return l.replayTo(version).Position }

// Events returns the event after a version, which must not be the latest, and those after
// it that fit in a limit of bytes.
func (l *Log) Events(version, limit int) []*pb.Update {
	r := l.replayTo(version)
	var events []*pb.Update
	for {
		limit -= l.EventBytes(r.version)
		move, change := r.step()
		events = append(events, r.event(move, l.players[l.entries[r.entry].player], change))
		if r.version == len(l.steps) || l.EventBytes(r.version) > limit {
			return events
		}
	}
}

// EventBytes estimates the memory of the event after a version.
func (l *Log) EventBytes(version int) int { return l.steps[version].eventBytes() }

// A replay walks through a log, one version at a time.
type replay struct {
	*Position
	log   *Log
	entry int // the index of the entry of the last step, or of the next before the first
}

// replayTo starts from the last checkpoint that is not past version, or from version 0. It
// uses the log's latest mines, which fit all that was shown at any version.
func (l *Log) replayTo(version int) (r replay) {
	var err error
	if c := l.checkpoints.before(version); c != nil {
		r.Position = &Position{setup: l.setup, timeline: c.timeline}
		r.game, err = l.setup.newGame(c.cells, l.mines)
	} else {
		r.Position, err = l.setup.firstPosition(l.mines)
	}
	if err != nil {
		panic(err) // the header and the mines each made a position when they were added
	}
	r.log, r.entry = l, l.entryAt(r.version)
	for r.version < version {
		r.step()
	}
	return r
}

// step makes the next version, which the log must hold.
func (r *replay) step() (engine.Move, engine.Change) {
	if int(r.log.entries[r.entry].end) == r.version {
		r.entry++
	}
	move := r.log.steps[r.version].move()
	change, _ := r.play(move, r.log.entries[r.entry].time())
	if change.Outcome != engine.Applied {
		panic("a stored game's last mines do not fit its earlier moves")
	}
	return move, change
}
