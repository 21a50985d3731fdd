package api

import (
	"context"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// analysisBytesPerCell is about what a cell of the frontier takes in a reply.
const analysisBytesPerCell = 128

func (s *service) Analyze(ctx context.Context, request *pb.AnalyzeRequest) (*pb.AnalyzeResponse, error) {
	cells, err := s.checkPosition(request.Board, request.Mines)
	if err != nil {
		return nil, err
	}
	var response *pb.AnalyzeResponse
	err = solverSlots.run(ctx, admission.Cost{Kept: cells * analysisBytesPerCell}, 1, func(ctx context.Context, _ int) error {
		analysis, err := solver.Analyze(ctx, request.Board, int(*request.Mines))
		if err == nil {
			response = analysisProto(&analysis)
		}
		return err
	})
	return response, err
}

// checkPosition refuses a position that has no mine total or is too large, and returns
// how many cells it has. The solver checks the rest.
func (s *service) checkPosition(board []string, mines *int32) (cells int, err error) {
	if mines == nil {
		return 0, invalid("mines", "is missing; give the count of all mines on the board, flagged or not")
	}
	if len(board) == 0 {
		return 0, nil
	}
	return len(board) * len(board[0]), s.checkCells("board", len(board), len(board[0]), solver.MaxCells)
}

func analysisProto(analysis *solver.Analysis) *pb.AnalyzeResponse {
	response := &pb.AnalyzeResponse{
		Safe:         each(analysis.Safe, gamelog.CellProto),
		CertainMines: each(analysis.CertainMines, gamelog.CellProto),
		Frontier:     each(analysis.Frontier, oddsProto),
		Suggestion:   oddsProto(analysis.Suggestion),
	}
	if analysis.InteriorCells > 0 {
		response.InteriorMineProbability = &analysis.InteriorProbability
	}
	return response
}

func each[From engine.Cell | solver.CellOdds, To *pb.Cell | *pb.CellOdds](items []From, convert func(*From) To) []To {
	converted := make([]To, len(items))
	for i := range items {
		converted[i] = convert(&items[i])
	}
	return converted
}

func oddsProto(odds *solver.CellOdds) *pb.CellOdds {
	if odds == nil {
		return nil
	}
	return &pb.CellOdds{Row: new(int32(odds.Row)), Col: new(int32(odds.Col)), MineProbability: &odds.MineProbability}
}
