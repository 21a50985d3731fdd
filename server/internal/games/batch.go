package games

import (
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
)

// Batch is a snapshot, or the updates of consecutive versions. Watchers share it, so it
// must not be changed.
type Batch struct {
	Messages []*Message
	// Version is that of the last message, and Final tells that the game is over at it.
	Version int
	Final   bool
	bytes   int // with what it takes to keep it in a feed
}

const batchOverhead, messageOverhead = 128, 64

// add appends the message that leads to progress.
func (b *Batch) add(response *pb.WatchResponse, progress *pb.Progress) {
	message := NewMessage(response)
	b.Messages = append(b.Messages, message)
	b.Version, b.Final = int(progress.GetVersion()), progress.Summary != nil
	b.bytes += len(message.binary) + messageOverhead
}

func encodeSnapshot(game *pb.Game) *Batch {
	batch := &Batch{bytes: batchOverhead}
	batch.add(&pb.WatchResponse{Event: &pb.WatchResponse_Snapshot{Snapshot: game}}, game.Progress)
	return batch
}

// encodeUpdates returns nil if there are none.
func encodeUpdates(updates []*pb.Update) *Batch {
	if len(updates) == 0 {
		return nil
	}
	batch := &Batch{Messages: make([]*Message, 0, len(updates)), bytes: batchOverhead}
	for _, update := range updates {
		batch.add(&pb.WatchResponse{Event: &pb.WatchResponse_Update{Update: update}}, update.Progress)
	}
	return batch
}

// newEventBuffer has no space unless the game's watchers wait for what follows s. A writer
// renders only small updates for them; they render the others themselves.
func (g *game) newEventBuffer(s state) *gamelog.EventBuffer {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.feed == nil || s.end != g.latest.end {
		return &gamelog.EventBuffer{}
	}
	return &gamelog.EventBuffer{Free: smallBytes}
}
