package api

import (
	"context"
	"runtime"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

func (s *service) Analyze(ctx context.Context, request *pb.AnalyzeRequest) (*pb.AnalyzeResponse, error) {
	if request.Mines == nil {
		return nil, invalid("mines", "is missing; give the count of all mines on the board, flagged or not")
	}
	if len(request.Board) > 0 {
		if err := s.checkCells("board", len(request.Board), len(request.Board[0]), solver.MaxCells); err != nil {
			return nil, err
		}
	}
	if err := s.solvers.acquire(ctx); err != nil {
		return nil, err
	}
	defer s.solvers.release()
	analysis, err := solver.AnalyzeWith(ctx, request.Board, int(*request.Mines), solver.Options{ExplodedAreMines: request.ExplodedAreMines})
	if err != nil {
		return nil, err
	}
	response := &pb.AnalyzeResponse{
		Safe:         each(analysis.Safe, cellProto),
		CertainMines: each(analysis.CertainMines, cellProto),
		Frontier:     each(analysis.Frontier, oddsProto),
		Suggestion:   oddsProto(analysis.Suggestion),
	}
	if analysis.InteriorCells > 0 {
		response.InteriorMineProbability = &analysis.InteriorProbability
	}
	return response, nil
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
	return &pb.CellOdds{Row: number(odds.Row), Col: number(odds.Col), MineProbability: &odds.MineProbability}
}

// slots keeps solves from starving moves: they get half of the processors, and
// their queue a quarter of the calls that may be under way.
type slots struct {
	admitted gauge
	running  chan struct{}
}

func newSlots(maxInflight int) *slots {
	s := &slots{running: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2))}
	s.admitted.init(max(1, maxInflight/4), "solves")
	return s
}

func (s *slots) acquire(ctx context.Context) error {
	if err := s.admitted.enter(); err != nil {
		return err
	}
	select {
	case s.running <- struct{}{}:
		return nil
	case <-ctx.Done():
		s.admitted.leave()
		return ctx.Err()
	}
}

func (s *slots) release() {
	<-s.running
	s.admitted.leave()
}
