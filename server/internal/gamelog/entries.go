package gamelog

import (
	"time"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Header is the first entry of a log: what NewGame was asked for.
type Header struct {
	Created time.Time
	// Retention is the game's life after its last version; 0 is for good.
	Retention time.Duration
	Spec      engine.Spec
	// SecretSeed tells that the server picked Spec.Seed.
	SecretSeed bool
	NoGuess    bool
	// Difficulty is the grade that was asked for.
	Difficulty pb.Difficulty
	Rules      engine.Rules
	// Start is revealed at version 0, if it is set.
	Start *engine.Cell
	// Board is empty if the mines are dealt at the first reveal.
	Board engine.Bitmaps
	// Forked tells that Board is a position of another game.
	Forked bool

	// The rest is zero unless the game was made with an owner_secret.

	// Fingerprint is a hash of the request, which tells a retry from another request.
	Fingerprint uint64
	// Nonce is random. It tells this game from others that had or will have its ID.
	Nonce uint64
}

// beginsOpen reports whether the player may know anything of the mines at version 0.
func (h *Header) beginsOpen() bool { return h.Start != nil || h.Board.Open != nil || h.Forked }

// ProtectsFirstReveal reports whether the game's first reveal is a move, and is promised no mine.
func (h *Header) ProtectsFirstReveal() bool {
	return !h.beginsOpen() && h.Spec.Promise() != engine.FirstRevealUnprotected
}

// Record is one request that changed a game, or the game's time running out.
type Record struct {
	Time   time.Time
	Player string
	// Moves holds only the moves that applied. Each made one version.
	Moves []engine.Move
	// Request is zero if the request had no ID.
	Request RequestHash
	// Mines is a bitmap as in [engine.Bitmaps]. It is set if these moves dealt the mines or
	// laid them anew, so that a replay needs neither the dealer nor the solver. Only the
	// last layout is kept, since each fits all that was shown before it.
	Mines []byte
	// MinesMoved lists, by their index in Moves, those for which the mines were laid anew.
	MinesMoved []int
	// Nonce repeats the header's, so that no record equals one of another game.
	Nonce uint64
	// TimeOut marks a record without moves that makes the game's last version.
	TimeOut bool
}

// RequestHash identifies a request, so that a retry can be told from a new one.
type RequestHash struct {
	// ID is a hash of the request_id.
	ID [16]byte
	// Content is a hash of the moves and the player.
	Content [16]byte
}
