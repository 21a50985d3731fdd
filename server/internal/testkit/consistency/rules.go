package consistency

import (
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// madeOnce: all calls of NewGame got the game of the record, and at most one made it. None
// need say so, since that reply may have been lost.
func madeOnce(h *History) error {
	made := 0
	for _, reply := range h.Creations {
		if reply.OwnerId != h.Creations[0].OwnerId || reply.GameId != h.Creations[0].GameId {
			return errors.New("one secret gave different IDs")
		}
		if len(h.Record.Messages) > 0 && !proto.Equal(reply.Game, h.Record.Messages[0].GetSnapshot()) {
			return fmt.Errorf("NewGame returned %v, which the record does not begin with", reply.Game)
		}
		if !reply.Existed {
			made++
		}
	}
	if made > 1 {
		return fmt.Errorf("%d calls made the game", made)
	}
	return nil
}

// onTime: every move is dated before the deadline, and a time-out exactly at it.
func onTime(h *History) error {
	for _, message := range h.Record.Messages {
		update := message.GetUpdate()
		deadline, limited := h.deadline(update.GetProgress())
		summary := update.GetProgress().GetSummary()
		if !summary.GetTimedOut() {
			if limited && !update.Time.AsTime().Before(deadline) {
				return fmt.Errorf("%v was taken, and the deadline is %v", update, deadline)
			}
			continue
		}
		if !limited || update.Move != nil || !update.Time.AsTime().Equal(deadline) || summary.Duration.AsDuration() != h.TimeLimit {
			return fmt.Errorf("the time-out is %v, and the deadline is %v", update, deadline)
		}
	}
	return nil
}

func (h *History) deadline(progress *pb.Progress) (deadline time.Time, limited bool) {
	if h.TimeLimit == 0 || progress.GetStartTime() == nil {
		return time.Time{}, false
	}
	return progress.StartTime.AsTime().Add(h.TimeLimit), true
}

// timeOut returns the record's time-out, if it has one, as a call that takes effect at
// the deadline. The servers read the wall clock, so that instant is a little uncertain.
func (h *History) timeOut() (call Call, found bool) {
	const slack = 2 * time.Millisecond
	end := reached(h.Record.Messages)
	if !end.GetSummary().GetTimedOut() {
		return Call{}, false
	}
	deadline, _ := h.deadline(end)
	at := deadline.Sub(epoch)
	return Call{Began: int64(at - slack), Ended: int64(at + slack), timeOut: true}, true
}
