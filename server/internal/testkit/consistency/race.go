package consistency

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

const (
	players    = 4
	callsEach  = 25
	retryPause = 5 * time.Millisecond
)

// layout is small, so that players meet on its cells and order matters.
var layout = strings.Split("EMEEEE/EEEEME/MEEEEE/EEEMEE/EEEEEE", "/")

// Race plays games through servers that may fail at any time. It is safe for
// concurrent use.
type Race struct {
	Client pb.MinesweeperServiceClient
	// WatchEvery makes two watchers join at every version that it divides: one from
	// that version, and one from the latest. With 0, none does.
	WatchEvery int32
	// Acknowledged counts the requests that changed a game.
	Acknowledged atomic.Int64
}

var epoch = time.Now()

func now() int64 { return int64(time.Since(epoch)) }

// persist calls until the answer is not UNAVAILABLE.
func persist(ctx context.Context, call func() error) error {
	ticks := time.Tick(retryPause)
	for {
		err := call()
		if status.Code(err) != codes.Unavailable || ctx.Err() != nil {
			return err
		}
		<-ticks
	}
}

// Play plays one game to its end. The history lacks only its record.
func (r *Race) Play(ctx context.Context, seed uint64) (*History, error) {
	g, err := r.start(ctx, seed)
	if err != nil {
		return nil, err
	}
	g.join(ctx, 0)
	var playing sync.WaitGroup
	for player := range players {
		playing.Go(func() { g.play(ctx, playerName(player), rand.New(rand.NewPCG(seed, uint64(player)))) })
	}
	playing.Wait()
	g.finish(ctx)
	g.watching.Wait()
	return &g.history, nil
}

func playerName(player int) string { return fmt.Sprint("player ", player) }

func requestID(player string, number int) string { return fmt.Sprint(player, "/", number) }

// finish resigns or, with a time limit, makes sure that the clock runs and waits it out.
func (g *game) finish(ctx context.Context) {
	if g.history.TimeLimit == 0 {
		g.call(ctx, &pb.PlayRequest{GameId: g.id, RequestId: "last", Moves: servertest.Moves("resign")}, false)
		return
	}
	g.call(ctx, &pb.PlayRequest{GameId: g.id, RequestId: "last", Moves: servertest.Moves("unmark 0,0; reveal 0,0")}, false)
	g.follow(ctx, nil)
}

// ReadRecord completes a history. Call it after the last failure.
func (r *Race) ReadRecord(ctx context.Context, h *History) {
	_ = persist(ctx, func() error { // the record holds the error
		h.Record = r.watch(ctx, h.WatchID, new(int32(0)))
		return h.Record.Err
	})
}

func (r *Race) watch(ctx context.Context, id string, from *int32) Watch {
	w := Watch{Began: now(), From: from}
	stream, err := r.Client.Watch(ctx, &pb.WatchRequest{GameId: id, FromVersion: from})
	if err == nil {
		w.Messages, err = servertest.Drain(stream)
	}
	w.Err = err
	return w
}

type game struct {
	*Race
	id       string
	watching sync.WaitGroup

	mu      sync.Mutex
	history History
}

func (g *game) play(ctx context.Context, name string, random *rand.Rand) {
	var seen int32
	for number := range callsEach {
		request := &pb.PlayRequest{GameId: g.id, Player: name, RequestId: requestID(name, number)}
		for range 1 + random.IntN(2) {
			request.Moves = append(request.Moves, randomMove(random))
		}
		switch random.IntN(6) {
		case 0:
			request = nil
		case 1:
			request.ExpectedVersion = new(seen)
		}
		seen = max(seen, g.call(ctx, request, random.IntN(4) == 0))
	}
}

// randomMove mostly marks, and reveals none of the first mines, so that a game lasts.
func randomMove(random *rand.Rand) *pb.Move {
	row, col := random.Int32N(int32(len(layout))), random.Int32N(int32(len(layout[0])))
	action := pb.Action_ACTION_FLAG + pb.Action(random.IntN(3))
	if layout[row][col] != 'M' && random.IntN(8) == 0 {
		action = pb.Action_ACTION_REVEAL
	}
	return &pb.Move{Action: action, Row: &row, Col: &col}
}

// call makes a request, or a GetGame if that is nil, and returns the version it saw.
func (g *game) call(ctx context.Context, request *pb.PlayRequest, twice bool) int32 {
	call := Call{Began: now(), Request: request}
	call.Reply, call.Err = g.send(ctx, request)
	call.Ended = now()
	if base := call.Reply.GetUpdate().GetBaseVersion(); request != nil && call.version() > base {
		g.Acknowledged.Add(1)
		for version := base + 1; version <= call.version(); version++ {
			g.join(ctx, version)
		}
		if twice {
			call.Again, call.Err = g.send(ctx, request)
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.history.Calls = append(g.history.Calls, call)
	return call.version()
}

func (g *game) send(ctx context.Context, request *pb.PlayRequest) (reply *pb.PlayResponse, err error) {
	err = persist(ctx, func() (err error) {
		if request != nil {
			reply, err = g.Client.Play(ctx, request)
			return err
		}
		read, err := g.Client.GetGame(ctx, &pb.GetGameRequest{GameId: g.id})
		reply = &pb.PlayResponse{Game: read.GetGame()}
		return err
	})
	return reply, err
}

func (g *game) join(ctx context.Context, version int32) {
	if g.WatchEvery > 0 && version%g.WatchEvery == 0 {
		g.watching.Go(func() { g.follow(ctx, &version) })
		g.watching.Go(func() { g.follow(ctx, nil) })
	}
}

// follow watches to the game's end, and resumes as the contract says.
func (g *game) follow(ctx context.Context, from *int32) {
	_ = persist(ctx, func() error { // the history holds the error
		w := g.watch(ctx, g.id, from)
		if last := reached(w.Messages); last != nil {
			from = last.Version
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		g.history.Watches = append(g.history.Watches, w)
		return w.Err
	})
}
