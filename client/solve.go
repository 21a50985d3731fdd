package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/status"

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
	last, guesses, err := s.autoplay(ctx, c.request(0))
	if err != nil {
		return err
	}
	return s.reply(last, theme.Game(last.GetGame(), time.Now())+fmt.Sprintf("guesses: %d\n", guesses))
}

func (c *solveCmd) request(game int32) *pb.NewGameRequest {
	spec := c.Spec.spec()
	if spec.Seed != "" {
		spec.Seed = fmt.Sprintf("%s/%d", spec.Seed, game)
	}
	return &pb.NewGameRequest{Spec: spec, Rules: rulesFlags{solverRules: c.Rules}.rules()}
}

// playMany plays several games at once, reports after each tenth, and stops at the first error.
func (c *solveCmd) playMany(ctx context.Context, s *session) error {
	var mu sync.Mutex // guards the counts and the console
	var won, played int
	players, playing := errgroup.WithContext(ctx)
	players.SetLimit(gamesAtOnce)
	for n := int32(0); n < c.Games && playing.Err() == nil; n++ {
		players.Go(func() error {
			last, _, err := s.autoplay(playing, c.request(n))
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			played++
			if last.GetGame().GetProgress().GetState() == pb.State_STATE_WON {
				won++
			}
			if total := int(c.Games); played*10/total > (played-1)*10/total {
				note(fmt.Sprintf("played %d of %d, won %d", played, total, won))
			}
			return s.reply(last, "")
		})
	}
	err := cmp.Or(players.Wait(), status.FromContextError(ctx.Err()).Err())
	if err != nil || s.flags.JSON {
		return err
	}
	return printText(winRate(won, played))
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
