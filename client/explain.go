package main

import (
	"errors"
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// advice is what a user can do about each of the service's refusals.
var advice = map[pb.ErrorReason]string{
	pb.ErrorReason_ERROR_REASON_GAME_NOT_FOUND:      "check the ID, or start a game with `minesweeper new`",
	pb.ErrorReason_ERROR_REASON_NOT_ALLOWED:         "pass that ID with --game",
	pb.ErrorReason_ERROR_REASON_GAME_OVER:           "start another with `minesweeper new`",
	pb.ErrorReason_ERROR_REASON_FUTURE_VERSION:      "pass a lower version",
	pb.ErrorReason_ERROR_REASON_LIMIT_REACHED:       "ask for less, or ask the server's operator",
	pb.ErrorReason_ERROR_REASON_TRY_AGAIN:           "try again in a moment",
	pb.ErrorReason_ERROR_REASON_BAD_TOKEN:           "pass a token that the server accepts with --token-file",
	pb.ErrorReason_ERROR_REASON_IMPOSSIBLE_POSITION: "check the board and the number of mines",
	pb.ErrorReason_ERROR_REASON_TOO_HARD:            "try fewer mines or a smaller board",
	pb.ErrorReason_ERROR_REASON_SERVER_FAULT:        "tell the server's operator",
}

// A statusError is a failed call. Unlike [status.FromError], it keeps the message
// of a wrapped status as the server wrote it.
type statusError interface {
	error
	GRPCStatus() *status.Status
}

// explain tells an error in one sentence. For a failed call, that includes what to
// do next. It may quote the server, so it must be escaped for a terminal.
func (f globalFlags) explain(err error) string {
	failure, isCall := errors.AsType[statusError](err)
	if !isCall {
		return err.Error()
	}
	s := failure.GRPCStatus()
	reason := minesweeper.Reason(err)
	if reason == pb.ErrorReason_ERROR_REASON_UNSPECIFIED {
		return f.explainTransport(s)
	}
	sentence := flagNames.Replace(s.Message())
	// A message with a second clause already says what to do.
	if next, ok := advice[reason]; ok && !strings.Contains(sentence, ";") {
		sentence += "; " + next
	}
	return sentence
}

// flagNames pairs the contract's names with what the user types. Earlier pairs win.
var flagNames = strings.NewReplacer(
	"moves[0].", "", "spec: ", "", "spec.start.", "--start ", "spec.first_reveal", "--first-reveal", "spec.no_guess", "--no-guess", "spec.", "--",
	"no_guess", "--no-guess", "from_version", "--from", "player: ", "--player: ",
	"rules.forgive_forced_guesses", "--forgive", "rules.punish_needless_guesses", "--punish", "fork.version", "--to",
	"fork.game_id: names a game that", "the game", "fork.game_id: ", "",
	"cell: ", "--cell: ", "cell.row", "--cell row", "cell.col", "--cell col",
	"rules.lives", "--lives", "rules.time_limit", "--time-limit", "with difficulty", "with --difficulty",
	"FIRST_REVEAL_OPENING", "opening", "FIRST_REVEAL_SAFE", "safe", "FIRST_REVEAL_UNPROTECTED", "unprotected",
)

// explainTransport explains a failure that gRPC reports on its own.
func (f globalFlags) explainTransport(s *status.Status) string {
	switch s.Code() {
	case codes.Unavailable:
		return f.explainUnavailable(s.Message())
	case codes.Canceled:
		return "interrupted"
	case codes.DeadlineExceeded:
		return fmt.Sprintf("the server at %s did not answer in time; try again", f.Addr)
	case codes.Unimplemented:
		return fmt.Sprintf("the server at %s does not offer this call; check --addr", f.Addr)
	}
	return fmt.Sprintf("the call to %s failed: %s", f.Addr, s.Message())
}

// explainUnavailable goes by gRPC's wording, since a status keeps no other trace
// of why a connection failed.
func (f globalFlags) explainUnavailable(message string) string {
	says := func(text string) bool { return strings.Contains(message, text) }
	switch {
	case says("refused"):
		return fmt.Sprintf("no server at %s; start one with `minesweeper-server` or `go run ./server`, or pass --addr", f.Addr)
	case says("x509: "):
		_, cause, _ := strings.Cut(message, "x509: ")
		return fmt.Sprintf("the server at %s is not trusted (%s); check --tls-ca and --addr", f.Addr, strings.TrimRight(cause, `"`))
	case says("does not look like a TLS handshake"):
		return fmt.Sprintf("the server at %s does not use TLS; leave out the --tls flags", f.Addr)
	case says("Error while dialing"), says("resolver"), says("dns"):
		return fmt.Sprintf("no server can be reached at %s; check --addr, which is HOST:PORT", f.Addr)
	case f.usesTLS():
		return fmt.Sprintf("the server at %s hung up; if it is running, it wants a certificate that it trusts in --tls-cert and --tls-key", f.Addr)
	}
	return fmt.Sprintf("the server at %s hung up; if it is running and uses TLS, pass --tls or --tls-ca", f.Addr)
}
