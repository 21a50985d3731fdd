package api

import (
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/games"
)

// The engine numbers actions, outcomes and first reveals as the contract does, and
// states from 0.

// Encoder implements [games.Encoder] with WatchResponse messages.
type Encoder struct{}

// EncodeSnapshot implements [games.Encoder].
func (Encoder) EncodeSnapshot(view games.View) []byte {
	return encode(&pb.WatchResponse{Event: &pb.WatchResponse_Snapshot{Snapshot: gameProto(&view)}})
}

// EncodeEvent implements [games.Encoder].
func (Encoder) EncodeEvent(event games.Event) []byte {
	update := updateProto(&event.Update)
	update.Player, update.Time = event.Player, timestamppb.New(event.Time)
	if event.Move != (engine.Move{}) {
		update.Move = moveProto(event.Move)
	}
	return encode(&pb.WatchResponse{Event: &pb.WatchResponse_Update{Update: update}})
}

func encodeHeartbeat(version int) []byte {
	return encode(&pb.WatchResponse{Event: &pb.WatchResponse_Heartbeat{Heartbeat: &pb.Heartbeat{Version: number(version)}}})
}

func number(n int) *int32 { return new(int32(n)) }

func gameProto(view *games.View) *pb.Game {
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
	result := &pb.Rules{Lives: int32(rules.Lives), StartClockAtFirstMove: rules.StartClockAtFirstMove}
	if rules.TimeLimit != 0 {
		result.TimeLimit = durationpb.New(rules.TimeLimit)
	}
	return result
}

func updateProto(update *games.Update) *pb.Update {
	result := &pb.Update{Progress: progressProto(&update.Progress), BaseVersion: number(update.BaseVersion)}
	if update.Patch != nil {
		result.Patch = &pb.Patch{Row: number(update.Corner.Row), Col: number(update.Corner.Col), Board: update.Patch}
	}
	return result
}

func progressProto(progress *games.Progress) *pb.Progress {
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
	if outcome == games.Skipped {
		return pb.Outcome_OUTCOME_SKIPPED
	}
	return pb.Outcome(outcome)
}
