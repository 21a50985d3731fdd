package servertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
)

var programs struct {
	sync.Mutex
	dir   string
	built map[string]string
}

// Main is the TestMain of a package that calls [Program].
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "servertest")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	programs.dir, programs.built = dir, map[string]string{}
	m.Run()
}

// Race reports whether the test has the race detector.
func Race() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Program builds a command of this module, such as "server", once, and returns its
// path. It has the race detector if the test has.
func Program(tb testing.TB, folder string) string {
	tb.Helper()
	programs.Lock()
	defer programs.Unlock()
	if programs.built[folder] == "" {
		path := filepath.Join(programs.dir, filepath.Base(folder))
		// Unlike go build, go run keeps the linked program in the cache. Here it runs cp on it.
		build := exec.Command("go", "run", fmt.Sprint("-race=", Race()), "-exec", "cp", "github.com/minesweeper/minesweeper/"+folder, path)
		if output, err := build.CombinedOutput(); err != nil {
			tb.Fatalf("%v: %v\n%s", build, err, output)
		}
		programs.built[folder] = path
	}
	return programs.built[folder]
}
