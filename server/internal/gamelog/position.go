package gamelog

import (
	"time"

	"github.com/minesweeper/minesweeper/engine"
)

// A Position is a game at one version. Any number of goroutines may read it, but a
// [Draft] needs it alone.
type Position struct {
	setup *setup
	game  *engine.Game
	timeline
}

// A timeline is what a position knows besides its board.
type timeline struct {
	version int
	start   *engine.Cell // the protected cell, once it is known
	started time.Time    // zero until the clock starts
	updated time.Time    // when this version was made
}

// Status is what a caller needs to know of a game without its board.
type Status struct {
	Version int
	Over    bool
	// ShowsMines tells that the game is over, and that its board shows where the mines lie.
	ShowsMines bool
	// Deadline is when its time runs out, and Expires is when it is to be removed, unless
	// a move comes first. Each is zero if it will not come.
	Deadline, Expires time.Time
}

// timeOut is the move that stands for the time running out.
var timeOut = engine.Move{}

// firstPosition returns the game at version 0. If mines is nil, the first reveal deals.
func (s *setup) firstPosition(mines []byte) (*Position, error) {
	game, err := s.newGame(s.Board, mines)
	if err != nil {
		return nil, err
	}
	p := &Position{setup: s, game: game, timeline: timeline{start: s.Start, updated: s.Created}}
	if s.beginsOpen() && !s.Rules.StartClockAtFirstMove {
		p.started = s.Created
	}
	if s.Start != nil {
		_, err = game.Reveal(s.Start.Row, s.Start.Col)
	}
	return p, err
}

// newGame returns a board with the open cells and marks of cells, over the given mines.
func (s *setup) newGame(cells engine.Bitmaps, mines []byte) (*engine.Game, error) {
	cells.Mines = mines
	game, err := engine.FromBitmaps(s.Spec, cells)
	if err != nil {
		return nil, err
	}
	return game, game.SetRules(s.Rules)
}

// Clone returns a copy that no draft on p changes.
func (p *Position) Clone() *Position {
	c := *p
	c.game = p.game.Clone()
	return &c
}

// Is reports whether p is what l.At(version) would return.
func (p *Position) Is(l *Log, version int) bool { return p.setup == l.setup && p.version == version }

// Game returns the board, with its hidden mines. A move on it leaves p of no use.
func (p *Position) Game() *engine.Game { return p.game }

func (p *Position) over() bool { return p.game.State() != engine.Playing }

// play makes a move on the mines as they lie, or ends the game if the move is [timeOut].
func (p *Position) play(move engine.Move, at time.Time) (change engine.Change, err error) {
	if move == timeOut {
		change, err = p.game.TimeOut()
	} else {
		change, err = p.game.Play(move)
	}
	if change.Outcome == engine.Applied {
		p.advance(move, at)
	}
	return change, err
}

// advance moves the timeline past a move that has applied. Live moves and replays both
// come here.
func (p *Position) advance(move engine.Move, at time.Time) {
	p.version++
	p.updated = at
	if move == timeOut {
		p.updated = p.started.Add(p.setup.Rules.TimeLimit) // the stored time is rounded
	}
	startsClock := p.started.IsZero() && (p.setup.beginsOpen() || move.Action == engine.Reveal)
	if startsClock {
		p.started = at
		if p.setup.ProtectsFirstReveal() {
			p.start = &engine.Cell{Row: move.Row, Col: move.Col}
		}
	}
}

// Status returns where the game stands. Retention counts from the deadline while a clock
// runs. A time-out is dated at that deadline, so a game's life does not depend on whether
// somebody looked at it.
func (p *Position) Status() Status {
	status := Status{Version: p.version, Over: p.over()}
	status.ShowsMines = status.Over && p.game.Dealt() && !p.withholdsMines()
	lastActive := p.updated
	if limit := p.setup.Rules.TimeLimit; limit > 0 && !p.started.IsZero() && !status.Over {
		status.Deadline = p.started.Add(limit)
		lastActive = status.Deadline
	}
	if p.setup.Retention > 0 {
		status.Expires = lastActive.Add(p.setup.Retention).Truncate(time.Microsecond)
	}
	return status
}
