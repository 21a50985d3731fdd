package api

import (
	"errors"
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// The limits of the contract.
const (
	// MaxCells keeps every message within the 4 MiB that clients accept by default.
	MaxCells = 4_000_000
	// maxGeneratedCells is half of that, because the reply holds the board twice.
	maxGeneratedCells = MaxCells / 2
	maxMoves          = 10_000
	maxNameBytes      = 64
	maxSeedBytes      = 256
)

func invalid(field, problem string) error { return &engine.FieldError{Field: field, Problem: problem} }

// within puts a parent's path in front of the field that err names, if it names one.
func within(parent string, err error) error {
	if bad, ok := errors.AsType[*engine.FieldError](err); ok {
		return invalid(parent+"."+bad.Field, bad.Problem)
	}
	return err
}

// checkLength gives only the length, as the text may be a secret.
func checkLength(field, text string, limit int) error {
	if len(text) > limit {
		return invalid(field, fmt.Sprintf("is %d bytes long; at most %d are allowed", len(text), limit))
	}
	return nil
}

func checkVersion(field string, version *int32) error {
	if version != nil && *version < 0 {
		return invalid(field, fmt.Sprintf("%d is negative; versions start at 0", *version))
	}
	return nil
}

// parseCell refuses what is on no board at all. The game checks its own size later.
func parseCell(row, col *int32) (engine.Cell, error) {
	if err := checkCoordinate("row", row); err != nil {
		return engine.Cell{}, err
	}
	if err := checkCoordinate("col", col); err != nil {
		return engine.Cell{}, err
	}
	return engine.Cell{Row: int(*row), Col: int(*col)}, nil
}

func checkCoordinate(field string, value *int32) error {
	switch {
	case value == nil:
		return invalid(field, "is missing; give a number from 0")
	case *value < 0:
		return invalid(field, fmt.Sprintf("%d is negative; give a number from 0", *value))
	}
	return nil
}

// checkCells holds a board's size against the limit of a call, and then the server's.
func (s *service) checkCells(field string, rows, cols, limit int) error {
	cells := int64(rows) * int64(cols)
	if cells <= int64(min(limit, s.maxCells)) {
		return nil
	}
	problem := fmt.Sprintf("%d x %d is %d cells", rows, cols, cells)
	if cells > int64(limit) {
		problem += fmt.Sprintf("; at most %d are allowed", limit)
	}
	if s.maxCells < limit {
		problem += fmt.Sprintf("; this server's --max-cells is %d", s.maxCells)
	}
	if cells > int64(limit) {
		return invalid(field, problem)
	}
	return &gamelog.LimitError{Limit: "max_cells", Cause: problem}
}
