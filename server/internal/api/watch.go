package api

import (
	"cmp"
	"time"

	"google.golang.org/grpc"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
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
			beat := &pb.Heartbeat{Version: new(int32(batch.Version))}
			messages = []*games.Message{games.NewMessage(&pb.WatchResponse{Event: &pb.WatchResponse_Heartbeat{Heartbeat: beat}})}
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
