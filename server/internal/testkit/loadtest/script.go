package loadtest

import (
	"fmt"
	"sync"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A script is an expert game and a way to win it, worked out from its seed before
// the clock starts. Each of its moves changes the game.
type script struct {
	start *pb.NewGameRequest
	// moves also flags each mine; reveals does not.
	moves, reveals []*pb.Move
}

var scripts = sync.OnceValue(func() (all []script) {
	for i := range 512 {
		all = append(all, newScript(fmt.Sprint("load ", i)))
	}
	return all
})

func newScript(seed string) script {
	s := script{start: &pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, Seed: seed}}}
	game, err := engine.Deal(engine.Spec{Rows: 16, Cols: 30, Mines: 99, Seed: seed}, engine.Cell{})
	if err != nil {
		panic(err) // the spec is a constant
	}
	for row, cells := range game.Solution() {
		for col, cell := range cells {
			move := &pb.Move{Action: pb.Action_ACTION_REVEAL, Row: new(int32(row)), Col: new(int32(col))}
			if cell == 'M' {
				move.Action = pb.Action_ACTION_FLAG
			}
			change, _ := game.Play(engine.Move{Action: engine.Action(move.Action), Cell: engine.Cell{Row: row, Col: col}})
			if change.Outcome != engine.Applied {
				continue
			}
			s.moves = append(s.moves, move)
			if cell != 'M' {
				s.reveals = append(s.reveals, move)
			}
		}
	}
	return s
}
