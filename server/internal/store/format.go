package store

import (
	"fmt"
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// An entry's first byte is its format. Every earlier format must stay readable.
const (
	// ClassicFormat is that of an entry that sets no option, which every release reads.
	ClassicFormat = 1
	// Format is the newest that this release knows: the classic fields, then options.
	Format = 2
)

// The field numbers of the options of a [Header], and of a [Record]. A new option takes
// the next number, and is left out while it is zero.
const (
	optionLives protowire.Number = iota + 1
	optionTimeLimit
	optionStartClockAtFirstMove
	optionDifficulty
	optionFingerprint
	optionNonce
	optionTimeOut
)

// Header is the first entry of a log: what NewGame was asked for.
type Header struct {
	Created time.Time
	// Retention is the game's life after its last move; 0 is for good.
	Retention time.Duration
	Spec      engine.Spec
	// SecretSeed tells that the server picked Spec.Seed.
	SecretSeed bool
	NoGuess    bool
	// Difficulty is the one that was asked for.
	Difficulty solver.Difficulty
	Rules      engine.Rules
	// Start is revealed at version 0, if it is set.
	Start *engine.Cell
	// Board is empty if the mines are dealt at the first reveal.
	Board Board

	// The rest is zero unless the game was made with an owner_secret.

	// Fingerprint is a hash of the request, which tells a retry from another request.
	Fingerprint uint64
	// Nonce is random. It tells this game from others that had or will have its key.
	Nonce uint64
}

// Record is one request that changed a game, or the game's time running out.
type Record struct {
	Time   time.Time
	Player string
	// Moves holds only the moves that applied. Each made one version.
	Moves Moves
	// Request is zero if the request had no ID.
	Request Request
	// Board is set if these moves dealt the mines, so that the game does not depend
	// on the dealer.
	Board Board
	// Nonce repeats the header's, so that no record equals one of another game.
	Nonce uint64
	// TimeOut marks a record without moves that makes the game's last version.
	TimeOut bool
}

// Request identifies a request, so that a retry can be told from a new one.
type Request struct {
	// ID is a hash of the request_id.
	ID [16]byte
	// Content is a hash of the moves and the player.
	Content [16]byte
}

// Encode returns h as an entry's data.
func (h *Header) Encode() []byte {
	e := newEncoder(48 + len(h.Spec.Seed) + h.Board.size())
	e.time(h.Created)
	e.numbers(int(h.Spec.FirstReveal), h.Spec.Rows, h.Spec.Cols, h.Spec.Mines)
	e.duration(h.Retention)
	e.bytes([]byte(h.Spec.Seed))
	e.flags(h.SecretSeed, h.NoGuess, h.Rules.KeepMinesHidden, h.Start != nil)
	if h.Start != nil {
		e.numbers(h.Start.Row, h.Start.Col)
	}
	e.bytes(h.Board.Mines)
	e.bytes(h.Board.Open)

	e.option(optionLives, uint64(h.Rules.Lives))
	e.option(optionTimeLimit, uint64(h.Rules.TimeLimit))
	e.option(optionStartClockAtFirstMove, protowire.EncodeBool(h.Rules.StartClockAtFirstMove))
	e.option(optionDifficulty, uint64(h.Difficulty))
	e.option(optionFingerprint, h.Fingerprint)
	e.option(optionNonce, h.Nonce)
	return e.seal()
}

// DecodeHeader reads what [Header.Encode] wrote, and shares memory with data. It
// fails with ErrCorrupt or ErrNewerFormat.
func DecodeHeader(data []byte) (Header, error) {
	var (
		h        Header
		hasStart bool
	)
	d := newDecoder(data)
	h.Created = d.time()
	h.Spec.FirstReveal = engine.FirstReveal(d.number(int(engine.FirstRevealUnprotected)))
	h.Spec.Rows, h.Spec.Cols = d.number(engine.MaxSide), d.number(engine.MaxSide)
	h.Spec.Mines = d.number(h.Spec.Rows * h.Spec.Cols)
	h.Retention = time.Duration(d.uvarint(math.MaxInt64))
	h.Spec.Seed = string(d.bytes())
	d.flags(&h.SecretSeed, &h.NoGuess, &h.Rules.KeepMinesHidden, &hasStart)
	if hasStart {
		h.Start = &engine.Cell{Row: d.number(engine.MaxSide), Col: d.number(engine.MaxSide)}
	}
	h.Board = Board{Mines: d.bytes(), Open: d.bytes()}

	h.Rules.Lives = int(d.option(optionLives, math.MaxInt32))
	h.Rules.TimeLimit = time.Duration(d.option(optionTimeLimit, math.MaxInt64))
	h.Rules.StartClockAtFirstMove = d.option(optionStartClockAtFirstMove, 1) == 1
	h.Difficulty = solver.Difficulty(d.option(optionDifficulty, math.MaxUint8))
	h.Fingerprint = d.option(optionFingerprint, math.MaxUint64)
	h.Nonce = d.option(optionNonce, math.MaxUint64)
	return h, d.finish()
}

// Encode returns r as an entry's data.
func (r *Record) Encode() []byte {
	e := newEncoder(52 + len(r.Player) + len(r.Moves.data) + r.Board.size())
	e.time(r.Time)
	e.bytes([]byte(r.Player))
	e.numbers(r.Moves.count)
	e.data = append(e.data, r.Moves.data...)
	hasRequest := r.Request != Request{}
	e.flags(hasRequest)
	if hasRequest {
		e.data = append(e.data, r.Request.ID[:]...)
		e.data = append(e.data, r.Request.Content[:]...)
	}
	e.bytes(r.Board.Mines)

	e.option(optionNonce, r.Nonce)
	e.option(optionTimeOut, protowire.EncodeBool(r.TimeOut))
	return e.seal()
}

// DecodeRecord reads what [Record.Encode] wrote, and shares memory with data. It
// fails with ErrCorrupt or ErrNewerFormat.
func DecodeRecord(data []byte) (Record, error) {
	var (
		r          Record
		hasRequest bool
	)
	d := newDecoder(data)
	r.Time = d.time()
	r.Player = string(d.bytes())
	r.Moves = d.moves()
	d.flags(&hasRequest)
	if hasRequest {
		copy(r.Request.ID[:], d.take(len(r.Request.ID)))
		copy(r.Request.Content[:], d.take(len(r.Request.Content)))
	}
	r.Board.Mines = d.bytes()

	r.Nonce = d.option(optionNonce, math.MaxUint64)
	r.TimeOut = d.option(optionTimeOut, 1) == 1
	return r, d.finish()
}

// FormatOf returns the format of an entry's data, or 0 if there is no data.
func FormatOf(data []byte) int {
	if len(data) == 0 {
		return 0
	}
	return int(data[0])
}

// CheckFormat returns ErrNewerFormat, with both versions, if this release cannot
// read the given one.
func CheckFormat(version int) error {
	if version > Format {
		return fmt.Errorf("%w: it has format %d, and this release reads up to format %d", ErrNewerFormat, version, Format)
	}
	return nil
}
