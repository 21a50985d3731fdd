package main

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// The tests of this package run the real program, and reach it over sockets.
func TestMain(m *testing.M) { servertest.Main(m) }

var (
	must        = servertest.Must
	eventually  = servertest.Eventually
	wantVerdict = servertest.WantVerdict
)

const (
	notFound = "NotFound GAME_NOT_FOUND"
	tryAgain = "Unavailable TRY_AGAIN"
)

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantSame(t *testing.T, what string, got, want proto.Message) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

// errOf drops a call's reply.
func errOf[Reply proto.Message](_ Reply, err error) error { return err }

// watchError returns how a stream ends.
func watchError(t *testing.T, c servertest.Client, request *pb.WatchRequest) error {
	stream, err := c.Watch(t.Context(), request)
	if err == nil {
		_, err = servertest.Drain(stream)
	}
	return err
}

func slashed(board []string) string { return strings.Join(board, "/") }

func cell(row, col int32) *pb.Cell { return &pb.Cell{Row: &row, Col: &col} }

func size(rows, cols, mines int32) *pb.BoardSpec {
	return &pb.BoardSpec{Rows: &rows, Cols: &cols, Mines: &mines}
}

// run runs the server to its end, and returns its output and exit status.
func run(t *testing.T, args ...string) (output string, status int) {
	t.Helper()
	program := servertest.Program(t, "server")
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = t.TempDir()
	text, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(t, err)
	}
	return string(text), cmd.ProcessState.ExitCode()
}
