package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func minesMoved(t *testing.T, c servertest.Client, id string) (moved []bool) {
	for _, guess := range reviewOf(t, c, id).Guesses {
		moved = append(moved, guess.MinesMoved)
	}
	return moved
}

func forgivenGuess(t *testing.T, c servertest.Client) {
	request := newGameRequest(t, `layout: "M1E" rules {forgive_forced_guesses: true}`)
	made := c.New(request)
	wantSame(t, "the rules", made.Game.Rules, request.Rules)
	end := c.Move(made.GameId, "reveal 0,0").Update
	wantEqual(t, "the end", fmt.Sprint(end.Progress.State, end.Patch.Board), "STATE_WON [B1M]")
	wantEqual(t, "mines_moved", fmt.Sprint(minesMoved(t, c, made.GameId)), "[true]")

	proved := c.New(newGameRequest(t, `layout: "B1MEE" rules {forgive_forced_guesses: true}`)).GameId
	wantEqual(t, "a click on a proved mine", c.Move(proved, "reveal 0,2").Update.Progress.State, pb.State_STATE_LOST)
}

func punishedGuess(t *testing.T, c servertest.Client) {
	// The mine total proves 0,3 safe.
	const game = `layout: "M1EE" rules {punish_needless_guesses: true}`
	id := c.New(newGameRequest(t, game)).GameId
	end := c.Move(id, "reveal 0,2").Update.Progress
	wantEqual(t, "the end", fmt.Sprint(end.State, end.Summary.GetBbbv(), c.Get(id).Board), "STATE_LOST 2 [E1XE]")
	review := reviewOf(t, c, id)
	wantEqual(t, "the review", fmt.Sprint(review.Board.GetBbbv(), review.Guesses[0].MinesMoved), "2 true")
	wantSame(t, "the cell that was safe", review.Guesses[0].SafeCell, cell(0, 3))

	hidden := c.New(newGameRequest(t, game+` keep_mines_hidden: true`)).GameId
	c.Move(hidden, "reveal 0,2")
	wantEqual(t, "mines_moved where the mines are withheld", fmt.Sprint(minesMoved(t, c, hidden)), "[false]")

	implied := c.New(newGameRequest(t, `spec {no_guess: true} rules {punish_needless_guesses: true}`)).Game.Rules
	wantEqual(t, "no_guess implies forgiveness", implied.ForgiveForcedGuesses, true)
}

// Each game is played twice: move by move against Analyze, and then read back.
func fairGamesByAnyMoves(t *testing.T, c servertest.Client) {
	rng := rand.New(rand.NewPCG(3, 3))
	overturned := 0
	for seed := range 6 {
		spec := size(5, 6, 8)
		spec.Seed, spec.FirstReveal = strconv.Itoa(seed), pb.FirstReveal_FIRST_REVEAL_UNPROTECTED
		made := c.New(&pb.NewGameRequest{Spec: spec, Rules: &pb.Rules{Lives: 5, ForgiveForcedGuesses: true, PunishNeedlessGuesses: true}})
		games := []*pb.Game{made.Game} // by version
		var retries []func()
		for game := made.Game; game.Progress.State == pb.State_STATE_PLAYING; {
			move := carelessMove(rng, game)
			request := &pb.PlayRequest{GameId: made.GameId, Moves: []*pb.Move{move}, RequestId: strconv.Itoa(len(games)), IncludeGame: true}
			reply, err := c.Play(t.Context(), request)
			must(t, err)
			if reply.Outcomes[0] != pb.Outcome_OUTCOME_APPLIED {
				continue
			}
			if move.Action == pb.Action_ACTION_REVEAL {
				risk, _, lowest := analyzeBoard(t, c, game).risk(move)
				exploded := reply.Game.Board[move.GetRow()][move.GetCol()] == 'X'
				wantEqual(t, fmt.Sprint("a mine at a risk of ", risk, " beside ", lowest), exploded, risk == 1 || (risk > 0 && lowest == 0))
			}
			game, games = reply.Game, append(games, reply.Game)
			retries = append(retries, func() {
				again, err := c.Play(t.Context(), request)
				must(t, err)
				wantSame(t, "the reply to a retry", again, reply)
			})
		}
		for version, game := range games {
			_, snapshot := c.Follow(made.GameId, new(int32(version)))
			wantSame(t, "a snapshot", snapshot, game)
		}
		for _, retry := range retries {
			retry()
		}
		overturned += len(slices.DeleteFunc(minesMoved(t, c, made.GameId), func(moved bool) bool { return !moved }))
	}
	wantEqual(t, "some moves were overturned", overturned > 0, true)
}

func fairMoveTooHard(t *testing.T, c servertest.Client) {
	layout, guess := servertest.Tangled(t)
	made := c.New(&pb.NewGameRequest{Layout: layout, Rules: &pb.Rules{ForgiveForcedGuesses: true, PunishNeedlessGuesses: true}})
	moves := servertest.Moves(fmt.Sprintf("flag 0,0; reveal %d,%d", guess.Row, guess.Col))
	wantVerdict(t, errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: made.GameId, Moves: moves})), "ResourceExhausted TOO_HARD")
	wantSame(t, "the game", c.Get(made.GameId), made.Game)

	// By the classic rules the move is made, and the review goes on past it.
	classic := c.New(&pb.NewGameRequest{Layout: layout}).GameId
	c.Move(classic, fmt.Sprintf("reveal %d,%d; resign", guess.Row, guess.Col))
	review := reviewOf(t, c, classic)
	wantEqual(t, "incomplete, guesses, reveals", fmt.Sprint(review.GuessesIncomplete, len(review.Guesses), review.Players[0].GetReveals()), "true 0 1")
}
