package main

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// gamesAtOnce lets the server store several games' moves in one sync.
const gamesAtOnce = 8

type solveCmd struct {
	Spec  specFlags   `embed:"" group:"Board"`
	Rules solverRules `embed:"" group:"Rules"`
	Games int32       `default:"1" placeholder:"N" help:"How many games to play."`
}

func (*solveCmd) Help() string {
	return `With --seed S, the games have the seeds S/0, S/1 and so on. They are deleted afterwards.

Example:

	minesweeper solve --preset expert --no-guess
	minesweeper solve --preset expert --start 3,3 --games 1000
	minesweeper solve --preset expert --forgive --games 100`
}

func (c *solveCmd) Run(ctx context.Context, s *session) error {
	if c.Games < 1 {
		return usageError(fmt.Sprintf("--games must be at least 1, not %d", c.Games))
	}
	ctx, stop := untilInterrupt(ctx)
	defer stop()
	if c.Games > 1 {
		return c.playMany(ctx, s)
	}
	result := s.autoplay(ctx, c.request(0))
	if result.err != nil {
		return result.err
	}
	return s.reply(result.reply, s.theme().Game(result.game, time.Now())+fmt.Sprintf("guesses: %d\n", result.guesses))
}

func (c *solveCmd) request(game int64) *pb.NewGameRequest {
	spec := c.Spec.spec()
	if spec.Seed != "" {
		spec.Seed = fmt.Sprintf("%s/%d", spec.Seed, game)
	}
	return &pb.NewGameRequest{Spec: spec, Rules: rulesFlags{solverRules: c.Rules}.rules()}
}

func (c *solveCmd) playMany(ctx context.Context, s *session) error {
	ctx, cancel := context.WithCancel(ctx)
	results := c.startPlayers(ctx, s)
	defer func() {
		cancel()
		for range results { // waits until every player has discarded its game
		}
	}()
	progress := newProgressMeter(s.console, int(c.Games))
	defer progress.clear()
	var won, played int
	for result := range results {
		if result.err != nil {
			return result.err
		}
		played++
		if result.game.GetProgress().GetState() == pb.State_STATE_WON {
			won++
		}
		if err := s.reply(result.reply, ""); err != nil {
			return err
		}
		progress.show(played, won)
	}
	if s.flags.JSON {
		return nil
	}
	progress.clear()
	return s.print(winRate(won, played))
}

// startPlayers plays all the games, several at once. A player stops at its first
// error, and the channel closes when all have stopped.
func (c *solveCmd) startPlayers(ctx context.Context, s *session) <-chan autoplayResult {
	results := make(chan autoplayResult)
	var started atomic.Int64
	var players sync.WaitGroup
	for range gamesAtOnce {
		players.Go(func() {
			for {
				n := started.Add(1)
				if n > int64(c.Games) {
					return
				}
				result := s.autoplay(ctx, c.request(n-1))
				results <- result
				if result.err != nil {
					return
				}
			}
		})
	}
	go func() {
		players.Wait()
		close(results)
	}()
	return results
}

// winRate gives Wilson's interval, which unlike the usual one holds near 0 and 100 %.
func winRate(won, played int) string {
	const z = 1.959964 // 95 % of a normal distribution lies within this many deviations
	n := float64(played)
	rate := float64(won) / n
	centre := (rate + z*z/(2*n)) / (1 + z*z/n)
	margin := z * math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return fmt.Sprintf("won %d of %s: %.1f %% (95 %% interval: %.1f to %.1f %%)\n",
		won, draw.Count(played, "game"), 100*rate, 100*max(centre-margin, 0), 100*(centre+margin))
}
