package gamelog

import (
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// This file makes all that callers see of a game. None of it depends on where hidden mines
// lie before the game's end. The engine numbers actions, outcomes and first reveals as the
// contract does, and states from 0.

// Snapshot renders the whole game.
func (p *Position) Snapshot() *pb.Game {
	return &pb.Game{
		WatchId:     p.setup.watchID,
		Rows:        int32(p.game.Rows()),
		Cols:        int32(p.game.Cols()),
		Mines:       new(int32(p.game.Mines())),
		Board:       p.game.Board(),
		Progress:    p.progress(),
		NoGuess:     p.setup.NoGuess,
		Difficulty:  p.setup.Difficulty,
		Forked:      p.setup.Forked,
		Rules:       rulesProto(p.setup.Rules),
		CreateTime:  timestamppb.New(p.setup.Created),
		UpdateTime:  timestamppb.New(p.updated),
		FirstReveal: pb.FirstReveal(p.setup.Spec.Promise()),
		Start:       CellProto(p.start),
	}
}

// renderBytes estimates the memory that it takes to describe p with the cells of area.
func (p *Position) renderBytes(area engine.Rect) int {
	bytes := TextBytes(area.Rows, area.Cols)
	if p.over() {
		bytes = max(bytes, BoardBytes(p.setup.Spec)) // for the summary's 3BV
	}
	return bytes
}

// update returns the change that led here from version base, within area.
func (p *Position) update(base int, area engine.Rect) *pb.Update {
	update := &pb.Update{BaseVersion: new(int32(base)), Progress: p.progress()}
	if rows := p.game.Region(area); rows != nil {
		update.Patch = &pb.Patch{Row: new(int32(area.Row)), Col: new(int32(area.Col)), Board: rows}
	}
	return update
}

// event describes the move that was just played, as watchers see it.
func (p *Position) event(move engine.Move, player string, change engine.Change) *pb.Update {
	update := p.update(p.version-1, change.Area)
	update.Move, update.Player, update.Time = MoveProto(move), player, timestamppb.New(p.updated)
	return update
}

func (p *Position) progress() *pb.Progress {
	numbers := [...]int32{int32(p.version), int32(p.game.SafeCellsLeft()), int32(p.game.MinesLeft())} // one allocation
	progress := &pb.Progress{
		State:         pb.State_STATE_PLAYING + pb.State(p.game.State()),
		Version:       &numbers[0],
		SafeCellsLeft: &numbers[1],
		MinesLeft:     &numbers[2],
	}
	if p.setup.Rules.Lives > 0 {
		progress.LivesLeft = new(int32(p.game.LivesLeft()))
	}
	if !p.started.IsZero() {
		progress.StartTime = timestamppb.New(p.started)
	}
	if p.over() {
		progress.Summary = p.summary()
	}
	return progress
}

func (p *Position) summary() *pb.Summary {
	summary := &pb.Summary{Duration: durationpb.New(0), TimedOut: p.game.TimedOut()}
	if !p.started.IsZero() {
		summary.Duration = durationpb.New(p.updated.Sub(p.started))
	}
	if p.withholdsMines() {
		return summary
	}
	if p.game.Dealt() {
		summary.Bbbv = new(int32(p.game.BBBV()))
	}
	if p.setup.SecretSeed {
		summary.Seed = p.setup.Spec.Seed
	}
	return summary
}

// withholdsMines reports whether the rules keep the mines hidden even after the end.
func (p *Position) withholdsMines() bool {
	return p.setup.Rules.KeepMinesHidden && p.game.State() != engine.Won
}

// rulesProto returns nil for the classic rules.
func rulesProto(rules engine.Rules) *pb.Rules {
	rules.KeepMinesHidden = false // the contract has it in the request alone
	if rules == (engine.Rules{}) {
		return nil
	}
	result := &pb.Rules{
		Lives:                 int32(rules.Lives),
		StartClockAtFirstMove: rules.StartClockAtFirstMove,
		ForgiveForcedGuesses:  rules.ForgiveForcedGuesses,
		PunishNeedlessGuesses: rules.PunishNeedlessGuesses,
	}
	if rules.TimeLimit != 0 {
		result.TimeLimit = durationpb.New(rules.TimeLimit)
	}
	return result
}

// MoveProto returns nil for a time-out.
func MoveProto(move engine.Move) *pb.Move {
	switch move.Action {
	case timeOut.Action:
		return nil
	case engine.Resign:
		return &pb.Move{Action: pb.Action_ACTION_RESIGN}
	}
	return &pb.Move{Action: pb.Action(move.Action), Row: new(int32(move.Row)), Col: new(int32(move.Col))}
}

// CellProto returns nil for nil.
func CellProto(cell *engine.Cell) *pb.Cell {
	if cell == nil {
		return nil
	}
	return &pb.Cell{Row: new(int32(cell.Row)), Col: new(int32(cell.Col))}
}
