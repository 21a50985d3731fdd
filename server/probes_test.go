package main

import (
	"net/http"
	"os/exec"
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

func TestAtMaxConnectionsOnlyAnIdleOneGivesWay(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "--max-connections", "1")
	idle := servertest.Dial(t, server.Addr)
	id := servertest.Over(t, idle).NewLayout("EM").GameId
	servertest.Connect(t, server.Addr).Follow(id, nil)
	eventually(t, "the idle connection is closed", func() bool { return idle.GetState() == connectivity.Idle })
	wantVerdict(t, errOf(servertest.Connect(t, server.Addr).NewGame(t.Context(), &pb.NewGameRequest{})), "Unavailable")
}

func TestCallsAreServedThroughTheShutdownDelay(t *testing.T) {
	t.Parallel()
	probes := servertest.FreeAddress(t)
	server, httpAddress := startHTTP(t, "--metrics-listen", probes, "--shutdown-delay", "1h", "--shutdown-timeout", "1ms")
	c := servertest.Connect(t, server.Addr)
	id := c.NewLayout("EEM").GameId
	stream, _ := c.Follow(id, nil)
	server.Signal(syscall.SIGTERM)
	eventually(t, "/readyz fails", func() bool {
		return fetch(t, http.MethodGet, "http://"+probes+"/readyz", "").status == http.StatusServiceUnavailable
	})
	servertest.Connect(t, server.Addr).Move(id, "flag 0,0")
	servertest.ConnectHTTP(t, httpAddress).Move(id, "resign")
	_, err := servertest.Drain(stream)
	must(t, err)

	servertest.Start(t, "--shutdown-delay", "100ms").Stop(syscall.SIGTERM)
}

func TestAServerWhoseStoreIsOpeningIsAliveButNotReady(t *testing.T) {
	t.Parallel()
	silent, probes := servertest.Listen(t, "127.0.0.1:0"), servertest.FreeAddress(t)
	defer func() { _ = silent.Close() }()
	cmd := exec.Command(servertest.Program(t, "server"), "--listen", "127.0.0.1:0", "--metrics-listen", probes, "--store", "postgres://"+silent.Addr().String()+"/games")
	must(t, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	opening, err := silent.Accept()
	must(t, err)
	defer func() { _ = opening.Close() }()
	wantEqual(t, "/healthz", fetch(t, http.MethodGet, "http://"+probes+"/healthz", "").status, http.StatusOK)
	wantEqual(t, "/readyz", fetch(t, http.MethodGet, "http://"+probes+"/readyz", "").status, http.StatusServiceUnavailable)
}

func TestProfilesAreServedOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string]int{"--pprof": http.StatusOK, "--pprof=false": http.StatusNotFound} {
		probes := servertest.FreeAddress(t)
		_, httpAddress := startHTTP(t, "--metrics-listen", probes, flag)
		status := func(address, name string) int {
			return fetch(t, http.MethodGet, "http://"+address+"/debug/pprof/"+name, "").status
		}
		wantEqual(t, "the heap with "+flag, status(probes, "heap"), want)
		wantEqual(t, "the command line with "+flag, status(probes, "cmdline"), http.StatusNotFound)
		wantEqual(t, "the heap on the public listener with "+flag, status(httpAddress, "heap"), http.StatusNotFound)
	}
}
