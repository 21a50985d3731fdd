package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// TestTheImage does by hand what a container engine would: it runs the Dockerfile's build
// command, and then the server as its user, with its variables, in an otherwise empty root.
func TestTheImage(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can change the root")
	}
	dockerfile := page(t, "Dockerfile")
	instruction := func(pattern string) []string {
		match := regexp.MustCompile("(?m)^" + pattern + "$").FindStringSubmatch(dockerfile)
		if match == nil {
			t.Fatalf("the Dockerfile has no %s", pattern)
		}
		return match
	}
	root := t.TempDir()
	build := exec.Command("sh", "-c", strings.ReplaceAll(instruction("RUN (.* go build .*)")[1], "/image", root))
	build.Dir = ".."
	output, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	const user = 65532
	instruction("USER 65532:65532")
	must(t, os.Chmod(root, 0o755))
	volume := filepath.Join(root, instruction("VOLUME (.*)")[1])
	must(t, os.Chown(volume, user, user))

	address := servertest.FreeAddress(t)
	server := exec.CommandContext(t.Context(), instruction(`ENTRYPOINT \["(.*)"\]`)[1], "--listen", address)
	server.Dir = "/"
	server.SysProcAttr = &syscall.SysProcAttr{Chroot: root, Credential: &syscall.Credential{Uid: user, Gid: user}}
	for _, variable := range regexp.MustCompile("(?m)^ENV (.*)$").FindAllStringSubmatch(dockerfile, -1) {
		server.Env = append(server.Env, variable[1])
	}
	must(t, server.Start())
	c := servertest.Connect(t, address)
	c.Move(c.NewLayout("EM").GameId, "resign")
	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
	_, err = os.Stat(filepath.Join(volume, "LOCK"))
	must(t, err)
}
