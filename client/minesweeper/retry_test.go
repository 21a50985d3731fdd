package minesweeper

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

func TestAMoveIsRetriedUnderOneRequestID(t *testing.T) {
	ids := make(chan string, 2)
	var calls atomic.Int32
	client := (&fakeServer{move: func(requestID string) error {
		ids <- requestID
		if calls.Add(1)%2 == 1 {
			return errTryAgain
		}
		return nil
	}}).dial(t)
	seen := map[string]bool{"": true}
	wantOneFreshID := func(err error) {
		t.Helper()
		must(t, err)
		first, second := <-ids, <-ids
		if second != first || seen[first] {
			t.Errorf("request IDs %q and %q; want a fresh one for both tries", first, second)
		}
		seen[first] = true
	}

	play, reveal := &pb.PlayRequest{}, &pb.RevealRequest{}
	for range 2 {
		_, err := client.Play(t.Context(), play)
		wantOneFreshID(err)
		_, err = client.Reveal(t.Context(), reveal)
		wantOneFreshID(err)
	}
	_, err := client.Play(t.Context(), &pb.PlayRequest{RequestId: "mine"})
	wantOneFreshID(err)
	if !seen["mine"] {
		t.Error("the caller's own request ID was replaced")
	}
}

func TestExplainIsRetried(t *testing.T) {
	var calls atomic.Int32
	client := (&fakeServer{move: func(string) error {
		if calls.Add(1) == 1 {
			return errTryAgain
		}
		return nil
	}}).dial(t)
	_, err := client.Explain(t.Context(), &pb.ExplainRequest{})
	must(t, err)
}

func TestWhichFailuresAreRetried(t *testing.T) {
	for failure, wantRetry := range map[error]bool{
		errTryAgain: true,
		status.Error(codes.Unavailable, "a dropped connection"):    true,
		status.Error(codes.Canceled, "a crash behind a proxy"):     true,
		status.Error(codes.DeadlineExceeded, "a proxy's time-out"): true,
		status.Error(codes.Internal, "RST_STREAM"):                 true,
		status.Error(codes.Unknown, "a proxy's error page"):        true,
		status.Error(codes.Unimplemented, "another service"):       false,
		status.Error(codes.ResourceExhausted, "too large"):         false,
		status.Error(codes.Unauthenticated, "a proxy's login"):     false,
		refusal(codes.Internal, "SERVER_FAULT"):                    false,
		refusal(codes.Unavailable, "FROM_A_LATER_RELEASE"):         false,
	} {
		var calls atomic.Int32
		client := (&fakeServer{move: func(string) error {
			if calls.Add(1) == 1 {
				return failure
			}
			return nil
		}}).dial(t)
		_, err := client.Play(t.Context(), &pb.PlayRequest{})
		if (err == nil) != wantRetry {
			t.Errorf("after %v: got %v, want a retry: %t", failure, err, wantRetry)
		}
	}
}

// The client retries for an hour, so a wrong retry would end in the deadline.
func TestWhatTheCallerCausedIsNotRetried(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	client := (&fakeServer{move: func(string) error { return errTryAgain }}).dial(t)

	_, err := client.Play(ctx, &pb.PlayRequest{Player: "\xff"})
	wantCode(t, err, codes.Internal)

	short, cancel := context.WithTimeout(ctx, firstPause)
	defer cancel()
	_, err = client.Play(short, &pb.PlayRequest{})
	wantCode(t, err, codes.DeadlineExceeded)

	must(t, client.Close())
	_, err = client.Play(ctx, &pb.PlayRequest{})
	wantCode(t, err, codes.Canceled)

	astray := dial(t, "unix:"+t.TempDir()+"/no-server")
	_, err = astray.NewGame(ctx, &pb.NewGameRequest{})
	wantCode(t, err, codes.Unavailable)
	for _, err = range astray.Follow(ctx, &pb.WatchRequest{}) {
		wantCode(t, err, codes.Unavailable)
	}
}

func TestRetriesEndWithTheLastFailure(t *testing.T) {
	client := (&fakeServer{move: func(string) error { return errTryAgain }}).dial(t)
	client.retryFor = time.Millisecond
	if _, err := client.Play(t.Context(), &pb.PlayRequest{}); Reason(err) != pb.ErrorReason_ERROR_REASON_TRY_AGAIN {
		t.Errorf("got %v, want TRY_AGAIN", err)
	}
}
