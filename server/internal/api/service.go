// Package api implements the contract, for any transport. It checks requests, passes them to
// package games or the solver, and turns errors into statuses.
package api

import (
	"context"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/games"
)

// service implements the RPCs. Its methods return plain errors, which [Status]
// turns into statuses.
type service struct {
	pb.UnimplementedMinesweeperServiceServer
	games    *games.Manager
	maxCells int
}

// NewService returns the service. Its manager must have been made with [Scheduler].
func NewService(manager *games.Manager, maxCells int) pb.MinesweeperServiceServer {
	return &service{games: manager, maxCells: maxCells}
}

func (s *service) GetGame(ctx context.Context, request *pb.GetGameRequest) (*pb.GetGameResponse, error) {
	id, err := parseGameOrSecret(request)
	if err != nil {
		return nil, err
	}
	game, err := s.games.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	return &pb.GetGameResponse{Game: game}, nil
}

func parseGameOrSecret(request *pb.GetGameRequest) (games.ID, error) {
	switch {
	case request.OwnerSecret == "":
		return parseID("game_id", request.GameId)
	case request.GameId != "":
		return games.ID{}, invalid("owner_secret", "is set together with game_id; set only one of them")
	}
	return games.OwnerID(request.OwnerSecret), checkSecret(request.OwnerSecret)
}

func (s *service) DeleteGame(ctx context.Context, request *pb.DeleteGameRequest) (*pb.DeleteGameResponse, error) {
	id, err := parseID("owner_id", request.OwnerId)
	if err != nil {
		return nil, err
	}
	if err := s.games.Delete(ctx, id); err != nil {
		return nil, err
	}
	return &pb.DeleteGameResponse{}, nil
}

// parseID comes after the checks of a request's other fields, because an ID that
// is set but malformed counts as an unknown game.
func parseID(field, text string) (games.ID, error) {
	if text == "" {
		return games.ID{}, invalid(field, "is empty; use an ID that NewGame returned")
	}
	return games.ParseID(text)
}
