package api

import (
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// The engine numbers actions, outcomes and first reveals as the contract does, and
// states from 0.

func number(n int) *int32 { return new(int32(n)) }

func gameProto(view *gamelog.View) *pb.Game {
	if view == nil {
		return nil
	}
	return &pb.Game{
		WatchId:     view.WatchID,
		Rows:        int32(view.Rows),
		Cols:        int32(view.Cols),
		Mines:       number(view.Mines),
		Board:       view.Board,
		Progress:    progressProto(&view.Progress),
		NoGuess:     view.NoGuess,
		Forked:      view.Forked,
		Difficulty:  pb.Difficulty(view.Difficulty),
		CreateTime:  timestamppb.New(view.Created),
		FirstReveal: pb.FirstReveal(view.FirstReveal),
		Start:       cellProto(view.Start),
		Rules:       rulesProto(view.Rules),
		UpdateTime:  timestamppb.New(view.Updated),
	}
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

func updateProto(update *gamelog.Update) *pb.Update {
	result := &pb.Update{Progress: progressProto(&update.Progress), BaseVersion: number(update.BaseVersion)}
	if update.Patch != nil {
		result.Patch = &pb.Patch{Row: number(update.Corner.Row), Col: number(update.Corner.Col), Board: update.Patch}
	}
	return result
}

func progressProto(progress *gamelog.Progress) *pb.Progress {
	numbers := [...]int32{int32(progress.Version), int32(progress.SafeCellsLeft), int32(progress.MinesLeft)} // one allocation
	result := &pb.Progress{
		State:         stateProto(progress.State),
		Version:       &numbers[0],
		SafeCellsLeft: &numbers[1],
		MinesLeft:     &numbers[2],
	}
	if progress.HasLives {
		result.LivesLeft = number(progress.LivesLeft)
	}
	if !progress.Started.IsZero() {
		result.StartTime = timestamppb.New(progress.Started)
	}
	if summary := progress.Summary; summary != nil {
		result.Summary = &pb.Summary{Duration: durationpb.New(summary.Duration), Seed: summary.Seed, TimedOut: summary.TimedOut}
		if summary.BBBV != nil {
			result.Summary.Bbbv = number(*summary.BBBV)
		}
	}
	return result
}

func stateProto(state engine.State) pb.State { return pb.State_STATE_PLAYING + pb.State(state) }

func moveProto(move engine.Move) *pb.Move {
	if move.Action == engine.Resign {
		return &pb.Move{Action: pb.Action_ACTION_RESIGN}
	}
	return &pb.Move{Action: pb.Action(move.Action), Row: number(move.Row), Col: number(move.Col)}
}

func cellProto(cell *engine.Cell) *pb.Cell {
	if cell == nil {
		return nil
	}
	return &pb.Cell{Row: number(cell.Row), Col: number(cell.Col)}
}

func outcomeProto(outcome engine.Outcome) pb.Outcome {
	if outcome == gamelog.Skipped {
		return pb.Outcome_OUTCOME_SKIPPED
	}
	return pb.Outcome(outcome)
}
