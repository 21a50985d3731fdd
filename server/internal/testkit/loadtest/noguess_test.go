package loadtest

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// BenchmarkNoGuess deals one board at a time through GenerateBoard, and with Simon
// Tatham's Mines if Debian's sgt-puzzles is installed. The expert size is also dealt in
// each grade, against Tatham's boards, which have none.
func BenchmarkNoGuess(b *testing.B) {
	tatham, err := exec.LookPath("sgt-mines")
	if err != nil {
		tatham, _ = exec.LookPath("/usr/games/sgt-mines")
	}
	for _, size := range []struct {
		rows, cols, mines int32
		boards            int
		grades            []pb.Difficulty
	}{
		{rows: 16, cols: 30, mines: 99, boards: 300, grades: []pb.Difficulty{
			pb.Difficulty_DIFFICULTY_EASY, pb.Difficulty_DIFFICULTY_MEDIUM, pb.Difficulty_DIFFICULTY_HARD,
		}},
		{rows: 16, cols: 30, mines: 170, boards: 50},
		{rows: 100, cols: 100, mines: 2000, boards: 10},
	} {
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
			service := func(name string, grade pb.Difficulty) contender {
				spec := &pb.BoardSpec{Rows: &size.rows, Cols: &size.cols, Mines: &size.mines, NoGuess: true, Difficulty: grade}
				return timed(name, func() {
					for range size.boards {
						_, err := c.GenerateBoard(b.Context(), &pb.GenerateBoardRequest{Spec: spec})
						servertest.Must(b, err)
					}
				})
			}
			ours := []contender{service("service", pb.Difficulty_DIFFICULTY_UNSPECIFIED)}
			for _, grade := range size.grades {
				ours = append(ours, service(strings.ToLower(strings.TrimPrefix(grade.String(), "DIFFICULTY_")), grade))
			}
			if tatham == "" {
				compare(b, "boards/s", ours...)
				return
			}
			ratio := compare(b, "boards/s", append(ours, timed("tatham", func() {
				servertest.Must(b, exec.Command(tatham, "--generate", strconv.Itoa(size.boards), name).Run())
			}))...)
			for _, contender := range ours {
				ratio(contender.name, "tatham")
			}
		})
	}
}
