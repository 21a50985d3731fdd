package main

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/connectivity"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestAStoppingServerIsAliveButNotReady(t *testing.T) {
	t.Parallel()
	probes := servertest.FreeAddress(t)
	server := servertest.Start(t, "--metrics-listen", probes, "--shutdown-timeout", "300000h")
	probe := func(path string) int { return fetch(t, http.MethodGet, "http://"+probes+path, "").status }
	wantEqual(t, "/readyz", probe("/readyz"), http.StatusOK)

	// This call holds the stop up until its request ends.
	conn := servertest.Dial(t, server.Addr)
	call, err := conn.NewStream(t.Context(), &grpc.StreamDesc{ClientStreams: true}, pb.MinesweeperService_NewGame_FullMethodName)
	must(t, err)
	must(t, call.SendMsg(&pb.NewGameRequest{}))
	servertest.Over(t, conn).NewLayout("EM") // the server has seen the call before it
	server.Signal(syscall.SIGTERM)
	eventually(t, "/readyz fails", func() bool { return probe("/readyz") == http.StatusServiceUnavailable })
	wantEqual(t, "/healthz", probe("/healthz"), http.StatusOK)

	must(t, call.CloseSend())
	must(t, call.RecvMsg(&pb.NewGameResponse{}))
	wantEqual(t, "it stopped at its deadline", strings.Contains(server.Log(), "deadline"), false)
}

func TestOldConnectionsAreAskedToLeaveButKeepTheirStreams(t *testing.T) {
	t.Parallel()
	conn := servertest.Dial(t, servertest.Start(t, "--max-connection-age", "200ms").Addr)
	c := servertest.Over(t, conn)
	id := c.NewLayout("EM").GameId
	stream, _ := c.Follow(id, nil)
	eventually(t, "the connection is dropped", func() bool { return conn.GetState() == connectivity.Idle })
	c.Move(id, "resign")
	_, err := servertest.Drain(stream)
	must(t, err)
}

func TestMaxConnections(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "--max-connections", "1")
	first, second := servertest.Dial(t, server.Addr), servertest.Connect(t, server.Addr)
	servertest.Over(t, first).NewLayout("EM")
	wantVerdict(t, errOf(second.NewGame(t.Context(), &pb.NewGameRequest{})), "Unavailable")
	must(t, first.Close())
	second.NewLayout("EM")
}
