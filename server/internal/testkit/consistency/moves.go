package consistency

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

var gamePromises = map[string]func(*History) error{
	"linearizable":     linearizable,
	"kept once":        keptOnce,
	"retries the same": retriesTheSame,
	"made once":        madeOnce,
	"on time":          onTime,
}

// linearizable: the calls fit one order, each taking effect at some instant between
// its request and its answer.
func linearizable(h *History) error {
	start, err := h.firstPosition()
	if err != nil {
		return err
	}
	model := porcupine.Model{
		Init:  func() any { return state{game: start} },
		Step:  func(from, call, _ any) (bool, any) { return from.(state).step(call.(Call)) },
		Equal: func(a, b any) bool { return b.(state).shows(a.(state).version, a.(state).game.Board()) },
	}
	calls := slices.Clone(h.Calls)
	if timeOut, found := h.timeOut(); found {
		calls = append(calls, timeOut)
	}
	operations := make([]porcupine.Operation, len(calls))
	for i, call := range calls {
		operations[i] = porcupine.Operation{Input: call, Call: call.Began, Return: call.Ended}
		if code := status.Code(call.Err); code != codes.OK && code != codes.Aborted && code != codes.FailedPrecondition {
			return call.Err
		}
	}
	if result := porcupine.CheckOperationsTimeout(model, operations, time.Minute); result != porcupine.Ok {
		return fmt.Errorf("porcupine's verdict on %d calls is %s", len(operations), result)
	}
	return nil
}

// firstPosition returns the game at version 0. A fair game gets the mines of its final
// board, which must explain all that any caller was ever shown.
func (h *History) firstPosition() (*engine.Game, error) {
	layout, rules := h.Layout, engine.Rules{}
	if h.Fair {
		if reached(h.Record.Messages).GetSummary() == nil {
			return nil, errors.New("the record lacks the game's end")
		}
		layout, rules.Lives = nil, lives
		for _, row := range servertest.Rebuilt(h.Record.Messages).Board {
			layout = append(layout, strings.Map(mineOrSafe, row))
		}
	}
	game, err := engine.FromLayout(layout)
	if err != nil {
		return nil, err
	}
	if mines := strings.Count(strings.Join(h.Layout, ""), "M"); game.Mines() != mines {
		return nil, fmt.Errorf("the game began with %d mines, and ended with %d", mines, game.Mines())
	}
	err = game.SetRules(rules)
	for _, move := range h.Opening {
		_, moveErr := game.Play(engineMove(move))
		err = errors.Join(err, moveErr)
	}
	return game, err
}

// mineOrSafe reads a cell of a final board, on which every flag is right.
func mineOrSafe(cell rune) rune {
	if strings.ContainsRune("MXF", cell) {
		return 'M'
	}
	return 'E'
}

func engineMove(move *pb.Move) engine.Move {
	return engine.Move{Action: engine.Action(move.Action), Cell: engine.Cell{Row: int(move.GetRow()), Col: int(move.GetCol())}}
}

// A state is a game on one server that takes one call at a time. It never changes.
type state struct {
	game    *engine.Game
	version int32
}

func (s state) shows(version int32, board []string) bool {
	return s.version == version && slices.Equal(s.game.Board(), board)
}

// step reports whether such a server could have answered as call was answered.
func (s state) step(call Call) (bool, state) {
	switch request := call.Request; {
	case call.timeOut:
		next := state{game: s.game.Clone(), version: s.version + 1}
		_, err := next.game.TimeOut()
		return err == nil, next
	case request == nil:
		return s.shows(call.version(), call.Reply.GetGame().GetBoard()), s
	case s.game.State() != engine.Playing:
		return status.Code(call.Err) == codes.FailedPrecondition, s
	case request.ExpectedVersion != nil && *request.ExpectedVersion != s.version:
		return status.Code(call.Err) == codes.Aborted, s
	case call.Err != nil || call.Reply.Update.GetBaseVersion() != s.version:
		return false, s
	}
	next := state{game: s.game.Clone(), version: s.version}
	var outcomes []pb.Outcome
	for _, move := range call.Request.Moves {
		change, err := next.game.Play(engineMove(move))
		if err != nil {
			outcomes = append(outcomes, pb.Outcome_OUTCOME_SKIPPED)
			continue
		}
		outcomes = append(outcomes, pb.Outcome(change.Outcome))
		if change.Outcome == engine.Applied {
			next.version++
		}
	}
	board := servertest.Patched(s.game.Board(), call.Reply.Update.Patch)
	return slices.Equal(outcomes, call.Reply.Outcomes) && next.shows(call.version(), board), next
}

// keptOnce: the record holds each acknowledged move at its version, and no other.
func keptOnce(h *History) error {
	unclaimed := map[int32]*pb.Update{}
	for _, message := range h.Record.Messages {
		if update := message.GetUpdate(); update != nil && !update.Progress.GetSummary().GetTimedOut() {
			unclaimed[update.Progress.GetVersion()] = update
		}
	}
	for _, call := range h.Calls {
		version := call.Reply.GetUpdate().GetBaseVersion()
		for i, outcome := range call.Reply.GetOutcomes() {
			if outcome != pb.Outcome_OUTCOME_APPLIED {
				continue
			}
			version++
			if kept := unclaimed[version]; !proto.Equal(kept.GetMove(), call.Request.Moves[i]) || kept.Player != call.Request.Player {
				return fmt.Errorf("version %d was acknowledged as %v, and is kept as %v", version, call.Request.Moves[i], kept)
			}
			delete(unclaimed, version)
		}
	}
	if len(unclaimed) > 0 {
		return fmt.Errorf("%d moves are kept that nobody was told of", len(unclaimed))
	}
	return nil
}

func retriesTheSame(h *History) error {
	if slices.ContainsFunc(h.Calls, func(c Call) bool { return c.Again != nil && !proto.Equal(c.Again, c.Reply) }) {
		return errors.New("a retry got another reply than the first")
	}
	return nil
}
