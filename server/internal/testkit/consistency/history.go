// Package consistency lets players and watchers race on a game, and checks what they
// saw against the promises of the contract. Only tests use it.
package consistency

import (
	"errors"
	"fmt"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// History is all that the callers of one game saw. Its times are nanoseconds on one
// monotonic clock.
type History struct {
	Layout  []string
	WatchID string
	// Opening holds the moves that led to version 0, if the game is a fork.
	Opening []*pb.Move
	// Fair tells that the game has the fair rules and [lives], so its mines may have left Layout.
	Fair bool
	// TimeLimit is 0 if the game has none.
	TimeLimit time.Duration
	// Creations holds the replies of all who asked for the game.
	Creations []*pb.NewGameResponse
	Calls     []Call
	Watches   []Watch
	// Record is the game's replay from version 0, read after all else.
	Record Watch
}

// Call is a request with all its retries, and the answer that ended them.
type Call struct {
	Began, Ended int64
	// Request is nil for a GetGame, whose answer is in Reply.Game.
	Request *pb.PlayRequest
	Reply   *pb.PlayResponse
	// Again is the answer to the same request, if it was sent once more after it
	// had changed the game.
	Again *pb.PlayResponse
	Err   error

	timeOut bool // this is no call, but the time running out
}

// Watch is one stream, from its call to its end.
type Watch struct {
	Began    int64
	From     *int32
	Messages []*pb.WatchResponse
	// Err is nil if the stream ended with OK.
	Err error
}

// Check returns an error that names each promise that h breaks.
func (h *History) Check() error {
	var broken []error
	for name, check := range gamePromises {
		if err := check(h); err != nil {
			broken = append(broken, fmt.Errorf("%s: %w", name, err))
		}
	}
	for name, check := range watchPromises {
		for _, w := range append([]Watch{h.Record}, h.Watches...) {
			if err := check(h, w); err != nil {
				broken = append(broken, fmt.Errorf("%s: %w", name, err))
				break
			}
		}
	}
	return errors.Join(broken...)
}

// progressOf returns nil for a heartbeat.
func progressOf(message *pb.WatchResponse) *pb.Progress {
	if snapshot := message.GetSnapshot(); snapshot != nil {
		return snapshot.Progress
	}
	return message.GetUpdate().GetProgress()
}

// reached returns where the game stood at the last snapshot or update.
func reached(messages []*pb.WatchResponse) (last *pb.Progress) {
	for _, message := range messages {
		if progress := progressOf(message); progress != nil {
			last = progress
		}
	}
	return last
}

// version returns the version that a call's answer showed, or 0 after an error.
func (c *Call) version() int32 {
	return max(c.Reply.GetUpdate().GetProgress().GetVersion(), c.Reply.GetGame().GetProgress().GetVersion())
}
