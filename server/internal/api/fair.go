package api

import (
	"fmt"

	"github.com/minesweeper/minesweeper/engine/solver"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// checkFairRules adds the fair rule that a header's others imply, and refuses a board on
// which the solver cannot apply them.
func checkFairRules(header *gamelog.Header) error {
	rules, spec := &header.Rules, header.Spec
	if header.NoGuess && rules.PunishNeedlessGuesses {
		rules.ForgiveForcedGuesses = true // mines that were laid anew may force a guess
	}
	var field string
	switch {
	case spec.Rows*spec.Cols <= solver.MaxCells:
		return nil
	case rules.ForgiveForcedGuesses:
		field = "rules.forgive_forced_guesses"
	case rules.PunishNeedlessGuesses:
		field = "rules.punish_needless_guesses"
	default:
		return nil
	}
	return invalid(field, fmt.Sprintf("needs a board of at most %d cells, and %d x %d is %d", solver.MaxCells, spec.Rows, spec.Cols, spec.Rows*spec.Cols))
}
