package api

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

const (
	// maxProofBytes is the largest reply that clients accept by default.
	maxProofBytes = 4 << 20
	// proofBytesPerCell is about what the longest proofs take for a cell of their board.
	proofBytesPerCell = 256
)

var errProofTooLong = fmt.Errorf("%w: the proof is too long to send", solver.ErrTooHard)

func (s *service) Explain(ctx context.Context, request *pb.ExplainRequest) (*pb.ExplainResponse, error) {
	cells, err := s.checkPosition(request.Board, request.Mines)
	if err != nil {
		return nil, err
	}
	var cell *engine.Cell
	if request.Cell != nil {
		parsed, err := parseCell(request.Cell.Row, request.Cell.Col)
		if err != nil {
			return nil, within("cell", err)
		}
		cell = &parsed
	}
	var response *pb.ExplainResponse
	err = solverSlots.run(ctx, admission.Cost{Kept: cells * proofBytesPerCell}, 1, func(ctx context.Context, _ int) error {
		steps, err := solver.Explain(ctx, request.Board, int(*request.Mines), cell)
		if err == nil {
			response, err = proofProto(steps)
		}
		return err
	})
	return response, err
}

func proofProto(steps []solver.Deduction) (*pb.ExplainResponse, error) {
	response := &pb.ExplainResponse{Steps: make([]*pb.Deduction, len(steps))}
	for k, step := range steps {
		response.Steps[k] = &pb.Deduction{
			Numbers:       each(step.Numbers, gamelog.CellProto),
			UsesMineTotal: step.UsesMineTotal,
			Safe:          each(step.Safe, gamelog.CellProto),
			Mines:         each(step.Mines, gamelog.CellProto),
			Text:          step.Text,
		}
	}
	if proto.Size(response) > maxProofBytes {
		return nil, errProofTooLong
	}
	return response, nil
}
