package api

import (
	"cmp"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/games"
)

const heartbeatInterval = 15 * time.Second

// Watch is one loop for history and live moves alike: send what lies past the
// cursor, wait, repeat.
func (s *service) Watch(request *pb.WatchRequest, stream grpc.ServerStreamingServer[pb.WatchResponse]) error {
	id, idErr := parseID("game_id", request.GameId)
	if err := cmp.Or(checkVersion("from_version", request.FromVersion), idErr); err != nil {
		return err
	}
	ctx := stream.Context()
	cursor, err := s.games.Watch(ctx, id, request.FromVersion)
	if err != nil {
		return err
	}
	defer cursor.Close()

	for {
		batch, err := cursor.Next(ctx, heartbeatInterval)
		if err != nil {
			return err
		}
		messages := batch.Messages
		if len(messages) == 0 {
			messages = []games.Message{encodeHeartbeat(batch.Version)}
		}
		for _, message := range messages {
			if err := stream.SendMsg(message); err != nil {
				return err
			}
		}
		if batch.Final {
			return nil
		}
		admission.Release(ctx)
	}
}

// Encoder implements [games.Encoder] with WatchResponse messages.
type Encoder struct{}

// EncodeSnapshot implements [games.Encoder].
func (Encoder) EncodeSnapshot(view *gamelog.View) games.Message {
	return share(&pb.WatchResponse{Event: &pb.WatchResponse_Snapshot{Snapshot: gameProto(view)}})
}

// EncodeEvent implements [games.Encoder].
func (Encoder) EncodeEvent(event *gamelog.Event) games.Message {
	update := updateProto(&event.Update)
	update.Player, update.Time = event.Player, timestamppb.New(event.Time)
	if event.Move != (engine.Move{}) {
		update.Move = moveProto(event.Move)
	}
	return share(&pb.WatchResponse{Event: &pb.WatchResponse_Update{Update: update}})
}

func encodeHeartbeat(version int) games.Message {
	return share(&pb.WatchResponse{Event: &pb.WatchResponse_Heartbeat{Heartbeat: &pb.Heartbeat{Version: number(version)}}})
}
