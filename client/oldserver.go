package main

import (
	"context"
	"fmt"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// An older server ignores the fields that it does not know, so a call that uses a
// newer one has to check that it had its effect.

// newGame starts the game that was asked for, or none.
func (s *session) newGame(ctx context.Context, request *pb.NewGameRequest) (*pb.NewGameResponse, error) {
	made, err := s.client.NewGame(ctx, request)
	if err != nil {
		return nil, err
	}
	if flag := ignoredFlag(request, made.GetGame()); flag != "" {
		s.discard(ctx, made)
		return nil, s.unsupported(flag)
	}
	return made, nil
}

// ignoredFlag names a flag of the request that the game does not reflect, or returns "".
func ignoredFlag(request *pb.NewGameRequest, game *pb.Game) string {
	asked, got := request.GetRules(), game.GetRules()
	switch {
	case asked.GetLives() > 1 && got.GetLives() != asked.GetLives():
		return "--lives"
	case asked.GetTimeLimit() != nil && got.GetTimeLimit() == nil:
		return "--time-limit"
	case request.GetSpec().GetDifficulty() != game.GetDifficulty():
		return "--difficulty"
	}
	return ""
}

// generateBoard deals the board that was asked for, or none. The reply does not
// repeat the difficulty, so a small board is dealt first with nothing but one: it
// has a start only if the server knows the field.
func (s *session) generateBoard(ctx context.Context, spec *pb.BoardSpec) (*pb.GenerateBoardResponse, error) {
	if spec.GetDifficulty() != pb.Difficulty_DIFFICULTY_UNSPECIFIED {
		probe := &pb.BoardSpec{Preset: pb.Preset_PRESET_BEGINNER, Difficulty: pb.Difficulty_DIFFICULTY_EASY}
		reply, err := s.client.GenerateBoard(ctx, &pb.GenerateBoardRequest{Spec: probe})
		if err != nil {
			return nil, err
		}
		if reply.GetStart() == nil {
			return nil, s.unsupported("--difficulty")
		}
	}
	return s.client.GenerateBoard(ctx, &pb.GenerateBoardRequest{Spec: spec})
}

func (s *session) unsupported(flag string) error {
	return fmt.Errorf("the server at %s is too old for %s; upgrade it, or leave the flag out", s.flags.Addr, flag)
}
