package main

import (
	"testing"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

func TestRefusalsBecomeSentences(t *testing.T) {
	for _, test := range []struct{ reason, message, want string }{
		{"TRY_AGAIN", "overloaded", "overloaded; try again in a moment"},
		{"GAME_OVER", "it is over", "it is over; start another with `minesweeper new`"},
		{"LIMIT_REACHED", "too big; ask for 9", "too big; ask for 9"},
		{"INVALID_FIELD", "moves[0].row: 9 is off the board", "row: 9 is off the board"},
		{"INVALID_FIELD", "spec.first_reveal: there is no room", "--first-reveal: there is no room"},
	} {
		refusal, err := status.New(codes.Unknown, test.message).WithDetails(&errdetails.ErrorInfo{Domain: "minesweeper", Reason: test.reason})
		if err != nil {
			t.Fatal(err)
		}
		if got := (globalFlags{}).explain(refusal.Err()); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
