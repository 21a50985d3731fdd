package consistency

import (
	"fmt"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

var watchPromises = map[string]func(*History, Watch) error{
	"snapshot first":     snapshotFirst,
	"starts where asked": startsWhereAsked,
	"starts fresh":       startsFresh,
	"in order":           inOrder,
	"honest heartbeats":  honestHeartbeats,
	"nothing vanishes":   nothingVanishes,
	"ends with the game": endsWithTheGame,
}

func snapshotFirst(_ *History, w Watch) error {
	for i, message := range w.Messages {
		if (message.GetSnapshot() != nil) != (i == 0) {
			return fmt.Errorf("message %d is %v", i, message)
		}
	}
	return nil
}

func startsWhereAsked(_ *History, w Watch) error {
	if w.From != nil && len(w.Messages) > 0 && progressOf(w.Messages[0]).GetVersion() != *w.From {
		return fmt.Errorf("a watch from version %d began with %v", *w.From, w.Messages[0])
	}
	return nil
}

// startsFresh: with no from_version, the snapshot holds all that was acknowledged.
func startsFresh(h *History, w Watch) error {
	if w.From != nil || len(w.Messages) == 0 {
		return nil
	}
	for _, call := range h.Calls {
		if first := progressOf(w.Messages[0]).GetVersion(); call.Ended < w.Began && call.version() > first {
			return fmt.Errorf("a watch began at version %d after %d was acknowledged", first, call.version())
		}
	}
	return nil
}

// inOrder: one update for each version, with none missing and none repeated.
func inOrder(_ *History, w Watch) error {
	for i, message := range w.Messages {
		last := reached(w.Messages[:i]).GetVersion()
		if update := message.GetUpdate(); update != nil && (update.GetBaseVersion() != last || update.Progress.GetVersion() != last+1) {
			return fmt.Errorf("after version %d came %v", last, update)
		}
	}
	return nil
}

func honestHeartbeats(_ *History, w Watch) error {
	for i, message := range w.Messages {
		if beat := message.GetHeartbeat(); beat != nil && beat.GetVersion() != reached(w.Messages[:i]).GetVersion() {
			return fmt.Errorf("message %d is a heartbeat of version %d", i, beat.GetVersion())
		}
	}
	return nil
}

// nothingVanishes: whatever a watcher saw, the record holds.
func nothingVanishes(h *History, w Watch) error {
	record := slices.DeleteFunc(slices.Clone(h.Record.Messages), func(m *pb.WatchResponse) bool { return progressOf(m) == nil })
	for _, message := range w.Messages {
		switch version := int(progressOf(message).GetVersion()); {
		case message.GetHeartbeat() != nil:
		case version >= len(record):
			return fmt.Errorf("a watcher saw version %d, and the record ends at %d", version, len(record)-1)
		case message.GetUpdate() != nil && !proto.Equal(message, record[version]),
			message.GetSnapshot() != nil && !proto.Equal(message.GetSnapshot(), servertest.Rebuilt(record[:version+1])):
			return fmt.Errorf("a watcher saw %v, which the record does not hold", message)
		}
	}
	return nil
}

// endsWithTheGame: OK comes only after the game's end, and any other end can be resumed.
func endsWithTheGame(_ *History, w Watch) error {
	if w.Err == nil && reached(w.Messages).GetSummary() == nil {
		return fmt.Errorf("a stream ended with OK at %v", reached(w.Messages))
	}
	if status.Code(w.Err) == codes.Unavailable {
		return nil
	}
	return w.Err
}
