package loadtest

import (
	"testing"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func BenchmarkReveal(b *testing.B) {
	watched := servertest.Start(b, "--metrics-listen", "127.0.0.1:0")
	idleWatchers(b, watched, 1000)
	ratio := compare(b, "moves/s",
		driven(b, "noop", 0, startNoop(b)),
		driven(b, "plain", 0, servertest.Start(b)),
		driven(b, "watched", 0, watched),
		driven(b, "play100", 100, servertest.Start(b)))
	ratio("plain", "noop")
	ratio("watched", "plain")
}

// BenchmarkCollector compares the garbage collector's tuning with the same percentage but no
// ballast, and with the default, which lets a full cache double.
func BenchmarkCollector(b *testing.B) {
	withGOGC := func(name, percent string) contender {
		b.Setenv("GOGC", percent)
		return driven(b, name, 0, servertest.Start(b))
	}
	ratio := compare(b, "moves/s", withGOGC("tuned", ""), withGOGC("no-ballast", "25"), withGOGC("default", "100"))
	ratio("tuned", "no-ballast")
	ratio("tuned", "default")
}

func BenchmarkRevealWithGamesStored(b *testing.B) {
	full := servertest.Start(b)
	fill(b, full, 200_000)
	compare(b, "moves/s", driven(b, "plain", 0, servertest.Start(b)), driven(b, "stored", 0, full))("stored", "plain")
}

// fill adds games of about 200 moves each.
func fill(b *testing.B, server *servertest.Server, games int) {
	_, err := Load{Batch: 100, Games: games, Time: 10 * time.Minute}.Run(b.Context(), connect(b, server))
	servertest.Must(b, err)
}

// idleWatchers opens streams on games that never move, ten to a game.
func idleWatchers(b *testing.B, server *servertest.Server, count int) {
	c := connect(b, server)
	for range count / 10 {
		id := c.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}}).GameId
		for range 10 {
			c.Follow(id, nil)
		}
	}
}
