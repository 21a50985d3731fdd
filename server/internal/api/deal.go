package api

import (
	"cmp"
	"context"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

func (s *service) GenerateBoard(ctx context.Context, request *pb.GenerateBoardRequest) (*pb.GenerateBoardResponse, error) {
	header, err := s.parseSpec(request.Spec, maxGeneratedCells)
	if err != nil {
		return nil, err
	}
	if header.Start == nil {
		promise := header.Spec.FirstReveal
		if promise == engine.FirstRevealOpening || promise == engine.FirstRevealSafe {
			header.Start = centre(header.Spec)
		} else {
			header.Spec.FirstReveal = engine.FirstRevealUnprotected
		}
	}
	var response *pb.GenerateBoardResponse
	kept := 4 * gamelog.TextBytes(header.Spec.Rows, header.Spec.Cols) // two boards, as text and encoded
	err = dealAndUse(ctx, &header, kept, func(game *engine.Game) (err error) {
		response, err = describeDeal(game, &header)
		return err
	})
	return response, err
}

// dealAndUse deals a header's board and calls use with it, as one piece of costly work.
// kept is the memory of what use makes.
func dealAndUse(ctx context.Context, header *gamelog.Header, kept int, use func(*engine.Game) error) error {
	cost := admission.Cost{Temporary: 2 * gamelog.BoardBytes(header.Spec), Kept: kept}
	work := func(ctx context.Context, _ int) error {
		game, err := deal(ctx, header)
		if err != nil {
			return err
		}
		return use(game)
	}
	switch {
	case !header.NoGuess:
		return admission.Do(ctx, cost, func() error { return work(ctx, 0) })
	case header.Spec.Rows*header.Spec.Cols <= expertCells:
		return presetDealSlots.run(ctx, cost, 1, work)
	default:
		return dealSlots.run(ctx, cost, 1, work)
	}
}

const expertCells = 16 * 30

// A no-guess deal of a preset takes under a millisecond, and a hopeless one the dealer's whole budget.
var (
	presetDealSlots = slotSizes{shortTime: 5 * time.Millisecond, shortBytes: 4 << 20, longBytes: 32 << 20}
	dealSlots       = slotSizes{shortTime: 20 * time.Millisecond, shortBytes: 16 << 20, longBytes: 32 << 20}
)

func describeDeal(game *engine.Game, header *gamelog.Header) (*pb.GenerateBoardResponse, error) {
	if header.Start != nil {
		if _, err := game.Reveal(header.Start.Row, header.Start.Col); err != nil {
			return nil, err
		}
	}
	return &pb.GenerateBoardResponse{
		Solution: game.Solution(),
		Layout:   game.Layout(),
		Start:    gamelog.CellProto(header.Start),
		Seed:     header.Spec.Seed,
		Bbbv:     int32(game.BBBV()),
	}, nil
}

// deal returns a header's board with every cell hidden. Call it as costly work.
func deal(ctx context.Context, header *gamelog.Header) (*engine.Game, error) {
	start := *cmp.Or(header.Start, &engine.Cell{})
	if !header.NoGuess {
		game, err := engine.Deal(header.Spec, start)
		return game, within("spec", err)
	}
	layout, err := solver.DealGraded(ctx, header.Spec, start, solver.Difficulty(header.Difficulty))
	if err != nil {
		return nil, within("spec", err)
	}
	return engine.FromLayout(layout)
}
