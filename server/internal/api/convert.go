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

// EncodeTurn implements [games.Encoder].
func (Encoder) EncodeTurn(turn games.Turn) []byte {
	update := updateProto(&turn.Update)
	update.Move, update.Player, update.Time = moveProto(turn.Move), turn.Player, timestamppb.New(turn.Time)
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
	}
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
		State:         pb.State_STATE_PLAYING + pb.State(progress.State),
		Version:       &numbers[0],
		SafeCellsLeft: &numbers[1],
		MinesLeft:     &numbers[2],
	}
	if !progress.Started.IsZero() {
		result.StartTime = timestamppb.New(progress.Started)
	}
	if summary := progress.Summary; summary != nil {
		result.Summary = &pb.Summary{Duration: durationpb.New(summary.Duration), Seed: summary.Seed}
		if summary.BBBV != nil {
			result.Summary.Bbbv = number(*summary.BBBV)
		}
	}
	return result
}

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
