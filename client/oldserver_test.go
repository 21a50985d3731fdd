package main

import (
	"context"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// An oldService answers as a server from before rules and difficulties.
type oldService struct {
	pb.MinesweeperServiceClient
	games int
}

func (o *oldService) NewGame(context.Context, *pb.NewGameRequest, ...grpc.CallOption) (*pb.NewGameResponse, error) {
	o.games++
	return &pb.NewGameResponse{Game: &pb.Game{}}, nil
}

func (o *oldService) DeleteGame(context.Context, *pb.DeleteGameRequest, ...grpc.CallOption) (*pb.DeleteGameResponse, error) {
	o.games--
	return &pb.DeleteGameResponse{}, nil
}

func (*oldService) GenerateBoard(_ context.Context, request *pb.GenerateBoardRequest, _ ...grpc.CallOption) (*pb.GenerateBoardResponse, error) {
	return &pb.GenerateBoardResponse{Start: request.GetSpec().GetStart()}, nil
}

func TestAnOldServerIsNotLeftToIgnoreAFlag(t *testing.T) {
	old := &oldService{}
	s := &session{client: &minesweeper.Client{MinesweeperServiceClient: old}}
	wantRefused := func(flag string, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), "too old for "+flag) {
			t.Errorf("got %v, want %s to be refused", err, flag)
		}
	}
	graded := &pb.BoardSpec{Difficulty: pb.Difficulty_DIFFICULTY_HARD, Start: &pb.Cell{}}
	for flag, request := range map[string]*pb.NewGameRequest{
		"--lives":      {Rules: &pb.Rules{Lives: 2}},
		"--time-limit": {Rules: &pb.Rules{TimeLimit: durationpb.New(time.Minute)}},
		"--difficulty": {Spec: graded},
	} {
		_, err := s.newGame(t.Context(), request)
		wantRefused(flag, err)
	}
	if old.games != 0 {
		t.Errorf("%d unwanted games are left on the server", old.games)
	}
	_, err := s.generateBoard(t.Context(), graded)
	wantRefused("--difficulty", err)
}
