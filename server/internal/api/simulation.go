package api

import (
	"bytes"
	"context"
	"strconv"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/games"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

const (
	hiddenValue = 0xff // -1 as a signed byte
	oddsBytes   = 4    // a float32
)

// These turn the characters of a board and of a layout into the bytes of a response.
var (
	boardValues = [256]byte{
		'E': hiddenValue, 'M': hiddenValue, 'X': 9,
		'B': 0, '1': 1, '2': 2, '3': 3, '4': 4, '5': 5, '6': 6, '7': 7, '8': 8,
	}
	mineValues = [256]byte{'M': 1}
)

// A simulationSetup is a SimulateSetup that has been checked.
type simulationSetup struct {
	header      store.Header
	games       int
	mines, odds bool
}

func (s *simulationSetup) cells() int { return s.header.Spec.Rows * s.header.Spec.Cols }

// bytesPerCell is what a cell takes in all the arrays of a response.
func (s *simulationSetup) bytesPerCell() int {
	size := 1
	if s.mines {
		size++
	}
	if s.odds {
		size += oddsBytes
	}
	return size
}

// keptBytes estimates the memory of the games, of the response and its encoded copy,
// and of the hidden board.
func (s *simulationSetup) keptBytes() int {
	return s.games*(games.BoardBytes(s.header.Spec)+2*s.cells()*s.bytesPerCell()) + s.cells()
}

// A simulation holds the games of one Simulate stream, and the response that shows
// them. Each change to a game writes only its own cells of that response. Unless the
// solver deals it, a new episode reuses its game's memory.
//
// A method that fails because its context ended may be called again.
type simulation struct {
	simulationSetup
	slots    []simulationSlot
	response *pb.SimulateResponse

	hiddenBoard []byte // one game's part of response.Boards, before its first move
}

// A simulationSlot is one of the games that run side by side.
type simulationSlot struct {
	// game is still that of the episode before, or nil, until this one is dealt.
	game          *engine.Game
	dealt         bool
	episodesDealt int
	staleOdds     bool
}

// newSimulation starts no episode yet.
func newSimulation(setup simulationSetup) *simulation {
	allCells := setup.games * setup.cells()
	response := &pb.SimulateResponse{
		Boards: make([]byte, allCells),
		States: make([]pb.State, setup.games),
		Opened: make([]int32, setup.games),
	}
	if setup.mines {
		response.Mines = make([]byte, allCells)
	}
	if setup.odds {
		response.Odds = make([]byte, allCells*oddsBytes)
	}
	return &simulation{
		simulationSetup: setup,
		slots:           make([]simulationSlot, setup.games),
		response:        response,
		hiddenBoard:     bytes.Repeat([]byte{hiddenValue}, setup.cells()),
	}
}

// part returns the share of game i in one of the response's arrays.
func (s *simulation) part(array []byte, i int) []byte {
	size := len(array) / s.games
	return array[i*size:][:size]
}

func (s *simulation) isPlaying(i int) bool { return s.response.States[i] == pb.State_STATE_PLAYING }

// step reveals a cell in game i or, if that has ended, starts its next episode.
func (s *simulation) step(ctx context.Context, i, cell int) error {
	if !s.isPlaying(i) {
		return s.startEpisode(ctx, i)
	}
	cols := s.header.Spec.Cols
	opened, err := s.reveal(ctx, i, engine.Cell{Row: cell / cols, Col: cell % cols})
	s.response.Opened[i] = int32(opened)
	return err
}

// startEpisode hides the board of game i, and reveals the spec's start if it has one.
// Otherwise the deal waits for the first move, as in NewGame.
func (s *simulation) startEpisode(ctx context.Context, i int) error {
	s.slots[i].dealt, s.slots[i].staleOdds = false, true
	s.response.Opened[i] = 0
	copy(s.part(s.response.Boards, i), s.hiddenBoard)
	clear(s.part(s.response.Mines, i))
	if s.header.Start == nil {
		s.response.States[i] = pb.State_STATE_PLAYING
		return nil
	}
	_, err := s.reveal(ctx, i, *s.header.Start)
	return err
}

// reveal returns how many safe cells it opened.
func (s *simulation) reveal(ctx context.Context, i int, cell engine.Cell) (opened int, err error) {
	slot := &s.slots[i]
	if !slot.dealt {
		if err := s.deal(ctx, i, cell); err != nil {
			return 0, err
		}
	}
	hidden := slot.game.SafeCellsLeft()
	change, err := slot.game.Reveal(cell.Row, cell.Col)
	if err != nil || change.Outcome != engine.Applied {
		return 0, err
	}

	area, board, cols := change.Area, s.part(s.response.Boards, i), s.header.Spec.Cols
	for row := area.Row; row < area.Row+area.Rows; row++ {
		line := engine.Rect{Row: row, Col: area.Col, Rows: 1, Cols: area.Cols}
		translate(slot.game.AppendRegion(board[row*cols+area.Col:][:0], line), &boardValues)
	}
	s.response.States[i] = stateProto(slot.game.State())
	slot.staleOdds = true
	return hidden - slot.game.SafeCellsLeft(), nil
}

// deal places the mines of the next episode of game i.
func (s *simulation) deal(ctx context.Context, i int, start engine.Cell) error {
	slot := &s.slots[i]
	seed := append(make([]byte, 0, maxSeedBytes), s.header.Spec.Seed...)
	seed = strconv.AppendInt(append(seed, '/'), int64(i), 10)
	seed = strconv.AppendInt(append(seed, '/'), int64(slot.episodesDealt), 10)

	if slot.game == nil || s.header.NoGuess {
		header := s.header
		header.Spec.Seed, header.Start = string(seed), new(start)
		game, err := deal(ctx, &header)
		if err != nil {
			return err
		}
		game.KeepMinesHidden() // so that a loss changes one cell
		slot.game = game
	} else if err := slot.game.Redeal(seed, start); err != nil {
		return err
	}
	slot.dealt = true
	slot.episodesDealt++

	if s.mines {
		translate(slot.game.AppendLayout(s.part(s.response.Mines, i)[:0]), &mineValues)
	}
	return nil
}

// translate replaces each character of text by its value.
func translate(text []byte, values *[256]byte) {
	for i, char := range text {
		text[i] = values[char]
	}
}
