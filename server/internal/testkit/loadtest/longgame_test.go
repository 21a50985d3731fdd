package loadtest

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/api"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/games"
	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

var quiet = slog.New(slog.DiscardHandler)

func newManager(s store.Store) *games.Manager {
	return games.NewManager(games.Config{Store: s, CacheSize: 1 << 30, Scheduler: api.Scheduler{}, OnCommit: func(int, time.Duration) {}, Log: quiet})
}

// A longGame is a 1000 x 1000 game with 200,000 mines, in which each move was a request of
// its own with a request_id. The moves flag mines and reveal safe cells, in random order.
type longGame struct {
	id    string
	moves []engine.Move
	// spare is a mine without a flag.
	spare engine.Cell
}

// storeLongGame plays a game in this process, and writes its log to s without a sync for
// each move. It closes s.
func storeLongGame(b *testing.B, s store.Store, length int) longGame {
	spec := engine.Spec{Rows: 1000, Cols: 1000, Mines: 200_000, FirstReveal: engine.FirstRevealUnprotected, Seed: "long"}
	board, err := engine.Deal(spec, engine.Cell{})
	servertest.Must(b, err)
	layout := board.Layout()

	log := &bufferedStore{Store: s}
	manager := newManager(log)
	created, err := manager.Create(b.Context(), games.NewGame{Header: gamelog.Header{Spec: spec, Board: board.Bitmaps()}})
	servertest.Must(b, err)
	game := longGame{id: created.OwnerId}
	owner, err := games.ParseID(game.id)
	servertest.Must(b, err)
	for _, place := range rand.New(rand.NewPCG(1, 1)).Perm(spec.Rows * spec.Cols) {
		move := engine.Move{Action: engine.Reveal, Cell: engine.Cell{Row: place / spec.Cols, Col: place % spec.Cols}}
		if layout[move.Row][move.Col] == 'M' {
			move.Action = engine.Flag
		}
		if len(game.moves) == length {
			if move.Action == engine.Flag {
				game.spare = move.Cell
			}
			continue
		}
		reply, err := manager.Play(b.Context(), owner, &gamelog.Request{Moves: []engine.Move{move}, ID: fmt.Sprint(len(game.moves))})
		servertest.Must(b, err)
		if reply.Outcomes[0] == pb.Outcome_OUTCOME_APPLIED {
			game.moves = append(game.moves, move)
		}
	}
	manager.Close()
	if len(game.moves) < length {
		b.Fatalf("the board holds only %d moves", len(game.moves))
	}
	for some := range slices.Chunk(log.entries, 10_000) {
		servertest.Must(b, s.Import(some))
	}
	servertest.Must(b, s.Close())
	return game
}

// request returns the request that was made at a version.
func (g *longGame) request(version int) *pb.PlayRequest {
	move := g.moves[version]
	return &pb.PlayRequest{
		GameId:    g.id,
		RequestId: fmt.Sprint(version),
		Moves:     servertest.Moves(fmt.Sprintf("%v %d,%d", move.Action, move.Row, move.Col)),
	}
}

// A bufferedStore only collects what is appended.
type bufferedStore struct {
	store.Store
	entries []store.Entry
}

func (s *bufferedStore) Append(entries []store.Entry) []error {
	s.entries = append(s.entries, entries...)
	return make([]error, len(entries))
}
