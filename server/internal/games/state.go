package games

import (
	"fmt"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A state is all that is in memory of a loaded game. Its history may be copied freely,
// but current and requests belong to whoever holds the game's lock.
type state struct {
	history
	current  *position
	requests map[[16]byte]pastRequest // by the hash of their IDs
}

// A pastRequest is enough to answer a retry by playing it again.
type pastRequest struct {
	content [16]byte
	entry   int32
}

// newState returns a game at version 0. data is its header as stored.
func newState(key store.Key, header *store.Header, data []byte) (state, error) {
	h := history{key: key, header: header}
	h.addEntry(header.Created, "", data)
	current, err := h.startFrom(header.Board)
	return state{history: h, current: current}, err
}

func (s *state) bytes() int {
	const fixed, perRequest = 1024, 64
	return fixed + s.history.bytes() + BoardBytes(s.header.Spec) + perRequest*len(s.requests)
}

// A draft is a state that is being advanced and is not yet published. It shares its
// current position with the state that it began from.
type draft struct {
	state
	// encoder is nil if no more messages for watchers are to be added to updates.
	encoder Encoder
	updates *Batch
}

// newDraft begins from g's state. For a watched game it renders the first small updates
// as it goes; watchers render the others themselves, in their own turns.
func (m *Manager) newDraft(g *game) draft {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed == nil || !g.loaded() {
		return draft{state: g.state}
	}
	return draft{state: g.state, encoder: m.config.Encoder}
}

// play makes a move, and adds it to the history if it applies.
func (d *draft) play(move engine.Move, player string, at time.Time) (engine.Change, error) {
	p := d.current
	d.checkpoint(p)
	wasDealt, wasHidden := p.game.Dealt(), p.game.SafeCellsLeft()
	change, err := p.play(move, at)
	if change.Outcome != engine.Applied {
		return change, err
	}

	const cellsFloodedPerMove = 64
	d.replayWork += 1 + (wasHidden-p.game.SafeCellsLeft())/cellsFloodedPerMove
	if p.game.Dealt() != wasDealt {
		d.replayWork += d.boardWork()
	}
	units := (messageBytes + len(player) + p.renderBytes(change.Area) + sizeUnit - 1) / sizeUnit
	added := step{row: uint16(move.Row), col: uint16(move.Col), action: move.Action, updateSize: uint16(units)}
	d.steps = append(d.steps, added)

	if d.encoder != nil {
		d.renderUpdate(added, player, change)
	}
	return change, nil
}

func (d *draft) renderUpdate(last step, player string, change engine.Change) {
	rendered := 0
	if d.updates != nil {
		rendered = d.updates.bytes
	}
	if rendered+last.updateBytes() > smallBatchBytes {
		d.encoder = nil
		return
	}
	if d.updates == nil {
		d.updates = &Batch{}
	}
	d.updates.add(d.encoder.EncodeEvent(d.current.event(last.move(), player, change)), d.current)
}

// addRecord adds the durable record of the moves that were played since the last one.
func (d *draft) addRecord(record *store.Record, data []byte) {
	if record.Request != (store.Request{}) {
		if d.requests == nil {
			d.requests = map[[16]byte]pastRequest{}
		}
		d.requests[record.Request.ID] = pastRequest{content: record.Request.Content, entry: int32(len(d.entries))}
	}
	d.addEntry(record.Time, record.Player, data)
}

// addStored plays entries that were read from the store. After an error, d is of no use.
func (d *draft) addStored(entries []store.Entry) error {
	for _, stored := range entries {
		add := d.addStoredRecord
		if stored.Seq == 0 {
			add = d.addStoredHeader
		}
		if err := add(stored); err != nil {
			return err
		}
	}
	return nil
}

func (d *draft) addStoredHeader(stored store.Entry) error {
	header, err := store.DecodeHeader(stored.Data)
	if err != nil {
		return err
	}
	d.state, err = newState(stored.Key, &header, stored.Data)
	return err
}

func (d *draft) addStoredRecord(stored store.Entry) error {
	record, err := store.DecodeRecord(stored.Data)
	if err != nil {
		return err
	}
	if !record.Board.Empty() {
		d.current, err = d.startFrom(record.Board)
		if err != nil {
			return err
		}
	}
	if record.TimeOut {
		record.Moves.Add(timeOut)
	}
	for record.Moves.Len() > 0 {
		change, _ := d.play(record.Moves.Next(), record.Player, record.Time)
		if change.Outcome != engine.Applied {
			return fmt.Errorf("%w: the move after version %d does not apply", store.ErrCorrupt, d.version())
		}
	}
	d.addRecord(&record, stored.Data)
	return nil
}

// commit stores the record of a draft's moves, and publishes the draft.
func (m *Manager) commit(g *game, d *draft, record *store.Record) error {
	if d.board.Empty() && d.current.game.Dealt() {
		record.Board.Mines = store.PackBoard(d.current.game.Layout()).Mines
		d.board = record.Board
	}
	record.Nonce = d.header.Nonce
	data := record.Encode()
	err := m.batcher.Append(store.Entry{
		Key:     g.key,
		Seq:     len(d.entries),
		Data:    data,
		Expires: d.current.expires(),
		After:   d.entries[len(d.entries)-1].checksum[:],
	})
	if err != nil {
		g.rollBack()
		g.distrust()
		return g.storeFailed(err)
	}
	d.addRecord(record, data)
	g.publish(&d.state, d.updates)
	return nil
}

// rollBack takes back the moves of a draft that will not be published.
func (g *game) rollBack() {
	restored := g.state
	r, err := restored.replay(restored.version())
	if err != nil {
		g.unload() // the next call loads the game, and reports the cause
		return
	}
	restored.current = r.position
	g.publish(&restored, nil)
}
