package loadtest

import (
	"fmt"
	"os/exec"
	"strconv"
	"testing"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// BenchmarkNoGuess deals one board at a time through GenerateBoard, and with Simon
// Tatham's Mines if Debian's sgt-puzzles is installed.
func BenchmarkNoGuess(b *testing.B) {
	tatham, err := exec.LookPath("sgt-mines")
	if err != nil {
		tatham, _ = exec.LookPath("/usr/games/sgt-mines")
	}
	for _, size := range []struct {
		rows, cols, mines int32
		boards            int
	}{{16, 30, 99, 300}, {16, 30, 170, 50}, {100, 100, 2000, 10}} {
		name := fmt.Sprintf("%dx%dn%d", size.cols, size.rows, size.mines)
		b.Run(name, func(b *testing.B) {
			timed := func(name string, deal func()) contender {
				return contender{name, func() float64 {
					began := time.Now()
					deal()
					return float64(size.boards) / time.Since(began).Seconds()
				}}
			}
			c := servertest.Connect(b, servertest.Start(b).Addr)
			request := &pb.GenerateBoardRequest{Spec: &pb.BoardSpec{Rows: &size.rows, Cols: &size.cols, Mines: &size.mines, NoGuess: true}}
			ours := timed("service", func() {
				for range size.boards {
					_, err := c.GenerateBoard(b.Context(), request)
					servertest.Must(b, err)
				}
			})
			if tatham == "" {
				compare(b, "boards/s", ours)
				return
			}
			compare(b, "boards/s", ours, timed("tatham", func() {
				servertest.Must(b, exec.Command(tatham, "--generate", strconv.Itoa(size.boards), name).Run())
			}))("service", "tatham")
		})
	}
}
