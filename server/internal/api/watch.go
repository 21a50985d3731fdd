package api

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/grpc"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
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
	cursor, event, err := s.games.Watch(ctx, id, request.FromVersion)
	if err != nil {
		return err
	}
	defer cursor.Close()

	quiet := time.NewTimer(heartbeatInterval)
	defer quiet.Stop()
	for {
		err := stream.SendMsg(Encoded(event.Data))
		event.Lease.Release()
		if err != nil || event.Final {
			return err
		}
		if event, err = awaitEvent(ctx, cursor, quiet); err != nil {
			return err
		}
	}
}

// awaitEvent returns the next update or, after a quiet spell, a heartbeat.
func awaitEvent(ctx context.Context, cursor *games.Cursor, quiet *time.Timer) (games.Event, error) {
	for waited := false; ; waited = true {
		event, wake, err := cursor.Next(ctx)
		if err != nil || event.Data != nil {
			return event, err
		}
		if !waited {
			quiet.Reset(heartbeatInterval)
		}
		select {
		case <-wake:
		case <-quiet.C:
			return games.Event{Data: encodeHeartbeat(cursor.Version())}, nil
		case <-ctx.Done():
			return games.Event{}, ctx.Err()
		}
	}
}
