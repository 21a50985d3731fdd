package games

import (
	"sort"
	"time"
	"unsafe"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A history is a game's log, decoded, with checkpoints along it. Its slices only grow,
// so a copy stays valid without a lock.
type history struct {
	key    store.Key
	header *store.Header
	board  store.Board // the mines, from whichever entry holds them

	steps   []step  // steps[v] leads from version v to the next
	entries []entry // one for each of the store's, the header's too
	// checkpoints holds copies of the game in the order of their versions. They never change.
	checkpoints []*position
	// replayWork is the cost of reaching the latest version from the last checkpoint, in moves.
	replayWork  int
	playerBytes int
}

// A step is the move that made one version.
type step struct {
	row, col uint16
	action   engine.Action
	// updateSize is what its message to watchers will cost, in sizeUnits.
	updateSize uint16
}

// sizeUnit lets 16 bits hold the size of the largest message.
const sizeUnit = 128

func (s step) move() engine.Move {
	return engine.Move{Action: s.action, Cell: engine.Cell{Row: int(s.row), Col: int(s.col)}}
}

func (s step) updateBytes() int { return int(s.updateSize) * sizeUnit }

// An entry is what the steps of one stored entry have in common.
type entry struct {
	micros   int64
	player   string
	version  int32 // after its last step
	checksum [4]byte
}

func (e *entry) time() time.Time { return time.UnixMicro(e.micros) }

func (h *history) version() int { return len(h.steps) }

func (h *history) end() store.End {
	return store.End{Length: len(h.entries), Checksum: h.entries[len(h.entries)-1].checksum}
}

// continues reports whether h begins with the log that had the given end.
func (h *history) continues(end store.End) bool {
	return end.Length <= len(h.entries) && h.entries[end.Length-1].checksum == end.Checksum
}

// addEntry closes the steps that were added since the last entry.
func (h *history) addEntry(at time.Time, player string, data []byte) {
	if n := len(h.entries); n > 0 && h.entries[n-1].player == player {
		player = h.entries[n-1].player // one copy serves both
	} else {
		h.playerBytes += len(player)
	}
	h.entries = append(h.entries, entry{
		micros:   at.UnixMicro(),
		player:   player,
		version:  int32(h.version()),
		checksum: [4]byte(store.Checksum(data)),
	})
}

// minCheckpointWork keeps a small board from having a checkpoint every few moves.
const minCheckpointWork = 1024

// boardWork is how many replayed moves cost as much as a snapshot: one for 128 cells. With
// a checkpoint after so many, checkpoints take at most 96 bytes a move.
func (h *history) boardWork() int { return boardWords(h.header.Spec) / 2 }

// checkpoint keeps a copy of p if replaying up to it has become costly.
func (h *history) checkpoint(p *position) {
	if h.replayWork >= max(minCheckpointWork, h.boardWork()) {
		h.checkpoints = append(h.checkpoints, p.clone())
		h.replayWork = 0
	}
}

// startFrom makes board the game's mines, and returns the game at its latest version. It
// replaces the checkpoints, because one from before the deal would deal by itself.
func (h *history) startFrom(board store.Board) (*position, error) {
	h.board, h.checkpoints = board, nil
	h.replayWork = h.boardWork() // unpacking the board
	r, err := h.replay(0)
	if err != nil {
		return nil, err
	}
	for r.version < h.version() {
		h.checkpoint(r.position)
		r.step()
		h.replayWork++
	}
	return r.position, nil
}

func (h *history) bytes() int {
	return len(h.board.Mines) + len(h.board.Open) + h.playerBytes +
		cap(h.steps)*int(unsafe.Sizeof(step{})) +
		cap(h.entries)*int(unsafe.Sizeof(entry{})) +
		len(h.checkpoints)*BoardBytes(h.header.Spec)
}

// A replay walks through a history, one version at a time.
type replay struct {
	*position
	history *history
	entry   int // the index of the entry of the last step, or of the next before the first
}

// replay returns the game at a version that h holds.
func (h *history) replay(version int) (*replay, error) {
	start, err := h.positionBefore(version)
	if err != nil {
		return nil, err
	}
	first := sort.Search(len(h.entries), func(i int) bool { return int(h.entries[i].version) > start.version })
	r := &replay{position: start, history: h, entry: first}
	for r.version < version {
		r.step()
	}
	return r, nil
}

// positionBefore returns a copy of the last checkpoint that is not past version.
func (h *history) positionBefore(version int) (*position, error) {
	past := sort.Search(len(h.checkpoints), func(i int) bool { return h.checkpoints[i].version > version })
	if past == 0 {
		return newPosition(h.key, h.header, h.board)
	}
	return h.checkpoints[past-1].clone(), nil
}

// step makes the next version, which the history must hold.
func (r *replay) step() (engine.Move, engine.Change) {
	entries := r.history.entries
	for int(entries[r.entry].version) <= r.version {
		r.entry++
	}
	move := r.history.steps[r.version].move()
	change, _ := r.play(move, entries[r.entry].time()) // it applied when it was added
	return move, change
}

// player returns who made the last step.
func (r *replay) player() string { return r.history.entries[r.entry].player }
