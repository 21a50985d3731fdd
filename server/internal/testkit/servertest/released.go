package servertest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// releasedCommit is the latest release.
const releasedCommit = "52c02f3261c2c3d4bb347d41192aa07462286b38"

// ReleasedServer builds the latest release's server from the git history, and returns its
// path. It skips the test if that history is absent.
func ReleasedServer(tb testing.TB) string {
	tb.Helper()
	root, err := exec.Command("git", "rev-parse", "--show-toplevel").Output()
	if err != nil {
		tb.Skip("this is no git checkout: ", err)
	}
	dir := tb.TempDir()
	source, program := filepath.Join(dir, "source.tar"), filepath.Join(dir, "released")
	archive := exec.Command("git", "-C", strings.TrimSpace(string(root)), "archive", "--output", source, releasedCommit)
	if output, err := archive.CombinedOutput(); err != nil {
		tb.Skipf("the git history lacks the release: %s", output)
	}
	for _, cmd := range []*exec.Cmd{exec.Command("tar", "-xf", source), exec.Command("go", "build", fastLink, "-o", program, "./server")} {
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			tb.Fatalf("%v: %v\n%s", cmd, err, output)
		}
	}
	return program
}
