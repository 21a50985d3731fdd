package api

import (
	"bytes"
	"context"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

const (
	hiddenValue = 0xff // -1 as a signed byte
	boardsField = 1    // its number in SimulateResponse
	oddsBytes   = 4    // a float32
	// restartCell stands in a step for a game that is to start its next episode.
	restartCell = -1
)

// These turn the characters of a board and of a layout into the bytes of a response.
var (
	boardValues = [256]byte{
		'E': hiddenValue, 'M': hiddenValue, 'X': 9,
		'B': 0, '1': 1, '2': 2, '3': 3, '4': 4, '5': 5, '6': 6, '7': 7, '8': 8,
	}
	mineValues = [256]byte{'M': 1}
)

// A simulation holds the games of one Simulate stream, and the response that shows
// them. A change to a game writes only that game's part of the response, so different
// games may change at once. Unless the solver deals it, a new episode reuses its game's
// memory.
//
// A method that fails because its context ended may be called again.
type simulation struct {
	gamelog.Header // as NewGame would have it for the spec
	setup          *pb.SimulateSetup
	games          []simulatedGame
	response       *pb.SimulateResponse // all but its boards

	// boards is the end of encodedBoards, their field of a response, which spares each step a copy.
	boards, encodedBoards []byte
	hiddenBoard           []byte // one game's part of boards, before its first move
}

// A simulatedGame is one of the games that run side by side.
type simulatedGame struct {
	// Game is still that of the episode before, or nil, until this one is dealt.
	*engine.Game
	dealt     bool
	episodes  int // how many have started, this one included
	staleOdds bool
}

func (s *simulation) cells() int { return s.Spec.Rows * s.Spec.Cols }

// bytesPerCell is what a cell takes in all the arrays of a response.
func bytesPerCell(setup *pb.SimulateSetup) int {
	size := 1
	if setup.IncludeMines {
		size++
	}
	if setup.IncludeOdds {
		size += oddsBytes
	}
	return size
}

// cost estimates the memory of the games, of the response and at most one copy, and of the hidden board.
func (s *simulation) cost() admission.Cost {
	return admission.Cost{Kept: int(s.setup.Games)*(gamelog.BoardBytes(s.Spec)+2*s.cells()*bytesPerCell(s.setup)) + s.cells()}
}

// allocate starts no episode yet.
func (s *simulation) allocate() error {
	s.games = make([]simulatedGame, s.setup.Games)
	s.hiddenBoard = bytes.Repeat([]byte{hiddenValue}, s.cells())
	allCells := len(s.games) * s.cells()
	field := make([]byte, 0, allCells*bytesPerCell(s.setup)+8*len(s.games)+2*maxSeedBytes) // the other fields fit behind it
	field = protowire.AppendVarint(protowire.AppendTag(field, boardsField, protowire.BytesType), uint64(allCells))
	s.encodedBoards = field[:len(field)+allCells]
	s.boards = s.encodedBoards[len(field):]
	s.response = &pb.SimulateResponse{States: make([]pb.State, len(s.games)), Opened: make([]int32, len(s.games)), Seed: s.Spec.Seed}
	if s.setup.IncludeMines {
		s.response.Mines = make([]byte, allCells)
	}
	if s.setup.IncludeOdds {
		s.response.Odds = make([]byte, allCells*oddsBytes)
	}
	return nil
}

// Bytes returns the whole response, never in JSON, as only gRPC serves Simulate. A stream goes on
// before a small reply is written, so only a large one can share its memory with the next step.
func (s *simulation) Bytes(bool) ([]byte, error) {
	boards := s.encodedBoards
	if len(boards) <= admission.SmallBytes {
		boards = bytes.Clone(boards)
	}
	return proto.MarshalOptions{}.MarshalAppend(boards, s.response)
}

// part returns the bytes of game i in one of the response's arrays.
func (s *simulation) part(array []byte, i int) []byte {
	size := len(array) / len(s.games)
	return array[i*size:][:size]
}

func (s *simulation) isPlaying(i int) bool { return s.response.States[i] == pb.State_STATE_PLAYING }

// step reveals a cell in game i, or starts its next episode.
func (s *simulation) step(ctx context.Context, i, index int) error {
	if index == restartCell || !s.isPlaying(i) {
		return s.startEpisode(ctx, i)
	}
	cell := engine.Cell{Row: index / s.Spec.Cols, Col: index % s.Spec.Cols}
	if game := &s.games[i]; !game.dealt {
		if err := s.deal(ctx, i, game.episodes-1, cell); err != nil {
			return err
		}
	}
	opened, err := s.reveal(i, cell)
	s.response.Opened[i] = int32(opened)
	return err
}

// startEpisode hides the board of game i, and reveals the spec's start if it has one.
// Otherwise the deal waits for the first move, as in NewGame.
func (s *simulation) startEpisode(ctx context.Context, i int) error {
	game := &s.games[i]
	game.dealt, game.staleOdds = false, true
	s.response.Opened[i] = 0
	copy(s.part(s.boards, i), s.hiddenBoard)
	clear(s.part(s.response.Mines, i))
	if s.Start == nil {
		game.episodes++
		s.response.States[i] = pb.State_STATE_PLAYING
		return nil
	}
	if err := s.deal(ctx, i, game.episodes, *s.Start); err != nil {
		return err
	}
	game.episodes++
	_, err := s.reveal(i, *s.Start)
	return err
}

// reveal returns how many safe cells it opened.
func (s *simulation) reveal(i int, cell engine.Cell) (opened int, err error) {
	game := &s.games[i]
	hidden := game.SafeCellsLeft()
	change, err := game.Reveal(cell.Row, cell.Col)
	if err != nil || change.Outcome != engine.Applied {
		return 0, err
	}

	area, board := change.Area, s.part(s.boards, i)
	for row := area.Row; row < area.Row+area.Rows; row++ {
		line := engine.Rect{Row: row, Col: area.Col, Rows: 1, Cols: area.Cols}
		translate(game.AppendRegion(board[row*s.Spec.Cols+area.Col:][:0], line), &boardValues)
	}
	s.response.States[i] = pb.State_STATE_PLAYING + pb.State(game.State())
	game.staleOdds = true
	return hidden - game.SafeCellsLeft(), nil
}

// deal places the mines of an episode of game i.
func (s *simulation) deal(ctx context.Context, i, episode int, start engine.Cell) error {
	game := &s.games[i]
	seed := append(make([]byte, 0, maxSeedBytes), s.Spec.Seed...)
	seed = strconv.AppendInt(append(seed, '/'), int64(i), 10)
	seed = strconv.AppendInt(append(seed, '/'), int64(episode), 10)

	if game.Game == nil || s.NoGuess {
		header := s.Header
		header.Spec.Seed, header.Start = string(seed), new(start)
		dealt, err := deal(ctx, &header)
		if err != nil {
			return err
		}
		dealt.KeepMinesHidden() // so that a loss changes one cell
		game.Game = dealt
	} else if err := game.Redeal(seed, start); err != nil {
		return err
	}
	game.dealt = true

	if s.setup.IncludeMines {
		translate(game.AppendLayout(s.part(s.response.Mines, i)[:0]), &mineValues)
	}
	return nil
}

// translate replaces each character of text by its value.
func translate(text []byte, values *[256]byte) {
	for i, char := range text {
		text[i] = values[char]
	}
}
