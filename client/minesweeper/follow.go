package minesweeper

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// EventKind is what happened to a followed game, or to the stream that follows it.
// Later releases may add kinds.
type EventKind int

// The kinds of event. Disconnected and Reconnected alternate.
const (
	Opened       EventKind = iota + 1 // a snapshot: the first, or one that replaces what came before
	Updated                           // the next version: a move, or the time running out
	Heartbeat                         // nothing has changed
	Disconnected                      // the stream was lost, and is being reopened
	Reconnected                       // the stream is back
)

// Event is one step of following a game.
type Event struct {
	Kind EventKind
	// Game is the whole game after the event. It is safe to keep, but not to change.
	Game *pb.Game
	// Message is what the server sent; nil for Disconnected and Reconnected.
	Message *pb.WatchResponse
}

// Follow is Watch as an iterator. It yields each version of a game once and in
// order, and stops after the last one or after an error.
//
// Until the first snapshot, it is retried like any other call. From then on it
// waits out every temporary failure, for as long as ctx lives. A stream that has
// missed two heartbeats counts as lost.
//
// A server that was restored from a backup, or has failed over, may come back with
// another history of the game. Reconnected is then followed by another Opened, which
// holds the server's board, and the versions go on from there.
func (c *Client) Follow(ctx context.Context, request *pb.WatchRequest) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		f := follower{client: c, request: proto.CloneOf(request), yield: yield}
		if err := f.run(ctx); err != nil {
			yield(Event{}, err)
		}
	}
}

var (
	errSilent   = status.Error(codes.DeadlineExceeded, "no heartbeat")
	errCutShort = status.Error(codes.Unavailable, "the stream ended before the game did")
)

type follower struct {
	client  *Client
	request *pb.WatchRequest // asks for the version at which to resume
	yield   func(Event, error) bool

	game     *pb.Game // as last yielded; nil before the first snapshot
	failures int      // streams that have failed since the last snapshot
}

// run opens one stream after another. It returns nil when no more events are wanted.
func (f *follower) run(ctx context.Context) error {
	began := time.Now()
	for {
		err := f.readStream(ctx)
		if f.game != nil && Reason(err) == pb.ErrorReason_ERROR_REASON_FUTURE_VERSION {
			f.request.FromVersion = nil // the server has lost versions, so ask for its latest
		} else if err == nil || !f.client.isTemporary(ctx, f.request, err) {
			return err
		}
		if f.game == nil && (!f.client.reached.Load() || time.Since(began) > f.client.retryFor) {
			return err
		}
		if f.game != nil && f.failures == 0 {
			if !f.yield(Event{Kind: Disconnected, Game: f.game}, nil) {
				return nil
			}
		}
		if err := pause(ctx, f.failures); err != nil {
			return err
		}
		f.failures++
	}
}

// readStream yields one stream's events. It returns nil when no more are wanted.
func (f *follower) readStream(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := f.client.Watch(ctx, f.request)
	if err != nil {
		return err
	}
	f.client.reached.Store(true)
	for {
		message, err := f.receive(stream, cancel)
		if err != nil {
			return err
		}
		if message.GetEvent() == nil {
			continue // a kind from a later release
		}
		events, err := f.eventsFor(message)
		if err != nil {
			return err
		}
		for _, event := range events {
			f.game = event.Game
			if !f.yield(event, nil) {
				return nil
			}
		}
		if f.game.GetProgress().GetState() != pb.State_STATE_PLAYING {
			return nil
		}
		f.request.FromVersion = new(f.game.GetProgress().GetVersion())
		f.failures = 0
	}
}

// receive waits for the next message. Only this wait counts as silence, so a slow
// consumer is never taken for a dead server.
func (f *follower) receive(stream grpc.ServerStreamingClient[pb.WatchResponse], cancel context.CancelFunc) (*pb.WatchResponse, error) {
	watchdog := time.AfterFunc(f.client.maxSilence, cancel)
	message, err := stream.Recv()
	if !watchdog.Stop() {
		return nil, errSilent
	}
	if errors.Is(err, io.EOF) {
		return nil, errCutShort
	}
	return message, err
}

// eventsFor checks that a message follows on from the game, and applies it.
func (f *follower) eventsFor(message *pb.WatchResponse) ([]Event, error) {
	snapshot, update := message.GetSnapshot(), message.GetUpdate()
	opened := Event{Kind: Opened, Game: snapshot, Message: message}
	switch {
	case f.game == nil && snapshot == nil:
		return nil, errOutOfOrder
	case f.game == nil:
		return []Event{opened}, nil
	case update != nil:
		game, err := applyUpdate(f.game, update)
		return []Event{{Kind: Updated, Game: game, Message: message}}, err
	case snapshot == nil:
		return []Event{{Kind: Heartbeat, Game: f.game, Message: message}}, nil
	case !proto.Equal(snapshot.GetCreateTime(), f.game.GetCreateTime()):
		return nil, gameReplaced()
	case samePosition(snapshot, f.game):
		return []Event{{Kind: Reconnected, Game: snapshot}}, nil
	}
	return []Event{{Kind: Reconnected, Game: snapshot}, opened}, nil
}

// samePosition reports whether two views of a game are of one version in one history.
// The time of the last move tells apart histories that reached the same board.
func samePosition(a, b *pb.Game) bool {
	return slices.Equal(a.GetBoard(), b.GetBoard()) &&
		proto.Equal(a.GetProgress(), b.GetProgress()) &&
		proto.Equal(a.GetUpdateTime(), b.GetUpdateTime())
}

// gameReplaced is the error for a game whose IDs an owner_secret has given to another.
func gameReplaced() error {
	gone, _ := status.New(codes.NotFound, "the game was deleted or has expired, and a new one has its ID").
		WithDetails(&errdetails.ErrorInfo{Domain: errorDomain, Reason: "GAME_NOT_FOUND"}) // a constant always encodes
	return gone.Err()
}
