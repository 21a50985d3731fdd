package games

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// The B proves 0,4 safe, so 0,0 is a needless guess, which these rules leave alone. The
// reveal of 0,12 is far from any number, and so needs the solver.
func TestAFairRequestThatFailsKeepsALifeThatItLost(t *testing.T) {
	request := &gamelog.Request{ID: "once", Moves: slices.Concat(
		one(engine.Reveal, 0, 0).Moves, one(engine.Flag, 0, 1).Moves, one(engine.Reveal, 0, 12).Moves, one(engine.Flag, 0, 13).Moves)}
	givenUp := withScheduler(t.Context(), func(func() error) error { return context.Canceled })
	start := func(h host, layout string) ID {
		game, err := engine.FromLayout([]string{layout})
		must(t, err)
		spec := engine.Spec{Rows: 1, Cols: game.Cols(), Mines: game.Mines(), FirstReveal: engine.FirstRevealUnprotected}
		return h.create(NewGame{Header: gamelog.Header{Spec: spec, Board: game.Bitmaps(), Rules: engine.Rules{Lives: 3, ForgiveForcedGuesses: true}}})
	}
	h := newHost(t, newTestStore(t), roomyCache)

	safe := start(h, "EEEBEMEEEEEEEM")
	wantError(t, errOf(h.Play(givenUp, safe, request)), context.Canceled)
	want(t, "the version after a guess that was safe", h.get(safe).Progress.GetVersion(), 0)

	mined := start(h, "MEEBEEEEEEEEEM")
	reply, err := h.Play(givenUp, mined, request)
	must(t, err)
	want(t, "the outcomes and the lives", fmt.Sprint(reply.Outcomes, h.get(mined).Progress.GetLivesLeft()), "[OUTCOME_APPLIED OUTCOME_APPLIED OUTCOME_SKIPPED OUTCOME_SKIPPED] 2")
	want(t, "the reply to a retry", h.play(mined, request), reply)
}
