package loadtest

import (
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// BenchmarkMovesAgainstReleased compares the server's CPU time for a move in a classic game
// with that of the first release, by Reveal and by Plays of 100 moves.
func BenchmarkMovesAgainstReleased(b *testing.B) {
	program := servertest.ReleasedServer(b)
	for _, call := range []struct {
		name  string
		batch int
	}{{name: "reveal"}, {name: "play100", batch: 100}} {
		b.Run(call.name, func(b *testing.B) {
			ratio := compare(b, "µs/move",
				cpuPerMove(b, "released", call.batch, servertest.StartFile(b, program, "--store", b.TempDir())),
				cpuPerMove(b, "current", call.batch, servertest.Start(b)))
			ratio("current", "released")
		})
	}
}

func cpuPerMove(b *testing.B, name string, batch int, server *servertest.Server) contender {
	c := connect(b, server)
	return contender{name: name, round: func() float64 {
		before := server.CPU()
		result, err := Load{Batch: batch, Time: roundTime}.Run(b.Context(), c)
		servertest.Must(b, err)
		return (server.CPU() - before).Seconds() * 1e6 / float64(result.Moves)
	}}
}
