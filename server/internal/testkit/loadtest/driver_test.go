package loadtest

import (
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

func TestTheDriverCountsTheMovesThatItMakes(t *testing.T) {
	c := servertest.Connect(t, servertest.ServeInMemory(t))
	first := scripts()[1]
	for batch, want := range map[int]int{0: len(first.reveals), 100: len(first.moves) / 100 * 100} {
		result, err := Load{Batch: batch, Games: 1, Time: servertest.Patience}.Run(t.Context(), c)
		if err != nil || result.Moves != want || want < 100 {
			t.Errorf("in batches of %d: got %d moves, %v; want %d", batch, result.Moves, err, want)
		}
	}
}
