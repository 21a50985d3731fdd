package loadtest

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// BenchmarkFairReveal plays the same whole expert games of sound play by the classic rules
// and by both fair ones. Each starts from a layout on which its forced guesses are safe, so
// the two sides get the same replies. The fair side still draws a layout for each guess.
func BenchmarkFairReveal(b *testing.B) {
	var classic, fair []script
	for i := range 256 {
		layout, reveals := soundGame(b, fmt.Sprint("fair ", i))
		rules := &pb.Rules{ForgiveForcedGuesses: true, PunishNeedlessGuesses: true}
		classic = append(classic, script{start: &pb.NewGameRequest{Layout: layout}, reveals: reveals})
		fair = append(fair, script{start: &pb.NewGameRequest{Layout: layout, Rules: rules}, reveals: reveals})
	}
	compare(b, "moves/s", scripted(b, "classic", classic), scripted(b, "fair", fair))("fair", "classic")
}

// soundGame reveals the solver's suggestion until the game is won. It returns the last
// layout with the first reveal open, and the reveals after that.
func soundGame(b *testing.B, seed string) (layout []string, reveals []*pb.Move) {
	start := engine.Move{Action: engine.Reveal, Cell: engine.Cell{Row: 3, Col: 3}}
	game, err := engine.New(engine.Spec{Rows: 16, Cols: 30, Mines: 99, Seed: seed})
	servertest.Must(b, err)
	servertest.Must(b, game.SetRules(engine.Rules{ForgiveForcedGuesses: true}))
	_, err = game.Play(start)
	servertest.Must(b, err)
	opened := game.Clone()
	for game.State() == engine.Playing {
		odds, err := solver.Analyze(b.Context(), game.Board(), game.Mines())
		servertest.Must(b, err)
		cell := odds.Suggestion.Cell
		_, _, err = solver.Play(b.Context(), game, engine.Move{Action: engine.Reveal, Cell: cell})
		servertest.Must(b, err)
		reveals = append(reveals, &pb.Move{Row: new(int32(cell.Row)), Col: new(int32(cell.Col))})
	}
	servertest.Must(b, opened.MoveMines(game.Layout()))
	return opened.Layout(), reveals
}

func scripted(b *testing.B, name string, scripts []script) contender {
	client := connect(b, servertest.Start(b))
	return contender{name, func() float64 {
		var (
			running sync.WaitGroup
			crowd   [callers]caller
			errs    [callers]error
			began   = time.Now()
		)
		for i := range crowd {
			crowd[i] = caller{client: client, end: began.Add(roundTime)}
			running.Go(func() {
				for game := i; errs[i] == nil && time.Now().Before(crowd[i].end); game += callers {
					errs[i] = crowd[i].play(b.Context(), &scripts[game%len(scripts)])
				}
			})
		}
		running.Wait()
		servertest.Must(b, errors.Join(errs[:]...))
		moves := 0
		for i := range crowd {
			moves += len(crowd[i].latencies)
		}
		return float64(moves) / time.Since(began).Seconds()
	}}
}
