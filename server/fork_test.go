package main

import (
	"crypto/rand"
	"fmt"
	"testing"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// forkRequest forks the game id. fields are more of the Fork, and rest more of the request.
func forkRequest(t *testing.T, id, fields, rest string) *pb.NewGameRequest {
	return newGameRequest(t, fmt.Sprintf(`fork {game_id: %q %s} %s`, id, fields, rest))
}

func forkOfAGame(t *testing.T, c servertest.Client) {
	standing := func(game *pb.Game) string {
		progress := game.Progress
		return fmt.Sprint(slashed(game.Board), " v", progress.GetVersion(), progress.GetLivesLeft(), progress.GetMinesLeft(), progress.GetSafeCellsLeft())
	}
	source := c.New(newGameRequest(t, `layout: ["MEEM", "EEEE"] rules {lives: 2}`))
	c.Move(source.GameId, "reveal 0,0; reveal 1,0; flag 1,3; question 0,2; reveal 0,3")
	lost := c.Get(source.GameId)
	wantEqual(t, "the source is forked", lost.Forked, false)

	undone := c.New(forkRequest(t, source.OwnerId, ``, ``))
	wantEqual(t, "the last position in play", standing(undone.Game), "XE?E/1EEF v0 1 0 5")
	wantEqual(t, "forked", undone.Game.Forked, true)
	wantSame(t, "the start of its clock", undone.Game.Progress.StartTime, undone.Game.CreateTime)
	first := c.New(forkRequest(t, source.OwnerId, `version: 0`, ``))
	wantEqual(t, "version 0", standing(first.Game), "EEEE/EEEE v0 2 2 6")
	wantSame(t, "the source", c.Get(source.GameId), lost)

	wantVerdict(t, errOf(c.NewGame(t.Context(), forkRequest(t, source.OwnerId, `version: 5`, ``))), "InvalidArgument INVALID_FIELD fork.version")
	wantVerdict(t, errOf(c.NewGame(t.Context(), forkRequest(t, source.OwnerId, `version: 6`, ``))), "OutOfRange FUTURE_VERSION")
	must(t, errOf(c.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: source.OwnerId})))
	wantVerdict(t, errOf(c.NewGame(t.Context(), forkRequest(t, source.OwnerId, ``, ``))), notFound)

	won := c.Move(undone.GameId, "chord 1,0; unmark 1,3; reveal 1,3; reveal 0,2; reveal 1,2").Update.Progress
	wantEqual(t, "the fork, after its source is gone", won.State, pb.State_STATE_WON)
	wantEqual(t, "its guesses", len(reviewOf(t, c, undone.GameId).Guesses), 1)
	wantEqual(t, "a first reveal on a mine", c.Move(first.GameId, "reveal 0,0").Update.Patch.Board[0], "X")

	dealt := c.New(&pb.NewGameRequest{})
	c.Move(dealt.GameId, "flag 0,0")
	wantVerdict(t, errOf(c.NewGame(t.Context(), forkRequest(t, dealt.OwnerId, ``, ``))), "InvalidArgument INVALID_FIELD fork.game_id")
	opening := c.Move(dealt.GameId, "reveal 5,5").Update.Patch
	before := c.New(forkRequest(t, dealt.OwnerId, `version: 1`, ``))
	wantSame(t, "the opening of a fork from before the deal", c.Move(before.GameId, "reveal 5,5").Update.Patch, opening)

	forgiven := c.New(newGameRequest(t, `layout: "M1E" rules {forgive_forced_guesses: true}`))
	c.Move(forgiven.GameId, "reveal 0,0")
	again := c.New(forkRequest(t, forgiven.OwnerId, ``, `rules {}`)).GameId
	wantEqual(t, "the latest mines", c.Move(again, "resign").Update.Patch.GetCol(), 2)
}

func whoMayFork(t *testing.T, c servertest.Client) {
	const notAllowed = "PermissionDenied NOT_ALLOWED"
	for _, test := range []struct{ game, moves, others string }{
		{`layout: "EEMEE"`, "reveal 0,0", notAllowed},
		{`layout: "EEMEE"`, "reveal 0,0; resign", "OK"},
		{`layout: "EEMEE" keep_mines_hidden: true`, "reveal 0,0; reveal 0,2", notAllowed},
		{`layout: "EEMEE" keep_mines_hidden: true`, "reveal 0,0; reveal 0,4", "OK"},
	} {
		source := c.New(newGameRequest(t, test.game))
		c.Move(source.GameId, test.moves)
		for id, verdict := range map[string]string{source.OwnerId: "OK", source.GameId: test.others, source.Game.WatchId: test.others} {
			wantVerdict(t, errOf(c.NewGame(t.Context(), forkRequest(t, id, ``, ``))), verdict)
		}
	}
}

func rulesOfAFork(t *testing.T, c servertest.Client) {
	const shown, hidden = "XEEM", "XEEE"
	source := c.New(newGameRequest(t, `layout: "MEEM" rules {lives: 3 time_limit {seconds: 600} start_clock_at_first_move: true}`))
	c.Move(source.GameId, "reveal 0,0")
	resigned := func(made *pb.NewGameResponse) string {
		c.Move(made.GameId, "resign")
		return slashed(c.Get(made.GameId).Board)
	}

	same := c.New(forkRequest(t, source.OwnerId, ``, ``))
	wantSame(t, "the rules", same.Game.Rules, source.Game.Rules)
	wantEqual(t, "start_time before a move", same.Game.Progress.StartTime, nil)
	wantEqual(t, "its end", resigned(same), shown)
	own := c.New(forkRequest(t, source.OwnerId, ``, `rules {lives: 2} keep_mines_hidden: true`))
	wantSame(t, "its own rules", own.Game.Rules, &pb.Rules{Lives: 2})
	wantEqual(t, "its lives", own.Game.Progress.GetLivesLeft(), 1)
	wantEqual(t, "its end", resigned(own), hidden)
	wantEqual(t, "the end of a fork of that", resigned(c.New(forkRequest(t, own.OwnerId, ``, ``))), hidden)
	wantVerdict(t, errOf(c.NewGame(t.Context(), forkRequest(t, source.OwnerId, ``, `rules {}`))), "InvalidArgument INVALID_FIELD rules.lives")

	large := c.New(&pb.NewGameRequest{Layout: servertest.CornerMine(257)}).OwnerId
	wantVerdict(t, errOf(c.NewGame(t.Context(), forkRequest(t, large, ``, `rules {forgive_forced_guesses: true}`))),
		"InvalidArgument INVALID_FIELD rules.forgive_forced_guesses")
}

func forkWithASecret(t *testing.T, c servertest.Client) {
	source, other := c.NewLayout("EEMEE"), c.NewLayout("EEMEE")
	secret := fmt.Sprintf(`owner_secret: %q`, rand.Text())
	request := forkRequest(t, source.OwnerId, ``, secret)
	made := c.New(request)
	for _, different := range []*pb.NewGameRequest{
		forkRequest(t, other.OwnerId, ``, secret),
		forkRequest(t, source.OwnerId, `version: 0`, secret),
		forkRequest(t, source.OwnerId, ``, secret+` rules {}`),
		forkRequest(t, source.OwnerId, ``, secret+` retention {seconds: 60}`),
	} {
		wantVerdict(t, errOf(c.NewGame(t.Context(), different)), "AlreadyExists SECRET_REUSED")
	}
	must(t, errOf(c.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: source.OwnerId})))
	made.Existed = true
	wantSame(t, "a retry after the source is gone", c.New(request), made)
}
