package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/minesweeper/minesweeper/client/internal/boardfile"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// boardFlags choose the board of a new game: a file's, or one that is dealt.
type boardFlags struct {
	Spec specFlags `embed:""`
	File nonEmpty  `placeholder:"FILE" completion-predictor:"file" help:"Play the board in this file or link, or in standard input for -."`
	inputFlags
}

func (f boardFlags) request(rules *pb.Rules) (*pb.NewGameRequest, error) {
	if f.File == "" {
		if f.InputFormat != boardfile.Auto {
			return nil, usageError("--input-format goes with --file")
		}
		return &pb.NewGameRequest{Spec: f.Spec.spec(), Rules: rules}, nil
	}
	if f.Spec.given() {
		return nil, usageError("--file gives the whole board, so it cannot be used with the flags that deal one")
	}
	layout, err := readFile(string(f.File), f.inputFlags, (*boardfile.File).Layout)
	return &pb.NewGameRequest{Layout: layout, Rules: rules}, err
}

// specFlags say how to deal a board. The server judges their values.
type specFlags struct {
	Preset      *string  `enum:"beginner,intermediate,expert" xor:"size" placeholder:"NAME" help:"beginner, intermediate or expert."`
	Rows        *int32   `and:"size" xor:"size" placeholder:"R" help:"Height; with --cols and --mines, in place of --preset."`
	Cols        *int32   `and:"size" placeholder:"C" help:"Width."`
	Mines       *int32   `and:"size" placeholder:"N" help:"How many mines."`
	Seed        string   `placeholder:"TEXT" help:"The same seed and first reveal deal the same board."`
	Start       cellFlag `placeholder:"ROW,COL" help:"Begin with this cell open."`
	FirstReveal *string  `enum:"opening,safe,unprotected" placeholder:"RULE" help:"What the first reveal is promised: opening, safe or unprotected."`
	NoGuess     bool     `help:"Deal a board that logic alone clears."`
	Difficulty  *string  `enum:"easy,medium,hard" placeholder:"GRADE" help:"Deal a no-guess board that needs easy, medium or hard logic."`
}

func (f specFlags) given() bool { return f != specFlags{} }

func (f specFlags) spec() *pb.BoardSpec {
	spec := &pb.BoardSpec{Rows: f.Rows, Cols: f.Cols, Mines: f.Mines, Seed: f.Seed, Start: f.Start.cell, NoGuess: f.NoGuess}
	if f.Preset != nil {
		spec.Preset = pb.Preset(pb.Preset_value["PRESET_"+strings.ToUpper(*f.Preset)])
	}
	if f.FirstReveal != nil {
		spec.FirstReveal = pb.FirstReveal(pb.FirstReveal_value["FIRST_REVEAL_"+strings.ToUpper(*f.FirstReveal)])
	}
	if f.Difficulty != nil {
		spec.Difficulty = pb.Difficulty(pb.Difficulty_value["DIFFICULTY_"+strings.ToUpper(*f.Difficulty)])
	}
	return spec
}

// A cellFlag is a cell written as ROW,COL. Its cell is nil if the flag was not given.
type cellFlag struct{ cell *pb.Cell }

func (c *cellFlag) UnmarshalText(text []byte) error {
	rowText, colText, _ := strings.Cut(string(text), ",")
	row, rowErr := strconv.ParseInt(strings.TrimSpace(rowText), 10, 32)
	col, colErr := strconv.ParseInt(strings.TrimSpace(colText), 10, 32)
	if rowErr != nil || colErr != nil {
		return fmt.Errorf("expected ROW,COL, such as 3,4, but got %q", text)
	}
	c.cell = &pb.Cell{Row: new(int32(row)), Col: new(int32(col))}
	return nil
}
