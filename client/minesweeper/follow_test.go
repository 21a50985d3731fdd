package minesweeper

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// The game of these tests is one row. Move n flags cell n-1, and the third ends it.
const lastVersion = 3

func progressAt(version int32) *pb.Progress {
	if version == lastVersion {
		return &pb.Progress{Version: &version, State: pb.State_STATE_RESIGNED}
	}
	return &pb.Progress{Version: &version, State: pb.State_STATE_PLAYING}
}

func snapshot(version int32) *pb.WatchResponse {
	row := strings.Repeat("F", int(version)) + strings.Repeat("E", int(lastVersion-version))
	return &pb.WatchResponse{Event: &pb.WatchResponse_Snapshot{Snapshot: &pb.Game{Board: []string{row}, Progress: progressAt(version)}}}
}

func update(version int32) *pb.WatchResponse {
	patch := &pb.Patch{Row: new(int32(0)), Col: new(version - 1), Board: []string{"F"}}
	return &pb.WatchResponse{Event: &pb.WatchResponse_Update{Update: &pb.Update{Progress: progressAt(version), Patch: patch}}}
}

// A script is what the server does with one stream: it opens with the snapshot that
// was asked for, unless it refuses outright.
type script struct {
	refuse  bool
	created *timestamppb.Timestamp // of the snapshot's game
	then    []*pb.WatchResponse
	end     error // errSilent: say no more
}

func scripted(scripts ...script) *fakeServer {
	var calls atomic.Int32
	return &fakeServer{watch: func(request *pb.WatchRequest, stream grpc.ServerStreamingServer[pb.WatchResponse]) error {
		script := scripts[min(int(calls.Add(1)), len(scripts))-1]
		if script.refuse {
			return script.end
		}
		first := snapshot(request.GetFromVersion())
		first.GetSnapshot().CreateTime = script.created
		for _, message := range append([]*pb.WatchResponse{first}, script.then...) {
			if err := stream.Send(message); err != nil {
				return err
			}
		}
		if script.end == errSilent { //nolint:errorlint // a marker, never wrapped
			<-stream.Context().Done()
		}
		return script.end
	}}
}

func describe(event Event) string {
	names := map[EventKind]string{Opened: "opened", Updated: "updated", Heartbeat: "heartbeat", Disconnected: "disconnected", Reconnected: "reconnected"}
	return fmt.Sprint(names[event.Kind], " ", event.Game.GetBoard()[0])
}

// transcript reads the boards only at the end, to show that no event changes an earlier one's game.
func transcript(t *testing.T, client *Client) []string {
	var events []Event
	var failure []string
	for event, err := range client.Follow(t.Context(), &pb.WatchRequest{GameId: "game"}) {
		if err != nil {
			failure = append(failure, status.Convert(err).Message())
			break
		}
		events = append(events, event)
	}
	var lines []string
	for _, event := range events {
		lines = append(lines, describe(event))
	}
	return append(lines, failure...)
}

func TestFollow(t *testing.T) {
	type messages = []*pb.WatchResponse
	heartbeat := &pb.WatchResponse{Event: &pb.WatchResponse_Heartbeat{Heartbeat: &pb.Heartbeat{}}}
	gone := refusal(codes.NotFound, "GAME_NOT_FOUND")
	offBoard := update(1)
	offBoard.GetUpdate().Patch.Col = new(int32(lastVersion))
	rest := script{then: messages{update(2), update(3)}}
	withBreak := []string{"opened EEE", "updated FEE", "disconnected FEE", "reconnected FEE", "updated FFE", "updated FFF"}

	for _, test := range []struct {
		name    string
		scripts []script
		want    []string
	}{
		{
			"heartbeats and unknown kinds",
			[]script{{then: messages{update(1), heartbeat, {}, update(2), update(3)}}},
			[]string{"opened EEE", "updated FEE", "heartbeat FEE", "updated FFE", "updated FFF"},
		},
		{"a restart", []script{{then: messages{update(1)}, end: errTryAgain}, {refuse: true, end: errTryAgain}, rest}, withBreak},
		{"a proxy's reset", []script{{then: messages{update(1)}, end: status.Error(codes.Internal, "RST_STREAM")}, rest}, withBreak},
		{"an end before the game's", []script{{then: messages{update(1)}}, rest}, withBreak},
		{"silence", []script{{then: messages{update(1)}, end: errSilent}, rest}, withBreak},
		{
			"overload at the start",
			[]script{{refuse: true, end: errTryAgain}, {then: messages{update(1), update(2), update(3)}}},
			[]string{"opened EEE", "updated FEE", "updated FFE", "updated FFF"},
		},
		{"deletion", []script{{end: gone}}, []string{"opened EEE", "refused"}},
		{
			"another game under the same ID",
			[]script{{end: errTryAgain}, {created: timestamppb.Now()}},
			[]string{"opened EEE", "disconnected EEE", "the game was deleted or has expired, and a new one has its ID"},
		},
		{
			"a gap",
			[]script{{then: messages{update(2)}}},
			[]string{"opened EEE", "the stream does not follow on from the last version"},
		},
		{
			"a patch off the board",
			[]script{{then: messages{offBoard}}},
			[]string{"opened EEE", "an update lies off the board"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			client := scripted(test.scripts...).dial(t)
			if test.name == "silence" {
				client.maxSilence = 500 * time.Millisecond
			}
			if diff := cmp.Diff(test.want, transcript(t, client)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
