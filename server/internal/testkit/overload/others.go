package overload

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// others are the ordinary callers beside a load: a player and a watcher without a token,
// and a backend that asks for small solves and new games.
type others struct {
	load          *load
	game          string
	stopping      context.CancelFunc
	calling       sync.WaitGroup
	moves, solves []time.Duration
}

func startOthers(l *load, client servertest.Client) *others {
	o := &others{load: l, game: l.newGame(client, &pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}})}
	var playing context.Context
	playing, o.stopping = context.WithCancel(l.anonymous)
	watch := o.watch(client)
	o.calling.Go(func() { o.moves = o.timeCalls(playing, "a move", o.mover(client, watch)) })
	o.calling.Go(func() { o.solves = o.timeCalls(playing, "a solve", o.solver(client)) })
	return o
}

func (o *others) stop() (moveP99, slowestSolve time.Duration) {
	o.stopping()
	o.calling.Wait()
	return o.moves[len(o.moves)*99/100], o.solves[len(o.solves)-1]
}

// timeCalls repeats a call, as a quick person would, until ctx ends. It returns the times, sorted.
func (o *others) timeCalls(ctx context.Context, what string, call func(round int) error) (times []time.Duration) {
	pace := time.Tick(20 * time.Millisecond)
	for round := 0; round < 2 || ctx.Err() == nil; round++ {
		began := time.Now()
		err := call(round)
		times = append(times, time.Since(began))
		if err != nil {
			o.load.tb.Errorf("%s failed: %v", what, err)
			break
		}
		<-pace
	}
	slices.Sort(times)
	return times
}

// mover's moves last until the watcher has them.
func (o *others) mover(client servertest.Client, watch servertest.Stream) func(round int) error {
	return func(round int) error {
		moves := servertest.Moves([]string{"flag 0,0", "unmark 0,0"}[round%2])
		if _, err := client.Play(o.load.anonymous, &pb.PlayRequest{GameId: o.game, Moves: moves}); err != nil {
			return err
		}
		message, err := watch.Recv()
		for message.GetHeartbeat() != nil {
			message, err = watch.Recv()
		}
		if version := message.GetUpdate().GetProgress().GetVersion(); err == nil && int(version) != round+1 {
			return fmt.Errorf("it made version %d, not %d", version, round+1)
		}
		return err
	}
}

func (o *others) solver(client servertest.Client) func(round int) error {
	return func(round int) (err error) {
		if round%2 == 0 {
			_, err = client.Analyze(o.load.authorized, &pb.AnalyzeRequest{Board: []string{"1E", "EE"}, Mines: new(int32(1))})
		} else {
			_, err = client.NewGame(o.load.authorized, &pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, NoGuess: true}})
		}
		return err
	}
}

// watch returns a stream whose snapshot has come.
func (o *others) watch(client servertest.Client) servertest.Stream {
	stream, err := client.Watch(o.load.anonymous, &pb.WatchRequest{GameId: o.game})
	if err == nil {
		_, err = stream.Recv()
	}
	if err != nil {
		o.load.tb.Errorf("a watch failed: %v", err)
	}
	return stream
}

func (o *others) timeNewcomer(client servertest.Client) time.Duration {
	began := time.Now()
	o.watch(client)
	return time.Since(began)
}
