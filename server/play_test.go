package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func gameToItsEnd(t *testing.T, c servertest.Client) {
	made := c.NewLayout("EEMEE")
	flagged := c.Move(made.GameId, "flag 0,3").Update.Progress
	wantSame(t, "before the first reveal", flagged,
		&pb.Progress{State: pb.State_STATE_PLAYING, Version: new(int32(1)), SafeCellsLeft: new(int32(4)), MinesLeft: new(int32(0))})

	first, err := c.Reveal(t.Context(), &pb.RevealRequest{GameId: made.GameId, Row: new(int32(0)), Col: new(int32(0))})
	must(t, err)
	wantSame(t, "the patch", first.Update.Patch, &pb.Patch{Row: new(int32(0)), Col: new(int32(0)), Board: []string{"B1"}})
	wantEqual(t, "base_version", first.Update.GetBaseVersion(), 1)

	last, err := c.Play(t.Context(), &pb.PlayRequest{GameId: made.GameId, Moves: servertest.Moves("unmark 0,3; reveal 0,4"), IncludeGame: true})
	must(t, err)
	end := last.Game.Progress
	wantEqual(t, "the board", slashed(last.Game.Board), "B1M1B")
	wantEqual(t, "a patch beside the game", last.Update.Patch, nil)
	wantEqual(t, "the end", fmt.Sprint(end.State, end.GetVersion(), end.GetMinesLeft(), end.Summary.GetBbbv()), "STATE_WON 4 0 2")
	wantEqual(t, "the clock ran", end.Summary.Duration.AsDuration() > 0, true)
	wantSame(t, "start_time", end.StartTime, first.Update.Progress.StartTime)
	wantSame(t, "GetGame", c.Get(made.GameId), last.Game)
	wantVerdict(t, errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: made.GameId, Moves: servertest.Moves("resign")})), "FailedPrecondition GAME_OVER")
}

func outcomes(t *testing.T, c servertest.Client) {
	id := c.NewLayout("ME/EE").GameId
	reply := c.Move(id, "reveal 1,1; reveal 1,1; chord 1,1; flag 0,1; flag 0,1; reveal 0,1; chord 1,1; resign")
	wantEqual(t, "outcomes", strings.ReplaceAll(fmt.Sprint(reply.Outcomes), "OUTCOME_", ""),
		"[APPLIED ALREADY_OPEN NO_CHORD APPLIED SAME_MARK FLAGGED APPLIED SKIPPED]")
	wantEqual(t, "the version", reply.Update.Progress.GetVersion(), 3)
	wantEqual(t, "the board", slashed(c.Get(id).Board), "XW/11")
}

func netPatch(t *testing.T, c servertest.Client) {
	id := c.NewLayout("EEE/EEE/EEM").GameId
	undone := c.Move(id, "flag 0,0; unmark 0,0").Update
	wantEqual(t, "the patch of moves that cancel out", undone.Patch, nil)
	wantEqual(t, "their version", undone.Progress.GetVersion(), 2)
	wantSame(t, "the patch", c.Move(id, "flag 0,0; flag 1,1; question 2,2; unmark 0,0").Update.Patch,
		&pb.Patch{Row: new(int32(1)), Col: new(int32(1)), Board: []string{"FE", "E?"}})
}

func threeIDs(t *testing.T, c servertest.Client) {
	const notAllowed = "PermissionDenied NOT_ALLOWED"
	made := c.NewLayout("EEM")
	play := func(id string) error {
		return errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: id, Moves: servertest.Moves("flag 0,2")}))
	}
	remove := func(id string) error { return errOf(c.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: id})) }
	for _, id := range []struct{ text, play, remove string }{
		{"g" + made.Game.WatchId[1:], notFound, notFound},
		{"o" + made.GameId[1:], notFound, notFound},
		{"no ID at all", notFound, notFound},
		{made.Game.WatchId, notAllowed, notAllowed},
		{made.GameId, "OK", notAllowed},
		{made.OwnerId, "OK", "OK"},
		{made.OwnerId, notFound, notFound},
		{made.GameId, notFound, notFound},
	} {
		read, err := c.GetGame(t.Context(), &pb.GetGameRequest{GameId: id.text})
		wantEqual(t, "the ID reads the game", err == nil, id.play != notFound)
		if text := read.String(); strings.Contains(text, made.GameId) || strings.Contains(text, made.OwnerId) {
			t.Errorf("a reply holds a strong ID: %s", text)
		}
		wantVerdict(t, play(id.text), id.play)
		wantVerdict(t, remove(id.text), id.remove)
	}
}

func retries(t *testing.T, c servertest.Client) {
	id := c.NewLayout("EEMEE").GameId
	requests := []*pb.PlayRequest{
		{GameId: id, RequestId: "1", Player: "ann", Moves: servertest.Moves("flag 0,4; flag 0,4; reveal 0,0"), ExpectedVersion: new(int32(0))},
		{GameId: id, RequestId: "2", Moves: servertest.Moves("unmark 0,4"), IncludeGame: true},
		{GameId: id, RequestId: "3", Moves: servertest.Moves("reveal 0,2; resign")},
	}
	var replies []*pb.PlayResponse
	for _, request := range requests {
		reply, err := c.Play(t.Context(), request)
		must(t, err)
		replies = append(replies, reply)
	}
	for i, request := range slices.Backward(requests) {
		again, err := c.Play(t.Context(), request)
		must(t, err)
		wantSame(t, "the reply to a retry", again, replies[i])

		otherPlayer, otherMoves := proto.CloneOf(request), proto.CloneOf(request)
		otherPlayer.Player, otherMoves.Moves = "bob", servertest.Moves("flag 0,3")
		wantVerdict(t, errOf(c.Play(t.Context(), otherPlayer)), "InvalidArgument REQUEST_ID_REUSED")
		wantVerdict(t, errOf(c.Play(t.Context(), otherMoves)), "InvalidArgument REQUEST_ID_REUSED")
	}
	wantEqual(t, "the version", c.Get(id).Progress.GetVersion(), 4)
}

func expectedVersion(t *testing.T, c servertest.Client) {
	id := c.NewLayout("EEEEEEEM").GameId
	flag := func(col, version int32) error {
		return errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: id, Moves: servertest.Moves(fmt.Sprint("flag 0,", col)), ExpectedVersion: &version}))
	}
	for version := range int32(6) {
		wantVerdict(t, flag(7, version+1), "Aborted VERSION_MISMATCH")
		must(t, flag(version, version))
		wantVerdict(t, flag(7, version), "Aborted VERSION_MISMATCH")
		wantEqual(t, "the version", c.Get(id).Progress.GetVersion(), version+1)
	}
}

// Each request has every fault of those after it.
func orderOfChecks(t *testing.T, c servertest.Client) {
	made := c.NewLayout("EM")
	must(t, errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: made.GameId, RequestId: "used", Moves: servertest.Moves("resign")})))
	request := &pb.PlayRequest{
		Player: strings.Repeat("x", 65), GameId: "unknown", Moves: servertest.Moves("flag 0,2"), RequestId: "used", ExpectedVersion: new(int32(9)),
	}
	want := func(verdict string) {
		t.Helper()
		wantVerdict(t, errOf(c.Play(t.Context(), request)), verdict)
	}
	want("InvalidArgument INVALID_FIELD player")
	request.Player = ""
	want(notFound)
	request.GameId = made.Game.WatchId
	want("PermissionDenied NOT_ALLOWED")
	request.GameId = made.GameId
	want("InvalidArgument INVALID_FIELD moves[0].col")
	request.Moves = servertest.Moves("flag 0,1")
	want("InvalidArgument REQUEST_ID_REUSED")
	request.RequestId = ""
	want("FailedPrecondition GAME_OVER")
}

func markLimit(t *testing.T, c servertest.Client) {
	id := c.NewLayout("EM").GameId // the limit is version 10,006
	c.Move(id, strings.Repeat("flag 0,0; question 0,0; ", 4999)+"flag 0,0; unmark 0,0")
	c.Move(id, "flag 0,0; unmark 0,0; flag 0,0; unmark 0,0; flag 0,0")
	wantVerdict(t, errOf(c.Play(t.Context(), &pb.PlayRequest{GameId: id, Moves: servertest.Moves("unmark 0,0; flag 0,1")})),
		"ResourceExhausted LIMIT_REACHED marks")
	wantEqual(t, "the board after a refused request", slashed(c.Get(id).Board), "FE")
	c.Move(id, "flag 0,1")
	wantEqual(t, "the end", c.Move(id, "unmark 0,0; reveal 0,0").Update.Progress.State, pb.State_STATE_WON)
}

func largestBoard(t *testing.T, c servertest.Client) {
	made := c.New(&pb.NewGameRequest{Layout: servertest.CornerMine(2000)})
	stream, _ := c.Follow(made.GameId, nil)
	wantEqual(t, "the state", c.Move(made.GameId, "reveal 0,0").Update.Progress.State, pb.State_STATE_WON)
	updates, err := servertest.Drain(stream)
	must(t, err)
	wantEqual(t, "the rows that a watcher got", len(updates[0].GetUpdate().Patch.Board), 2000)

	made = c.New(&pb.NewGameRequest{Spec: size(10_000, 400, 1)})
	wantEqual(t, "the rows of the tallest board", len(c.Get(made.GameId).Board), 10_000)
	must(t, errOf(c.GenerateBoard(t.Context(), &pb.GenerateBoardRequest{Spec: size(10_000, 200, 1)})))
}
