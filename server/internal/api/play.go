package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

func (s *service) Reveal(ctx context.Context, request *pb.RevealRequest) (*pb.RevealResponse, error) {
	reply, err := s.Play(ctx, &pb.PlayRequest{
		GameId:          request.GameId,
		Moves:           []*pb.Move{{Action: pb.Action_ACTION_REVEAL, Row: request.Row, Col: request.Col}},
		Player:          request.Player,
		RequestId:       request.RequestId,
		ExpectedVersion: request.ExpectedVersion,
		IncludeGame:     request.IncludeGame,
	})
	if bad, ok := errors.AsType[*engine.FieldError](err); ok {
		return nil, invalid(strings.TrimPrefix(bad.Field, "moves[0]."), bad.Problem)
	}
	if err != nil {
		return nil, err
	}
	return &pb.RevealResponse{Update: reply.Update, Outcome: reply.Outcomes[0], Game: reply.Game}, nil
}

func (s *service) Play(ctx context.Context, request *pb.PlayRequest) (*pb.PlayResponse, error) {
	if count := len(request.Moves); count < 1 || count > maxMoves {
		return nil, invalid("moves", fmt.Sprintf("has %d moves; 1 to %d are allowed", count, maxMoves))
	}
	moves := make([]engine.Move, len(request.Moves))
	for i, move := range request.Moves {
		parsed, err := parseMove(move)
		if err != nil {
			return nil, within(fmt.Sprintf("moves[%d]", i), err)
		}
		moves[i] = parsed
	}
	id, idErr := parseID("game_id", request.GameId)
	err := cmp.Or(
		checkLength("player", request.Player, maxNameBytes),
		checkLength("request_id", request.RequestId, maxNameBytes),
		checkVersion("expected_version", request.ExpectedVersion),
		idErr,
	)
	if err != nil {
		return nil, err
	}
	return s.games.Play(ctx, id, &gamelog.Request{
		Moves:           moves,
		Player:          request.Player,
		ID:              request.RequestId,
		ExpectedVersion: request.ExpectedVersion,
		IncludeGame:     request.IncludeGame,
	})
}

func parseMove(move *pb.Move) (engine.Move, error) {
	switch action := move.GetAction(); {
	case action < pb.Action_ACTION_REVEAL || action > pb.Action_ACTION_RESIGN:
		return engine.Move{}, invalid("action", fmt.Sprintf("%v is not allowed; use ACTION_REVEAL, _CHORD, _FLAG, _QUESTION, _UNMARK or _RESIGN", action))
	case action == pb.Action_ACTION_RESIGN:
		return engine.Move{Action: engine.Resign}, nil
	}
	cell, err := parseCell(move.Row, move.Col)
	return engine.Move{Action: engine.Action(move.Action), Cell: cell}, err
}
