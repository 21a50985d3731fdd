package games

import (
	"fmt"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A position is a game at one version. Live moves and replays both go through
// play, which is why they cannot disagree.
type position struct {
	key    store.Key
	header *store.Header
	game   *engine.Game

	version int
	start   *engine.Cell // the protected cell, once it is known
	started time.Time    // zero until the clock starts
	moved   time.Time    // the time of the last move, or of the creation
	summary *Summary     // worked out on first use
}

// timeOut is the move that stands for the time running out.
var timeOut = engine.Move{}

// newPosition returns a game at version 0. If board is empty, the first reveal deals.
func newPosition(key store.Key, header *store.Header, board store.Board) (*position, error) {
	game, err := newEngineGame(header, board)
	if err != nil {
		return nil, fmt.Errorf("%w: its header: %v", store.ErrCorrupt, err) //nolint:errorlint // the caller's input is not at fault
	}
	p := &position{key: key, header: header, game: game, start: header.Start, moved: header.Created}
	if p.beginsOpen() && !header.Rules.StartClockAtFirstMove {
		p.started = header.Created
	}
	return p, nil
}

func newEngineGame(header *store.Header, board store.Board) (game *engine.Game, err error) {
	if board.Empty() {
		game, err = engine.New(header.Spec)
	} else {
		game, err = board.Game(header.Spec.Rows, header.Spec.Cols)
	}
	if err != nil {
		return nil, err
	}
	if err := game.SetRules(header.Rules); err != nil {
		return nil, err
	}
	if header.Start != nil {
		_, err = game.Reveal(header.Start.Row, header.Start.Col)
	}
	return game, err
}

// beginsOpen reports whether the game has open cells at version 0.
func (p *position) beginsOpen() bool { return p.header.Start != nil || p.header.Board.Open != nil }

// protectsFirstReveal reports whether the game's first reveal is a move, and is promised no mine.
func (p *position) protectsFirstReveal() bool {
	return !p.beginsOpen() && p.header.Spec.Promise() != engine.FirstRevealUnprotected
}

func (p *position) clone() *position {
	c := *p
	c.game = p.game.Clone()
	return &c
}

func (p *position) over() bool { return p.game.State() != engine.Playing }

// play makes a move, or ends the game if the move is [timeOut].
func (p *position) play(move engine.Move, at time.Time) (engine.Change, error) {
	if move == timeOut {
		change, err := p.game.TimeOut()
		if err == nil {
			p.version++
		}
		return change, err
	}
	change, err := p.game.Play(move)
	if change.Outcome != engine.Applied {
		return change, err
	}
	p.version++
	p.moved = at
	startsClock := p.started.IsZero() && (p.beginsOpen() || move.Action == engine.Reveal)
	if startsClock {
		p.started = at
		if p.protectsFirstReveal() {
			p.start = &engine.Cell{Row: move.Row, Col: move.Col}
		}
	}
	return change, nil
}

// deadline returns when the game's time runs out, or zero if no time is running out.
func (p *position) deadline() time.Time {
	if p.header.Rules.TimeLimit == 0 || p.started.IsZero() || p.over() {
		return time.Time{}
	}
	return p.started.Add(p.header.Rules.TimeLimit)
}

// updated returns when this version was made.
func (p *position) updated() time.Time {
	if p.game.TimedOut() {
		return p.started.Add(p.header.Rules.TimeLimit)
	}
	return p.moved
}

// expires returns when the game expires unless it moves again; zero is never. A time-out
// does not put that off, or a game's life would depend on whether somebody looked at it.
func (p *position) expires() time.Time {
	if p.header.Retention == 0 {
		return time.Time{}
	}
	return p.moved.Add(p.header.Retention).Truncate(time.Microsecond)
}

func (p *position) gameOverError() error {
	if p.game.TimedOut() {
		return fmt.Errorf("%w: its time ran out at version %d", engine.ErrGameOver, p.version)
	}
	return fmt.Errorf("%w: it was %v at version %d", engine.ErrGameOver, p.game.State(), p.version)
}

// renderBytes estimates the memory that it takes to describe p with the cells of area.
func (p *position) renderBytes(area engine.Rect) int {
	bytes := TextBytes(area.Rows, area.Cols)
	if p.over() {
		bytes = max(bytes, BoardBytes(p.header.Spec)) // for the summary's 3BV
	}
	return bytes
}

func (p *position) view() View {
	return View{
		WatchID:     WatchID(p.key),
		Rows:        p.game.Rows(),
		Cols:        p.game.Cols(),
		Mines:       p.game.Mines(),
		Board:       p.game.Board(),
		Progress:    p.progress(),
		NoGuess:     p.header.NoGuess,
		Difficulty:  p.header.Difficulty,
		Rules:       p.header.Rules,
		Updated:     p.updated(),
		Created:     p.header.Created,
		FirstReveal: p.header.Spec.Promise(),
		Start:       p.start,
	}
}

// update returns the change that led here from version base, within area.
func (p *position) update(base int, area engine.Rect) Update {
	return Update{
		BaseVersion: base,
		Progress:    p.progress(),
		Patch:       p.game.Region(area),
		Corner:      engine.Cell{Row: area.Row, Col: area.Col},
	}
}

// event describes the move that was just played.
func (p *position) event(move engine.Move, player string, change engine.Change) Event {
	return Event{Update: p.update(p.version-1, change.Area), Move: move, Player: player, Time: p.updated()}
}

func (p *position) progress() Progress {
	if p.over() && p.summary == nil {
		p.summary = p.summarize()
	}
	return Progress{
		State:         p.game.State(),
		Version:       p.version,
		SafeCellsLeft: p.game.SafeCellsLeft(),
		MinesLeft:     p.game.MinesLeft(),
		LivesLeft:     p.game.LivesLeft(),
		HasLives:      p.header.Rules.Lives > 0,
		Started:       p.started,
		Summary:       p.summary,
	}
}

func (p *position) summarize() *Summary {
	s := Summary{TimedOut: p.game.TimedOut()}
	if !p.started.IsZero() {
		s.Duration = p.updated().Sub(p.started)
	}
	if p.header.Rules.KeepMinesHidden && p.game.State() != engine.Won {
		return &s
	}
	if p.game.Dealt() {
		s.BBBV = new(p.game.BBBV())
	}
	if p.header.SecretSeed {
		s.Seed = p.header.Spec.Seed
	}
	return &s
}
