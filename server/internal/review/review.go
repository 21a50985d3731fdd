// Package review looks back over a finished game by playing it again: its
// statistics, what each player did, and the moves that took a chance.
//
// Only [Report.Board] depends on mines that the players were not shown.
package review

import (
	"context"
	"errors"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// The limits of the contract, which keep a reply under 4 MiB.
const (
	MaxPlayers = 10_000
	MaxGuesses = 10_000
)

// Report is the review of a game.
type Report struct {
	// Board is nil if the game was never dealt, or if its rules keep its mines hidden.
	Board *Board
	// Players is in the order of their first moves.
	Players []Player
	Guesses []Guess
	// GuessesIncomplete tells that some guesses may be missing.
	GuessesIncomplete bool
}

// Board is the statistics of the board at the game's end.
type Board struct {
	engine.Stats
	// BBBVAtStart is the part of BBBVSolved that was open at version 0.
	BBBVAtStart int
	// ZiNi is nil if the board is too large for the solver.
	ZiNi *int
}

// Player is what one player did.
type Player struct {
	Name                       string
	Reveals, Chords, Marks     int
	CellsOpened, MinesExploded int
}

// Guess is a reveal or a chord that the visible board did not prove safe.
type Guess struct {
	solver.Risk
	// Version is the one that the move made.
	Version  int
	Move     engine.Move
	Player   string
	Exploded bool
}

// A Reviewer is given a game's moves one by one, so that its caller can spread the
// work over slots.
type Reviewer struct {
	game    *engine.Game
	version int
	// protected tells that the next reveal is the first, and was promised no mine.
	protected bool
	// tracker is nil if no more guesses can be reported.
	tracker *solver.Tracker

	bbbvAtStart int
	playerIndex map[string]int // into report.Players
	report      Report
}

// New starts the review of a game at version 0, which it takes over. protected tells
// that the first reveal is still to come, and is promised no mine.
func New(game *engine.Game, protected bool) (*Reviewer, error) {
	r := &Reviewer{game: game, protected: protected, playerIndex: map[string]int{}}
	cells := game.Rows() * game.Cols()
	if game.SafeCellsLeft()+game.Mines() < cells {
		r.bbbvAtStart = game.Stats().BBBVSolved
	}
	if cells > solver.MaxCells {
		r.report.GuessesIncomplete = true
		return r, nil
	}
	var err error
	r.tracker, err = solver.NewTracker(game.Board(), game.Mines())
	return r, err
}

// Play adds the move that made the next version. If it fails with the error of ctx, it
// has changed nothing, and may be called again.
func (r *Reviewer) Play(ctx context.Context, move engine.Move, player string) error {
	risk, err := r.judge(ctx, move)
	if err != nil {
		return err
	}
	safeBefore, explodedBefore := r.game.SafeCellsLeft(), r.game.MinesExploded()
	change, err := r.game.Play(move)
	if err != nil {
		return err
	}
	r.version++
	exploded := r.game.MinesExploded() - explodedBefore
	r.credit(player, move.Action, safeBefore-r.game.SafeCellsLeft(), exploded)
	if risk.MineProbability > 0 {
		r.addGuess(Guess{Risk: risk, Version: r.version, Move: move, Player: player, Exploded: exploded > 0})
	}
	if !opensCells(move) {
		return nil
	}
	r.protected = false
	if r.tracker == nil || r.game.State() != engine.Playing {
		return nil
	}
	return r.tracker.Update(engine.Cell{Row: change.Area.Row, Col: change.Area.Col}, r.game.Region(change.Area))
}

func opensCells(move engine.Move) bool {
	return move.Action == engine.Reveal || move.Action == engine.Chord
}

// judge returns the risk of a move that is about to be made, or zero if that is unknown.
func (r *Reviewer) judge(ctx context.Context, move engine.Move) (solver.Risk, error) {
	if r.tracker == nil || r.protected || !opensCells(move) {
		return solver.Risk{}, nil
	}
	risk, err := r.tracker.RiskAt(ctx, move.Cell, r.game.Targets(move))
	if errors.Is(err, solver.ErrTooHard) {
		r.report.GuessesIncomplete = true
		return solver.Risk{}, nil
	}
	return risk, err
}

func (r *Reviewer) addGuess(guess Guess) {
	if len(r.report.Guesses) == MaxGuesses {
		r.report.GuessesIncomplete = true
		r.tracker = nil
		return
	}
	r.report.Guesses = append(r.report.Guesses, guess)
}

// credit adds a move to its player's counts.
func (r *Reviewer) credit(name string, action engine.Action, opened, exploded int) {
	i, known := r.playerIndex[name]
	if !known {
		i = len(r.report.Players)
		if i == MaxPlayers {
			return
		}
		r.playerIndex[name] = i
		r.report.Players = append(r.report.Players, Player{Name: name})
	}
	player := &r.report.Players[i]
	switch action {
	case engine.Reveal:
		player.Reveals++
	case engine.Chord:
		player.Chords++
	case engine.Flag, engine.Question, engine.Unmark:
		player.Marks++
	}
	player.CellsOpened += opened
	player.MinesExploded += exploded
}

// Report returns the review, once every move has been played. A time-out is no move,
// and changes nothing that a review holds. It fails only with the error of ctx.
func (r *Reviewer) Report(ctx context.Context) (Report, error) {
	report := r.report
	withheld := r.game.Rules().KeepMinesHidden && r.game.State() != engine.Won
	if !r.game.Dealt() || withheld {
		return report, nil
	}
	report.Board = &Board{Stats: r.game.Stats(), BBBVAtStart: r.bbbvAtStart}
	if r.game.Rows()*r.game.Cols() > solver.MaxCells {
		return report, nil
	}
	zini, err := solver.ZiNi(ctx, r.game.Layout())
	report.Board.ZiNi = &zini
	return report, err
}
