// Package loadtest plays real games against a server process as fast as it answers.
// Its benchmarks give the figures of docs/performance.md.
package loadtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

const callers = 64

// A Load is what each caller does.
type Load struct {
	// Batch is the count of moves in each Play. With 0, each move is a Reveal.
	Batch int
	// The load ends after this time or, if Games is set, after that many games.
	Time  time.Duration
	Games int
}

// Result is what a load achieved. The calls that start games take time, but are not
// counted.
type Result struct {
	Moves     int
	Took      time.Duration
	Latencies []time.Duration
}

// Rate returns the moves a second.
func (r Result) Rate() float64 { return float64(r.Moves) / r.Took.Seconds() }

// Run fails if any call fails, or any move changes nothing.
func (l Load) Run(ctx context.Context, client pb.MinesweeperServiceClient) (Result, error) {
	var (
		all     = scripts()
		games   atomic.Int64
		running sync.WaitGroup
		crowd   [callers]caller
		errs    [callers]error
		began   = time.Now()
	)
	for i := range crowd {
		c := &crowd[i]
		c.client, c.batch, c.end = client, l.Batch, began.Add(l.Time)
		running.Go(func() {
			for errs[i] == nil && time.Now().Before(c.end) {
				game := int(games.Add(1))
				if l.Games > 0 && game > l.Games {
					return
				}
				errs[i] = c.play(ctx, &all[game%len(all)])
			}
		})
	}
	running.Wait()
	result := Result{Took: time.Since(began)}
	for i := range crowd {
		result.Latencies = append(result.Latencies, crowd[i].latencies...)
	}
	result.Moves = len(result.Latencies) * max(l.Batch, 1)
	return result, errors.Join(errs[:]...)
}

type caller struct {
	client    pb.MinesweeperServiceClient
	batch     int
	end       time.Time
	latencies []time.Duration
}

// play leaves out the last moves of a script if they do not fill a batch.
func (c *caller) play(ctx context.Context, s *script) error {
	made, err := c.client.NewGame(ctx, s.start)
	if err != nil {
		return err
	}
	moves, size := s.moves, c.batch
	if size == 0 {
		moves, size = s.reveals, 1
	}
	for began := time.Now(); len(moves) >= size && began.Before(c.end); moves = moves[size:] {
		if err := c.send(ctx, made.GameId, strconv.Itoa(len(moves)), moves[:size]); err != nil {
			return err
		}
		now := time.Now()
		c.latencies, began = append(c.latencies, now.Sub(began)), now
	}
	return nil
}

func (c *caller) send(ctx context.Context, game, request string, moves []*pb.Move) error {
	if c.batch == 0 {
		reply, err := c.client.Reveal(ctx, &pb.RevealRequest{GameId: game, RequestId: request, Row: moves[0].Row, Col: moves[0].Col})
		return allApplied(err, reply.GetOutcome())
	}
	reply, err := c.client.Play(ctx, &pb.PlayRequest{GameId: game, RequestId: request, Moves: moves})
	return allApplied(err, reply.GetOutcomes()...)
}

func allApplied(err error, outcomes ...pb.Outcome) error {
	if i := slices.IndexFunc(outcomes, func(o pb.Outcome) bool { return o != pb.Outcome_OUTCOME_APPLIED }); err == nil && i >= 0 {
		return fmt.Errorf("a move ended with %v", outcomes[i])
	}
	return err
}
