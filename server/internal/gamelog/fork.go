package gamelog

import (
	"fmt"

	"github.com/minesweeper/minesweeper/engine"
)

// ForkVersion returns the version to fork at: the one asked for, or if that is nil, the
// last at which the game had not ended.
func (l *Log) ForkVersion(asked *int32) (int, error) {
	latest := l.status.Version
	lastInPlay := latest
	if l.status.Over {
		lastInPlay--
	}
	version := max(lastInPlay, 0)
	if asked != nil {
		version = int(*asked)
	}
	switch {
	case version > latest:
		return 0, fmt.Errorf("%w: fork.version is %d, and the latest is %d", ErrFutureVersion, version, latest)
	case l.mines == nil:
		return 0, &engine.FieldError{Field: "fork.game_id", Problem: "names a game that has no mines yet, since its first reveal deals them"}
	case version > lastInPlay:
		return 0, &engine.FieldError{Field: "fork.version", Problem: fmt.Sprintf("the game had ended at version %d; a fork needs an earlier one", version)}
	}
	return version, nil
}

// Fork makes header that of a game which starts from p, a position of l. With ownRules it
// keeps the header's rules, and otherwise it takes l's. Mines that l withholds stay so.
func (l *Log) Fork(p *Position, header *Header, ownRules bool) error {
	hidden := header.Rules.KeepMinesHidden || (l.setup.Rules.KeepMinesHidden && !l.status.ShowsMines)
	if !ownRules {
		header.Rules = l.setup.Rules
	}
	header.Rules.KeepMinesHidden = hidden
	if lives, exploded := max(header.Rules.Lives, 1), p.game.MinesExploded(); lives <= exploded {
		return &engine.FieldError{
			Field:   "rules.lives",
			Problem: fmt.Sprintf("%d would have lost the game by version %d; give at least %d", lives, p.version, exploded+1),
		}
	}
	header.Spec = engine.Spec{Rows: p.game.Rows(), Cols: p.game.Cols(), Mines: p.game.Mines(), FirstReveal: engine.FirstRevealUnprotected}
	header.Board, header.Forked = p.game.Bitmaps(), true
	return nil
}
