package minesweeper

import (
	"context"
	"errors"
	"io"
	"iter"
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
	Opened       EventKind = iota + 1 // the first snapshot
	Updated                           // the next version: a move, or the time running out
	Heartbeat                         // nothing has changed
	Disconnected                      // the stream was lost, and is being reopened
	Reconnected                       // the stream is back, where it left off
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
		if err == nil || !f.client.isTemporary(ctx, f.request, err) {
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
		event, err := f.eventFor(message)
		if err != nil {
			return err
		}
		f.game = event.Game
		f.request.FromVersion = new(f.game.GetProgress().GetVersion())
		f.failures = 0
		if !f.yield(event, nil) || f.game.GetProgress().GetState() != pb.State_STATE_PLAYING {
			return nil
		}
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

// eventFor checks that a message follows on from the game, and applies it.
func (f *follower) eventFor(message *pb.WatchResponse) (Event, error) {
	snapshot, update := message.GetSnapshot(), message.GetUpdate()
	switch {
	case f.game == nil && snapshot != nil:
		return Event{Kind: Opened, Game: snapshot, Message: message}, nil
	case f.game == nil:
		return Event{}, errOutOfOrder
	case snapshot != nil:
		return Event{Kind: Reconnected, Game: f.game}, checkResumed(f.game, snapshot)
	case update != nil:
		game, err := applyUpdate(f.game, update)
		return Event{Kind: Updated, Game: game, Message: message}, err
	}
	return Event{Kind: Heartbeat, Game: f.game, Message: message}, nil
}

// checkResumed returns an error unless a new stream's snapshot is of the same game
// at the same version. An owner_secret can give a deleted game's IDs to another.
func checkResumed(game, snapshot *pb.Game) error {
	if !proto.Equal(snapshot.GetCreateTime(), game.GetCreateTime()) {
		gone, err := status.New(codes.NotFound, "the game was deleted or has expired, and a new one has its ID").
			WithDetails(&errdetails.ErrorInfo{Domain: errorDomain, Reason: "GAME_NOT_FOUND"})
		if err != nil {
			return err
		}
		return gone.Err()
	}
	if snapshot.GetProgress().GetVersion() != game.GetProgress().GetVersion() {
		return errOutOfOrder
	}
	return nil
}
