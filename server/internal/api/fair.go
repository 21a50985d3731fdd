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
	if spec.Rows*spec.Cols <= solver.MaxCells || !rules.ForgiveForcedGuesses && !rules.PunishNeedlessGuesses {
		return nil
	}
	field := "rules.punish_needless_guesses"
	if rules.ForgiveForcedGuesses {
		field = "rules.forgive_forced_guesses"
	}
	return invalid(field, fmt.Sprintf("needs a board of at most %d cells, and %d x %d is %d", solver.MaxCells, spec.Rows, spec.Cols, spec.Rows*spec.Cols))
}
