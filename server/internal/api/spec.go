package api

import (
	"cmp"
	"crypto/rand"
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// parseSpec checks a spec, which may be nil, and fills in its defaults.
func (s *service) parseSpec(spec *pb.BoardSpec, cellLimit int) (header gamelog.Header, err error) {
	spec = cmp.Or(spec, &pb.BoardSpec{})
	header.Spec, err = parseSize(spec)
	if err == nil {
		err = cmp.Or(parseFirstReveal(spec, &header), header.Spec.Validate(), checkLength("seed", spec.Seed, maxSeedBytes))
	}
	if err != nil {
		return header, within("spec", err)
	}
	header.Spec.Seed = spec.Seed
	if spec.Seed == "" {
		header.Spec.Seed, header.SecretSeed = rand.Text(), true
	}
	if header.NoGuess {
		cellLimit = solver.MaxCells
	}
	return header, s.checkCells("spec", header.Spec.Rows, header.Spec.Cols, cellLimit)
}

var presets = map[pb.Preset]engine.Spec{
	pb.Preset_PRESET_UNSPECIFIED:  {Rows: 10, Cols: 10, Mines: 10},
	pb.Preset_PRESET_BEGINNER:     {Rows: 9, Cols: 9, Mines: 10},
	pb.Preset_PRESET_INTERMEDIATE: {Rows: 16, Cols: 16, Mines: 40},
	pb.Preset_PRESET_EXPERT:       {Rows: 16, Cols: 30, Mines: 99},
}

func parseSize(spec *pb.BoardSpec) (engine.Spec, error) {
	const incomplete = "is missing; set rows, cols and mines together"
	size, known := presets[spec.Preset]
	switch {
	case !known:
		return size, invalid("preset", fmt.Sprintf("%d is unknown; use PRESET_BEGINNER, PRESET_INTERMEDIATE or PRESET_EXPERT", spec.Preset))
	case spec.Rows == nil && spec.Cols == nil && spec.Mines == nil:
		return size, nil
	case spec.Preset != pb.Preset_PRESET_UNSPECIFIED:
		return size, invalid("preset", fmt.Sprintf("%v is set together with rows, cols or mines; set only one of them", spec.Preset))
	case spec.Rows == nil:
		return size, invalid("rows", incomplete)
	case spec.Cols == nil:
		return size, invalid("cols", incomplete)
	case spec.Mines == nil:
		return size, invalid("mines", incomplete)
	}
	return engine.Spec{Rows: int(*spec.Rows), Cols: int(*spec.Cols), Mines: int(*spec.Mines)}, nil
}

// parseFirstReveal reads first_reveal, no_guess, difficulty and start, which constrain one another.
func parseFirstReveal(spec *pb.BoardSpec, header *gamelog.Header) error {
	graded := spec.Difficulty != pb.Difficulty_DIFFICULTY_UNSPECIFIED
	promise := spec.FirstReveal
	switch {
	case pb.Difficulty_name[int32(spec.Difficulty)] == "":
		return invalid("difficulty", fmt.Sprintf("%d is unknown; use DIFFICULTY_EASY, DIFFICULTY_MEDIUM or DIFFICULTY_HARD", spec.Difficulty))
	case pb.FirstReveal_name[int32(promise)] == "":
		return invalid("first_reveal", fmt.Sprintf("%d is unknown; use FIRST_REVEAL_OPENING, FIRST_REVEAL_SAFE or FIRST_REVEAL_UNPROTECTED", promise))
	case spec.NoGuess && promise > pb.FirstReveal_FIRST_REVEAL_OPENING:
		return invalid("first_reveal", fmt.Sprintf("%v cannot go with no_guess; use FIRST_REVEAL_OPENING", promise))
	case graded && promise > pb.FirstReveal_FIRST_REVEAL_OPENING:
		return invalid("first_reveal", fmt.Sprintf("%v cannot go with difficulty; use FIRST_REVEAL_OPENING", promise))
	case spec.Start != nil && promise == pb.FirstReveal_FIRST_REVEAL_UNPROTECTED:
		return invalid("first_reveal", fmt.Sprintf("%v cannot go with start; use FIRST_REVEAL_OPENING or FIRST_REVEAL_SAFE", promise))
	}
	header.Spec.FirstReveal = engine.FirstReveal(spec.FirstReveal)
	header.Difficulty = spec.Difficulty
	if spec.NoGuess || graded {
		header.NoGuess = true
		header.Spec.FirstReveal = engine.FirstRevealOpening
		header.Start = centre(header.Spec)
	}
	if spec.Start == nil {
		return nil
	}
	start, err := parseCell(spec.Start.Row, spec.Start.Col)
	header.Start = &start
	return within("start", err)
}

func centre(spec engine.Spec) *engine.Cell {
	return &engine.Cell{Row: spec.Rows / 2, Col: spec.Cols / 2}
}
