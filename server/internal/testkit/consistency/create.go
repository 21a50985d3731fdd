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

// lives keeps a fair game going, in which a needless guess always explodes.
const lives = 100

// start makes a game. By its seed, that is a classic one, one with a time limit, one with
// a secret that another game had before, a fair one, or a fork of a game that is gone.
func (r *Race) start(ctx context.Context, seed uint64) (g *game, err error) {
	g = &game{Race: r, history: History{Layout: layout}}
	request, callers := &pb.NewGameRequest{Layout: layout}, 1
	switch seed % kindsOfGame {
	case 1:
		g.history.TimeLimit = timeLimit
		request.Rules = &pb.Rules{TimeLimit: durationpb.New(timeLimit)}
	case 2:
		request.OwnerSecret, callers = rand.Text(), players
		if err := r.useAndDelete(ctx, request); err != nil {
			return nil, err
		}
	case 3:
		g.history.Fair = true
		request.Rules = &pb.Rules{Lives: lives, ForgiveForcedGuesses: true, PunishNeedlessGuesses: true}
	case 4:
		g.history.Opening = servertest.Moves("reveal 0,0; flag 0,1; question 4,0")
		var source *pb.NewGameResponse
		source, err = r.newPlayedGame(ctx, request, g.history.Opening)
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, r.delete(ctx, source.OwnerId)) }()
		request, callers = &pb.NewGameRequest{Fork: &pb.Fork{GameId: source.OwnerId}, OwnerSecret: rand.Text()}, players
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

func (r *Race) newPlayedGame(ctx context.Context, request *pb.NewGameRequest, moves []*pb.Move) (*pb.NewGameResponse, error) {
	made, err := r.newGame(ctx, request)
	if err != nil {
		return nil, err
	}
	_, err = (&game{Race: r}).send(ctx, &pb.PlayRequest{GameId: made.GameId, RequestId: requestID(playerName(0), 0), Moves: moves})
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
	return r.delete(ctx, made.OwnerId)
}

func (r *Race) delete(ctx context.Context, ownerID string) error {
	err := persist(ctx, func() error {
		_, err := r.Client.DeleteGame(ctx, &pb.DeleteGameRequest{OwnerId: ownerID})
		return err
	})
	if status.Code(err) == codes.NotFound {
		return nil // the reply to an earlier try was lost
	}
	return err
}
