package engine

import (
	"cmp"
	"fmt"
)

// FirstReveal is what the first reveal of a game is promised.
type FirstReveal uint8

// The values are part of the way from a seed to a board, and never change.
const (
	// FirstRevealDefault is an opening if the mines leave room for one anywhere,
	// and otherwise a safe cell.
	FirstRevealDefault FirstReveal = iota
	// FirstRevealOpening keeps mines off the cell and its neighbours.
	FirstRevealOpening
	// FirstRevealSafe keeps mines off the cell.
	FirstRevealSafe
	// FirstRevealUnprotected promises nothing.
	FirstRevealUnprotected
)

// Spec says how to deal a board.
type Spec struct {
	// Rows and Cols are each from 1 to [MaxSide].
	Rows, Cols int
	// Mines is from 0 to one less than the cells.
	Mines int
	// FirstReveal is what the first reveal is promised.
	FirstReveal FirstReveal
	// Seed is any text. The same spec and first reveal give the same board in every
	// release. If it is empty, a secret random one is used.
	Seed string
}

// Validate returns a [*FieldError] if no board can be dealt from s.
func (s Spec) Validate() error {
	if err := cmp.Or(checkRange("rows", s.Rows, 1, MaxSide), checkRange("cols", s.Cols, 1, MaxSide)); err != nil {
		return err
	}
	if err := checkRange("mines", s.Mines, 0, s.Rows*s.Cols-1); err != nil {
		return err
	}
	if s.FirstReveal == FirstRevealOpening && s.Mines > s.mostMinesWithOpening() {
		return &FieldError{Field: "mines", Problem: fmt.Sprintf("%d leave no room for an opening on %d x %d cells; at most %d do",
			s.Mines, s.Rows, s.Cols, s.mostMinesWithOpening())}
	}
	return checkRange("first_reveal", int(s.FirstReveal), 0, int(FirstRevealUnprotected))
}

// Promise returns s.FirstReveal, with [FirstRevealDefault] resolved.
func (s Spec) Promise() FirstReveal {
	switch {
	case s.FirstReveal != FirstRevealDefault:
		return s.FirstReveal
	case s.Mines <= s.mostMinesWithOpening():
		return FirstRevealOpening
	default:
		return FirstRevealSafe
	}
}

func (s Spec) mostMinesWithOpening() int {
	return s.Rows*s.Cols - min(3, s.Rows)*min(3, s.Cols)
}
