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

// newPosition returns a game at version 0. If board is empty, the first reveal deals.
func newPosition(key store.Key, header *store.Header, board store.Board) (*position, error) {
	p := &position{key: key, header: header, start: header.Start, moved: header.Created}
	var err error
	if board.Empty() {
		p.game, err = engine.New(header.Spec)
	} else {
		p.game, err = board.Game(header.Spec.Rows, header.Spec.Cols)
	}
	if err == nil {
		err = p.game.SetRules(header.Rules)
	}
	if err == nil && p.start != nil {
		_, err = p.game.Reveal(p.start.Row, p.start.Col)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: its header: %v", store.ErrCorrupt, err) //nolint:errorlint // the caller's input is not at fault
	}
	if p.start != nil || board.Open != nil {
		p.started = header.Created
	}
	return p, nil
}

func (p *position) clone() *position {
	c := *p
	c.game = p.game.Clone()
	return &c
}

func (p *position) over() bool { return p.game.State() != engine.Playing }

func (p *position) play(move engine.Move, at time.Time) (engine.Change, error) {
	change, err := p.game.Play(move)
	if change.Outcome != engine.Applied {
		return change, err
	}
	p.version++
	p.moved = at
	if move.Action == engine.Reveal && p.started.IsZero() {
		p.started = at
		if p.header.Spec.Promise() != engine.FirstRevealUnprotected {
			p.start = &engine.Cell{Row: move.Row, Col: move.Col}
		}
	}
	return change, nil
}

// expires returns when the game expires unless it moves again; zero is never.
func (p *position) expires() time.Time {
	if p.header.Retention == 0 {
		return time.Time{}
	}
	return p.moved.Add(p.header.Retention).Truncate(time.Microsecond)
}

func expired(expires time.Time) bool { return !expires.IsZero() && !time.Now().Before(expires) }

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
		Created:     p.header.Created,
		FirstReveal: p.header.Spec.Promise(),
		Start:       p.start,
	}
}

// update returns the change that led here from version base, within area.
func (p *position) update(base int, area engine.Rect) Update {
	return Update{base, p.progress(), p.game.Region(area), engine.Cell{Row: area.Row, Col: area.Col}}
}

// turn describes the move that was just played.
func (p *position) turn(move engine.Move, player string, change engine.Change) Turn {
	return Turn{p.update(p.version-1, change.Area), move, player, p.moved}
}

func (p *position) progress() Progress {
	if p.over() && p.summary == nil {
		p.summary = p.summarize()
	}
	return Progress{p.game.State(), p.version, p.game.SafeCellsLeft(), p.game.MinesLeft(), p.started, p.summary}
}

func (p *position) summarize() *Summary {
	var s Summary
	if !p.started.IsZero() {
		s.Duration = p.moved.Sub(p.started)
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
