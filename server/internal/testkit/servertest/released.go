package servertest

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// releasedCommit is the latest release.
const releasedCommit = "52c02f3261c2c3d4bb347d41192aa07462286b38"

// ReleasedServer returns the path of the latest release's server, which it builds from the git
// history once and keeps in the user's cache. It skips the test if that history is absent.
func ReleasedServer(tb testing.TB) string {
	tb.Helper()
	cache, err := os.UserCacheDir()
	Must(tb, err)
	program := filepath.Join(cache, "minesweeper", "server-"+releasedCommit+"-"+runtime.Version())
	if _, err := os.Stat(program); err == nil {
		return program
	}
	root, err := exec.Command("git", "rev-parse", "--show-toplevel").Output()
	if err != nil {
		tb.Skip("this is no git checkout: ", err)
	}
	dir := tb.TempDir()
	source, unfinished := filepath.Join(dir, "source.tar"), program+"-"+rand.Text()
	archive := exec.Command("git", "-C", strings.TrimSpace(string(root)), "archive", "--output", source, releasedCommit)
	if output, err := archive.CombinedOutput(); err != nil {
		tb.Skipf("the git history lacks the release: %s", output)
	}
	for _, cmd := range []*exec.Cmd{exec.Command("tar", "-xf", source), exec.Command("go", "build", "-ldflags=-w", "-o", unfinished, "./server")} {
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			tb.Fatalf("%v: %v\n%s", cmd, err, output)
		}
	}
	Must(tb, os.Rename(unfinished, program))
	return program
}
