package api

import (
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/review"
)

func TestLargestReviewFitsAMessage(t *testing.T) {
	const most = math.MaxInt32
	name := strings.Repeat("n", maxNameBytes)
	player := review.Player{Name: name, Reveals: most, Chords: most, Marks: most, CellsOpened: most, MinesExploded: most}
	move := engine.Move{Action: engine.Chord, Cell: engine.Cell{Row: engine.MaxSide, Col: engine.MaxSide}}
	guess := review.Guess{Version: most, Move: move, Player: name, Exploded: true}
	guess.SafeCell = &move.Cell
	response := reviewProto(review.Report{
		Board:   &review.Board{},
		Players: slices.Repeat([]review.Player{player}, review.MaxPlayers),
		Guesses: slices.Repeat([]review.Guess{guess}, review.MaxGuesses),
	})
	if size := proto.Size(response); size > 4<<20 {
		t.Errorf("the reply takes %d bytes", size)
	}
}
