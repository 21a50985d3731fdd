package games

import "github.com/minesweeper/minesweeper/server/internal/gamelog"

// Encoder makes the messages of a watch stream, which all its watchers then share.
type Encoder interface {
	EncodeSnapshot(*gamelog.View) Message
	EncodeEvent(*gamelog.Event) Message
}

// A Message is what an [Encoder] made.
type Message interface {
	// Size returns the bytes that it takes in memory.
	Size() int
}

// Batch is a snapshot, or the updates of consecutive versions. Watchers share it, so it
// must not be changed.
type Batch struct {
	Messages []Message
	// Version is that of the last message, and Final tells that the game is over at it.
	Version int
	Final   bool
	bytes   int
}

// add appends the message that leads to progress.
func (b *Batch) add(message Message, progress *gamelog.Progress) {
	const overhead = 48
	b.Messages = append(b.Messages, message)
	b.Version, b.Final = progress.Version, progress.Summary != nil
	b.bytes += message.Size() + overhead
}

func (m *Manager) encodeSnapshot(view gamelog.View) *Batch {
	batch := &Batch{}
	batch.add(m.config.Encoder.EncodeSnapshot(&view), &view.Progress)
	return batch
}

func (m *Manager) encodeEvents(events []gamelog.Event) *Batch {
	batch := &Batch{Messages: make([]Message, 0, len(events))}
	for i := range events {
		batch.add(m.config.Encoder.EncodeEvent(&events[i]), &events[i].Progress)
	}
	return batch
}

// newEventBuffer returns nil unless the game's watchers wait for what follows s. A writer
// renders only small updates for them; they render the others themselves.
func (g *game) newEventBuffer(s state) *gamelog.EventBuffer {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed == nil || s.end != g.latest.end {
		return nil
	}
	return &gamelog.EventBuffer{Free: smallBytes}
}

// encodeBuffered returns nil if there are no events.
func (m *Manager) encodeBuffered(buffer *gamelog.EventBuffer) *Batch {
	if buffer == nil || len(buffer.Events) == 0 {
		return nil
	}
	return m.encodeEvents(buffer.Events)
}
