package consistency

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// timeLimit is the shortest, so that it often runs out while players race.
const timeLimit = 100 * time.Millisecond

// start makes a game. By its seed, that is a classic one, one with a time limit, or one
// with a secret that another game had before.
func (r *Race) start(ctx context.Context, seed uint64) (*game, error) {
	g := &game{Race: r, history: History{Layout: layout}}
	request, callers := &pb.NewGameRequest{Layout: layout}, 1
	switch seed % 3 {
	case 1:
		g.history.TimeLimit = timeLimit
		request.Rules = &pb.Rules{TimeLimit: durationpb.New(timeLimit)}
	case 2:
		request.OwnerSecret, callers = rand.Text(), players
		if err := r.useAndDelete(ctx, request); err != nil {
			return nil, err
		}
	}

	var calling sync.WaitGroup
	replies, errs := make([]*pb.NewGameResponse, callers), make([]error, callers)
	for i := range callers {
		calling.Go(func() { replies[i], errs[i] = r.newGame(ctx, request) })
	}
	calling.Wait()
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	g.id, g.history.WatchID, g.history.Creations = replies[0].GameId, replies[0].Game.WatchId, replies
	return g, nil
}

func (r *Race) newGame(ctx context.Context, request *pb.NewGameRequest) (made *pb.NewGameResponse, err error) {
	err = persist(ctx, func() (err error) {
		made, err = r.Client.NewGame(ctx, request)
		return err
	})
	return made, err
}

// useAndDelete leaves a deleted game in the replicas' caches. Its moves have the request
// IDs that the players will use next.
func (r *Race) useAndDelete(ctx context.Context, request *pb.NewGameRequest) error {
	made, err := r.newGame(ctx, request)
	if err != nil {
		return err
	}
	old := &game{Race: r, id: made.GameId}
	for player := range players {
		id := requestID(playerName(player), 0)
		if _, err := old.send(ctx, &pb.PlayRequest{GameId: old.id, RequestId: id, Moves: servertest.Moves("question 0,0; flag 0,0")}); err != nil {
			return err
		}
	}
	err = persist(ctx, func() error {
		_, err := r.Client.DeleteGame(ctx, &pb.DeleteGameRequest{OwnerId: made.OwnerId})
		return err
	})
	if status.Code(err) == codes.NotFound {
		return nil // the reply to an earlier try was lost
	}
	return err
}
