package main

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"connectrpc.com/connect/v2"
	"connectrpc.com/connect/v2/connecthttp"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// startNginx puts the config of docs/deploying.md in front of a server, and returns its two addresses.
func startNginx(t *testing.T) (grpcAddress, httpAddress string) {
	nginx, err := exec.LookPath("nginx")
	if err != nil {
		nginx, err = exec.LookPath("/usr/sbin/nginx")
	}
	if err != nil {
		servertest.Skip(t, "install nginx to test its config")
	}
	server, upstream := startHTTP(t)
	grpcAddress, httpAddress = servertest.FreeAddress(t), servertest.FreeAddress(t)
	servers := strings.NewReplacer("127.0.0.1:50051", server.Addr, "127.0.0.1:8080", upstream, "listen 9090", "listen "+grpcAddress, "listen 8000", "listen "+httpAddress).
		Replace(examples(t, "docs/deploying.md", "nginx")[0])
	config := "daemon off; master_process off; pid pid; error_log stderr; events {}\nhttp {\naccess_log off;\n"
	for _, module := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += module + "_temp_path temporary;\n"
	}
	dir := t.TempDir()
	cmd := exec.Command(nginx, "-e", "stderr", "-p", dir, "-c", writeFile(t, filepath.Join(dir, "nginx.conf"), config+servers+"}"))
	cmd.Stderr = os.Stderr
	must(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait() })
	eventually(t, "nginx listens", func() bool {
		conn, err := net.Dial("tcp", httpAddress)
		return err == nil && conn.Close() == nil
	})
	return grpcAddress, httpAddress
}

func TestThroughNginx(t *testing.T) {
	t.Parallel()
	grpcAddress, httpAddress := startNginx(t)
	overGRPC, prefixed := servertest.Connect(t, grpcAddress), httpAddress+"/minesweeper"
	for _, c := range []servertest.Client{
		overGRPC,
		servertest.ConnectHTTP(t, prefixed, connecthttp.WithSendCodec(connect.CodecNameJSON)),
		servertest.ConnectHTTP(t, prefixed, connecthttp.WithGRPCWeb()),
	} {
		id := c.NewLayout("EEM").GameId
		stream, _ := c.Follow(id, nil)
		c.Move(id, "flag 0,0")
		message, err := stream.Recv()
		must(t, err)
		wantEqual(t, "the version", message.GetUpdate().GetProgress().GetVersion(), 1)
		wantVerdict(t, errOf(c.GetGame(t.Context(), &pb.GetGameRequest{GameId: "unknown"})), notFound)
	}

	// A page without HTTPS is known by its origin alone, and this request is over nginx's default limit.
	reply := fetch(t, http.MethodPost, methodURL(prefixed, "NewGame"), strings.Repeat(" ", 2<<20)+"{}", "Origin", "http://"+httpAddress, "Content-Type", "application/json")
	wantEqual(t, "the status of the page's call", reply.status, http.StatusOK)

	const games, bytesPerRestart = 4000, 10
	simulation := overGRPC.NewSimulation()
	must(t, errOf(simulation.Setup(&pb.SimulateSetup{Spec: size(2, 2, 0), Games: games})))
	for sent := 0; sent < 2<<20; sent += games * bytesPerRestart {
		must(t, errOf(simulation.Step(slices.Repeat([]int32{-1}, games)...)))
	}
}
