// Package gamelog holds one game as a value. It has no lock, goroutine, clock, store or
// scheduler: it is given a request and a time, and returns the record to store.
//
//	log, position, _ := gamelog.New(watchID, header)
//	attempt := position.Begin(request, request.Hash(), now, events)
//	attempt.PlayWhile(stands)        // changes position, but not log
//	record := attempt.Record()       // the caller makes this durable,
//	log = log.Append(&attempt.Draft) // and only then has the next value
//
// A [Log] is the truth, and a [Position] can always be made again from it. So a caller
// whose draft fails, or whose record cannot be stored, just drops the position. But no
// such failure may depend on the hidden mines: see [Attempt.LostALife].
package gamelog

import (
	"slices"
	"sort"
	"time"
	"unsafe"

	"github.com/minesweeper/minesweeper/engine"
)

// A Log is a game's history up to some version, with checkpoints along it.
//
// Nothing that a Log holds ever changes, so any number of goroutines may read it while
// one appends. Its slices only grow, and the next value shares them, so Append must be
// called at most once on each value. The one exception is the index of requests, which
// only the goroutine that appends may use, through [Log.Append] and [Log.FindRetry].
type Log struct {
	setup  *setup
	mines  []byte // from whichever entry held them last; nil until the deal
	status Status

	steps       []step  // steps[v] leads from version v to the next
	entries     []entry // one for each record
	players     []string
	playerBytes int
	requests    requestIndex
	checkpoints checkpoints
}

// setup is what all the positions of one game share.
type setup struct {
	Header
	watchID string
}

// A step is the move that made one version.
type step struct {
	row, col   uint16
	action     engine.Action
	minesMoved bool
	// eventSize is what its event will take, in eventSizeUnits.
	eventSize uint16
}

// eventSizeUnit lets 16 bits hold the size of the largest event.
const eventSizeUnit = 128

func (s step) move() engine.Move {
	return engine.Move{Action: s.action, Cell: engine.Cell{Row: int(s.row), Col: int(s.col)}}
}

func (s step) eventBytes() int { return int(s.eventSize) * eventSizeUnit }

// An entry is what the steps of one record have in common.
type entry struct {
	micros int64
	end    int32 // the version after its last step
	player int32 // an index into Log.players
}

func (e entry) time() time.Time { return time.UnixMicro(e.micros) }

// New returns a game at version 0. It fails if the header describes no game.
func New(watchID string, header Header) (Log, *Position, error) {
	s := &setup{Header: header, watchID: watchID}
	p, err := s.firstPosition(header.Board.Mines)
	if err != nil {
		return Log{}, nil, err
	}
	return Log{setup: s, mines: header.Board.Mines, status: p.Status()}, p, nil
}

// Append returns the log with the record of a draft, which must have begun at l's latest
// version and must have made at least one more.
func (l Log) Append(d *Draft) Log {
	record := &d.record
	if record.Mines != nil {
		l.mines = record.Mines
	}
	if record.Request != (RequestHash{}) {
		l.requests.add(record.Request, len(l.entries))
	}
	for _, i := range record.MinesMoved {
		d.steps[i].minesMoved = true
	}
	l.steps = append(l.steps, d.steps...)
	l.entries = append(l.entries, entry{
		micros: record.Time.UnixMicro(),
		end:    int32(len(l.steps)),
		player: l.addPlayer(record.Player),
	})
	l.status = d.position.Status()
	l.checkpoints.advance(d.position, d.work)
	return l
}

// addPlayer returns the index of a name. Players who move by turns share one copy each.
func (l *Log) addPlayer(name string) int32 {
	const recent = 16
	first := max(0, len(l.players)-recent)
	if i := slices.Index(l.players[first:], name); i >= 0 {
		return int32(first + i)
	}
	l.players = append(l.players, name)
	l.playerBytes += len(name)
	return int32(len(l.players) - 1)
}

// Header returns the game's header, which must not be changed.
func (l *Log) Header() *Header { return &l.setup.Header }

// Status returns where the game stands at its latest version.
func (l *Log) Status() Status { return l.status }

// Moves counts the game's moves. A time-out is none.
func (l *Log) Moves() int {
	if n := len(l.steps); n > 0 && l.steps[n-1].move() == timeOut {
		return n - 1
	}
	return len(l.steps)
}

// Move returns the move that was made at a version, and its player.
func (l *Log) Move(version int) (move engine.Move, player string) {
	return l.steps[version].move(), l.players[l.entries[l.entryAt(version)].player]
}

// MinesMoved reports whether the mines were laid anew for the move that was made at a
// version. That tells where a mine was, so it is false until the game shows its mines.
func (l *Log) MinesMoved(version int) bool { return l.status.ShowsMines && l.steps[version].minesMoved }

// entryAt returns the index of the entry whose steps lead on from a version. Each entry has
// at least one step, so where most have just one there is little to search.
func (l *Log) entryAt(version int) int {
	spare := len(l.steps) - len(l.entries)
	first := max(0, version-spare)
	near := l.entries[first:min(version+1, len(l.entries))]
	return first + sort.Search(len(near), func(i int) bool { return int(near[i].end) > version })
}

// Bytes estimates the memory of the log and of one position.
func (l *Log) Bytes() int {
	const fixed = 1024
	header := l.Header()
	return fixed + BoardBytes(header.Spec) + header.Board.Size() + len(l.mines) +
		cap(l.steps)*int(unsafe.Sizeof(step{})) +
		cap(l.entries)*int(unsafe.Sizeof(entry{})) +
		cap(l.players)*int(unsafe.Sizeof("")) + l.playerBytes +
		l.requests.bytes + l.checkpoints.bytes
}
