package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// Format is what this release writes as an entry's first byte. Every earlier format must
// stay readable.
const Format = 2

// CheckFormat returns ErrNewerFormat, with both versions, if this release cannot
// read the given one.
func CheckFormat(version int) error {
	if version > Format {
		return fmt.Errorf("%w: it has format %d, and this release reads up to format %d", ErrNewerFormat, version, Format)
	}
	return nil
}

// The field numbers of the options of a header, and of a record. A new option takes the
// next number, and is left out while it is zero or empty.
const (
	optionLives protowire.Number = iota + 1
	optionTimeLimit
	optionStartClockAtFirstMove
	optionDifficulty
	optionFingerprint
	optionNonce
	optionTimeOut
	optionFlags
	optionQuestions
	optionForgive
	optionPunish
	optionMinesMoved
	optionForked
)

// EncodeHeader returns h as an entry's data.
func EncodeHeader(h *gamelog.Header) []byte {
	e := newEncoder(48 + len(h.Spec.Seed) + h.Board.Size())
	e.headerFields(h)
	e.headerOptions(h)
	return e.seal()
}

// Fingerprint hashes a header as a caller asked for it. Stored games depend on the result,
// so it never changes: a request without options is hashed as an entry of format 1, and
// any other as one of format 2.
func Fingerprint(asked gamelog.Header) uint64 {
	asked.Created = time.UnixMicro(0)
	if asked.SecretSeed {
		asked.Spec.Seed = ""
	}
	e := encoder{data: []byte{1}}
	e.headerFields(&asked)
	withoutOptions := len(e.data)
	e.headerOptions(&asked)
	if len(e.data) > withoutOptions {
		e.data[0] = 2
	}
	sum := sha256.Sum256(e.seal())
	return binary.BigEndian.Uint64(sum[:])
}

func (e *encoder) headerFields(h *gamelog.Header) {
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
}

func (e *encoder) headerOptions(h *gamelog.Header) {
	e.option(optionLives, uint64(h.Rules.Lives))
	e.option(optionTimeLimit, uint64(h.Rules.TimeLimit))
	e.option(optionStartClockAtFirstMove, protowire.EncodeBool(h.Rules.StartClockAtFirstMove))
	e.option(optionDifficulty, uint64(h.Difficulty))
	e.option(optionFingerprint, h.Fingerprint)
	e.option(optionNonce, h.Nonce)
	e.bytesOption(optionFlags, h.Board.Flags)
	e.bytesOption(optionQuestions, h.Board.Questions)
	e.option(optionForgive, protowire.EncodeBool(h.Rules.ForgiveForcedGuesses))
	e.option(optionPunish, protowire.EncodeBool(h.Rules.PunishNeedlessGuesses))
	e.option(optionForked, protowire.EncodeBool(h.Forked))
}

// DecodeHeader reads what [EncodeHeader] wrote. It fails with ErrCorrupt or ErrNewerFormat.
func DecodeHeader(data []byte) (gamelog.Header, error) {
	var (
		h        gamelog.Header
		hasStart bool
	)
	d := newDecoder(bytes.Clone(data)) // the header outlives the page that data may be part of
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
	h.Board.Mines = d.bytes()
	h.Board.Open = d.bytes()

	h.Rules.Lives = int(d.option(optionLives, math.MaxInt32))
	h.Rules.TimeLimit = time.Duration(d.option(optionTimeLimit, math.MaxInt64))
	h.Rules.StartClockAtFirstMove = d.option(optionStartClockAtFirstMove, 1) == 1
	h.Difficulty = pb.Difficulty(d.option(optionDifficulty, math.MaxUint8))
	h.Fingerprint = d.option(optionFingerprint, math.MaxUint64)
	h.Nonce = d.option(optionNonce, math.MaxUint64)
	h.Board.Flags = d.bytesOption(optionFlags)
	h.Board.Questions = d.bytesOption(optionQuestions)
	h.Rules.ForgiveForcedGuesses = d.option(optionForgive, 1) == 1
	h.Rules.PunishNeedlessGuesses = d.option(optionPunish, 1) == 1
	h.Forked = d.option(optionForked, 1) == 1
	return h, d.finish()
}

// EncodeRecord returns r as an entry's data.
func EncodeRecord(r *gamelog.Record) []byte {
	e := newEncoder(52 + len(r.Player) + 5*len(r.Moves) + len(r.Mines))
	e.time(r.Time)
	e.bytes([]byte(r.Player))
	e.numbers(len(r.Moves))
	for _, move := range r.Moves {
		e.numbers(int(move.Action), move.Row, move.Col)
	}
	hasRequest := r.Request != gamelog.RequestHash{}
	e.flags(hasRequest)
	if hasRequest {
		e.data = append(e.data, r.Request.ID[:]...)
		e.data = append(e.data, r.Request.Content[:]...)
	}
	e.bytes(r.Mines)

	e.option(optionNonce, r.Nonce)
	e.option(optionTimeOut, protowire.EncodeBool(r.TimeOut))
	for _, index := range r.MinesMoved {
		e.option(optionMinesMoved, uint64(index+1)) // a repeated field, counted from 1
	}
	return e.seal()
}

// DecodeRecord reads what [EncodeRecord] wrote. It fails with ErrCorrupt or ErrNewerFormat.
func DecodeRecord(data []byte) (gamelog.Record, error) {
	var (
		r          gamelog.Record
		hasRequest bool
	)
	d := newDecoder(data)
	r.Time = d.time()
	r.Player = string(d.bytes())
	r.Moves = make([]engine.Move, d.number(len(d.rest)))
	for i := range r.Moves {
		r.Moves[i].Action = engine.Action(d.number(int(engine.Resign)))
		r.Moves[i].Cell = engine.Cell{Row: d.number(engine.MaxSide), Col: d.number(engine.MaxSide)}
	}
	d.flags(&hasRequest)
	if hasRequest {
		copy(r.Request.ID[:], d.take(len(r.Request.ID)))
		copy(r.Request.Content[:], d.take(len(r.Request.Content)))
	}
	r.Mines = bytes.Clone(d.bytes())

	r.Nonce = d.option(optionNonce, math.MaxUint64)
	r.TimeOut = d.option(optionTimeOut, 1) == 1
	for {
		number := int(d.option(optionMinesMoved, uint64(len(r.Moves))))
		if number == 0 {
			return r, d.finish()
		}
		r.MinesMoved = append(r.MinesMoved, number-1)
	}
}
