package loadtest

import (
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// BenchmarkMovesAgainstReleased compares the moves a second with those of the latest
// release, side by side, by Reveal and by Plays of 100 moves.
func BenchmarkMovesAgainstReleased(b *testing.B) {
	program := servertest.ReleasedServer(b)
	for _, call := range []struct {
		name  string
		batch int
	}{{name: "reveal"}, {name: "play100", batch: 100}} {
		b.Run(call.name, func(b *testing.B) {
			ratio := compare(b, "moves/s",
				driven(b, "released", call.batch, servertest.StartFile(b, program)),
				driven(b, "current", call.batch, servertest.Start(b)))
			ratio("current", "released")
		})
	}
}
