package api

import (
	"cmp"
	"context"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

func (s *service) GenerateBoard(ctx context.Context, request *pb.GenerateBoardRequest) (*pb.GenerateBoardResponse, error) {
	header, err := s.parseSpec(request.Spec, maxGeneratedCells)
	if err != nil {
		return nil, err
	}
	if header.Start == nil {
		if rule := header.Spec.FirstReveal; rule == engine.FirstRevealOpening || rule == engine.FirstRevealSafe {
			header.Start = centre(header.Spec)
		} else {
			header.Spec.FirstReveal = engine.FirstRevealUnprotected
		}
	}
	game, err := s.deal(ctx, &header)
	if err == nil && header.Start != nil {
		_, err = game.Reveal(header.Start.Row, header.Start.Col)
	}
	if err != nil {
		return nil, err
	}
	return &pb.GenerateBoardResponse{
		Solution: game.Solution(),
		Layout:   game.Layout(),
		Start:    cellProto(header.Start),
		Seed:     header.Spec.Seed,
		Bbbv:     int32(game.BBBV()),
	}, nil
}

func (s *service) headerFromSpec(ctx context.Context, spec *pb.BoardSpec) (store.Header, error) {
	header, err := s.parseSpec(spec, MaxCells)
	if err != nil || header.Start == nil {
		return header, err
	}
	game, err := s.deal(ctx, &header)
	if err != nil {
		return header, err
	}
	header.Board = store.PackBoard(game.Layout())
	return header, nil
}

func (s *service) headerFromLayout(layout []string) (store.Header, error) {
	if err := s.checkCells("layout", len(layout), len(layout[0]), MaxCells); err != nil {
		return store.Header{}, err
	}
	game, err := engine.FromLayout(layout)
	if err != nil {
		return store.Header{}, err
	}
	spec := engine.Spec{Rows: game.Rows(), Cols: game.Cols(), Mines: game.Mines(), FirstReveal: engine.FirstRevealUnprotected}
	return store.Header{Spec: spec, Board: store.PackBoard(game.Layout())}, nil
}

// deal returns a header's board with every cell hidden.
func (s *service) deal(ctx context.Context, header *store.Header) (*engine.Game, error) {
	start := *cmp.Or(header.Start, &engine.Cell{})
	if !header.NoGuess {
		game, err := engine.Deal(header.Spec, start)
		return game, within("spec", err)
	}
	var layout []string
	err := admission.Do(ctx, admission.Cost{Temporary: quickSolveBytes}, func() (err error) {
		layout, err = solver.DealGraded(ctx, header.Spec, start, header.Difficulty)
		return err
	})
	if err != nil {
		return nil, within("spec", err)
	}
	return engine.FromLayout(layout)
}
