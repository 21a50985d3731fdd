// Package review looks back over a finished game by playing it again: its
// statistics, what each player did, and the moves that took a chance.
package review

import (
	"context"
	"errors"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// The limits of the contract, which keep a reply under 4 MiB.
const (
	maxPlayers = 10_000
	maxGuesses = 10_000
)

// A Reviewer goes through a game's moves one by one, so that its caller can spread the
// work over slots. A method that fails with the error of ctx has changed nothing, and may
// be called again.
type Reviewer struct {
	log     *gamelog.Log
	game    *engine.Game
	version int
	// protected tells that the next reveal is the first, and was promised no mine.
	protected bool
	// tracker is nil if no more guesses can be reported.
	tracker *solver.Tracker

	bbbvAtStart int
	players     map[string]*pb.PlayerStats
	report      *pb.ReviewGameResponse
}

// Bytes estimates the memory of a game's review, with the log that it keeps in use.
func Bytes(log *gamelog.Log) int {
	const (
		trackerBytesPerCell = 64
		trackerBytes        = 256 << 10
		bytesPerItem        = 512 // a player or a guess, as a message and encoded
	)
	spec, moves := log.Header().Spec, log.Moves()
	bytes := log.Bytes() + bytesPerItem*(min(moves, maxPlayers)+min(moves, maxGuesses))
	if cells := spec.Rows * spec.Cols; cells <= solver.MaxCells {
		bytes += trackerBytes + trackerBytesPerCell*cells
	}
	return bytes
}

// New starts the review of a game that has ended.
func New(log *gamelog.Log) (r *Reviewer, err error) {
	game := log.At(0).Game()
	r = &Reviewer{
		log:       log,
		game:      game,
		protected: log.Header().ProtectsFirstReveal(),
		players:   map[string]*pb.PlayerStats{},
		report:    &pb.ReviewGameResponse{},
	}
	cells := game.Rows() * game.Cols()
	if game.SafeCellsLeft()+game.Mines() < cells {
		r.bbbvAtStart = game.Stats().BBBVSolved
	}
	if cells > solver.MaxCells {
		r.report.GuessesIncomplete = true
		return r, nil
	}
	r.tracker, err = solver.NewTracker(game.Board(), game.Mines())
	return r, err
}

// PlayNext adds the next of the log's moves.
func (r *Reviewer) PlayNext(ctx context.Context) error {
	move, player := r.log.Move(r.version)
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
		r.addGuess(&pb.Guess{
			Version:           number(r.version),
			Move:              gamelog.MoveProto(move),
			Player:            player,
			MineProbability:   new(risk.MineProbability),
			LowestProbability: new(risk.LowestProbability),
			Exploded:          exploded > 0,
			SafeCell:          gamelog.CellProto(risk.SafeCell),
			MinesMoved:        r.log.MinesMoved(r.version - 1),
		})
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

func number(n int) *int32 { return new(int32(n)) }

func opensCells(move engine.Move) bool {
	return move.Action == engine.Reveal || move.Action == engine.Chord
}

// judge returns the risk of a move that is about to be made, or zero if that is unknown.
func (r *Reviewer) judge(ctx context.Context, move engine.Move) (solver.Risk, error) {
	if r.tracker == nil || r.protected || !opensCells(move) {
		return solver.Risk{}, nil
	}
	risk, err := r.tracker.Risk(ctx, append([]engine.Cell{move.Cell}, r.game.Targets(move)...))
	if errors.Is(err, solver.ErrTooHard) {
		r.report.GuessesIncomplete = true
		return solver.Risk{}, nil
	}
	return risk, err
}

func (r *Reviewer) addGuess(guess *pb.Guess) {
	if len(r.report.Guesses) == maxGuesses {
		r.report.GuessesIncomplete = true
		r.tracker = nil
		return
	}
	r.report.Guesses = append(r.report.Guesses, guess)
}

// credit adds a move to its player's counts.
func (r *Reviewer) credit(name string, action engine.Action, opened, exploded int) {
	player := r.players[name]
	if player == nil {
		if len(r.players) == maxPlayers {
			return
		}
		player = &pb.PlayerStats{Player: name, Reveals: number(0), Chords: number(0), Marks: number(0), CellsOpened: number(0), MinesExploded: number(0)}
		r.players[name] = player
		r.report.Players = append(r.report.Players, player)
	}
	switch action {
	case engine.Reveal:
		*player.Reveals++
	case engine.Chord:
		*player.Chords++
	case engine.Flag, engine.Question, engine.Unmark:
		*player.Marks++
	}
	*player.CellsOpened += int32(opened)
	*player.MinesExploded += int32(exploded)
}

// Report returns the review, once every move has been played. A time-out is no move, and
// changes nothing that a review holds.
func (r *Reviewer) Report(ctx context.Context) (*pb.ReviewGameResponse, error) {
	if !r.log.Status().ShowsMines {
		return r.report, nil
	}
	stats := r.game.Stats()
	r.report.Board = &pb.BoardStats{
		Bbbv:        number(stats.BBBV),
		BbbvSolved:  number(stats.BBBVSolved),
		BbbvAtStart: number(r.bbbvAtStart),
		Openings:    number(stats.Openings),
		Islands:     number(stats.Islands),
	}
	if r.game.Rows()*r.game.Cols() > solver.MaxCells {
		return r.report, nil
	}
	zini, err := solver.ZiNi(ctx, r.game.Layout())
	r.report.Board.Zini = number(zini)
	return r.report, err
}
