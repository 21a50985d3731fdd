package store

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/minesweeper/minesweeper/engine"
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
func EncodeHeader(h gamelog.Header) []byte {
	c := newWriter(48 + len(h.Spec.Seed) + h.Board.Size())
	c.headerFields(&h)
	c.headerOptions(&h)
	return c.seal()
}

// DecodeHeader reads what [EncodeHeader] wrote. It fails with ErrCorrupt or ErrNewerFormat.
func DecodeHeader(data []byte) (h gamelog.Header, err error) {
	c := newReader(data)
	c.headerFields(&h)
	c.headerOptions(&h)
	return h, c.finish()
}

// Fingerprint hashes a header as a caller asked for it. Stored games depend on the result,
// so it never changes: a request without options is hashed as an entry of format 1, and
// any other as one of format 2.
func Fingerprint(asked gamelog.Header) uint64 {
	asked.Created = time.UnixMicro(0)
	if asked.SecretSeed {
		asked.Spec.Seed = ""
	}
	c := codec{data: []byte{1}}
	c.headerFields(&asked)
	withoutOptions := len(c.data)
	c.headerOptions(&asked)
	if len(c.data) > withoutOptions {
		c.data[0] = 2
	}
	sum := sha256.Sum256(c.seal())
	return binary.BigEndian.Uint64(sum[:])
}

func (c *codec) headerFields(h *gamelog.Header) {
	c.time(&h.Created)
	number(c, &h.Spec.FirstReveal, engine.FirstRevealUnprotected)
	number(c, &h.Spec.Rows, engine.MaxSide)
	number(c, &h.Spec.Cols, engine.MaxSide)
	number(c, &h.Spec.Mines, h.Spec.Rows*h.Spec.Cols)
	number(c, &h.Retention, math.MaxInt64)
	sized(c, &h.Spec.Seed)
	hasStart := h.Start != nil
	c.flags(&h.SecretSeed, &h.NoGuess, &h.Rules.KeepMinesHidden, &hasStart)
	if hasStart {
		h.Start = cmp.Or(h.Start, &engine.Cell{})
		c.cell(h.Start)
	}
	sized(c, &h.Board.Mines)
	sized(c, &h.Board.Open)
}

func (c *codec) headerOptions(h *gamelog.Header) {
	numberOption(c, optionLives, &h.Rules.Lives, math.MaxInt32)
	numberOption(c, optionTimeLimit, &h.Rules.TimeLimit, math.MaxInt64)
	c.flagOption(optionStartClockAtFirstMove, &h.Rules.StartClockAtFirstMove)
	numberOption(c, optionDifficulty, &h.Difficulty, math.MaxUint8)
	numberOption(c, optionFingerprint, &h.Fingerprint, math.MaxUint64)
	numberOption(c, optionNonce, &h.Nonce, math.MaxUint64)
	c.bytesOption(optionFlags, &h.Board.Flags)
	c.bytesOption(optionQuestions, &h.Board.Questions)
	c.flagOption(optionForgive, &h.Rules.ForgiveForcedGuesses)
	c.flagOption(optionPunish, &h.Rules.PunishNeedlessGuesses)
	c.flagOption(optionForked, &h.Forked)
}

// EncodeRecord returns r as an entry's data.
func EncodeRecord(r gamelog.Record) []byte {
	c := newWriter(52 + len(r.Player) + 5*len(r.Moves) + len(r.Mines))
	c.record(&r)
	return c.seal()
}

// DecodeRecord reads what [EncodeRecord] wrote. It fails with ErrCorrupt or ErrNewerFormat.
func DecodeRecord(data []byte) (r gamelog.Record, err error) {
	c := newReader(data)
	c.record(&r)
	r.Mines = bytes.Clone(r.Mines) // a log keeps these, but not the moves
	return r, c.finish()
}

func (c *codec) record(r *gamelog.Record) {
	c.time(&r.Time)
	sized(c, &r.Player)
	count := len(r.Moves)
	number(c, &count, len(c.data))
	r.Moves = append(r.Moves, make([]engine.Move, count-len(r.Moves))...) // a reader has none yet
	for i := range r.Moves {
		number(c, &r.Moves[i].Action, engine.Resign)
		c.cell(&r.Moves[i].Cell)
	}
	hasRequest := r.Request != gamelog.RequestHash{}
	c.flags(&hasRequest)
	if hasRequest {
		c.fixed(r.Request.ID[:])
		c.fixed(r.Request.Content[:])
	}
	sized(c, &r.Mines)

	numberOption(c, optionNonce, &r.Nonce, math.MaxUint64)
	c.flagOption(optionTimeOut, &r.TimeOut)
	for i := 0; c.tag(optionMinesMoved, protowire.VarintType, i < len(r.MinesMoved)); i++ {
		if c.reading {
			r.MinesMoved = append(r.MinesMoved, 0)
		}
		fromOne := r.MinesMoved[i] + 1
		number(c, &fromOne, count)
		r.MinesMoved[i] = max(fromOne-1, 0)
	}
}

func (c *codec) cell(cell *engine.Cell) {
	number(c, &cell.Row, engine.MaxSide)
	number(c, &cell.Col, engine.MaxSide)
}
