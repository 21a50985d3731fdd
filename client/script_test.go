package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/minesweeper/minesweeper/client/internal/testkit"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"minesweeper": main})
}

// TestAgainstServer builds the real server once for all the tests that need it.
func TestAgainstServer(t *testing.T) {
	binary, err := testkit.Build(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Run("scripts", func(t *testing.T) { runScripts(t, binary) })
	t.Run("screens", func(t *testing.T) { playTogether(t, binary) })
}

type serverKey struct{}

// runScripts runs testdata/*.txtar, which have these commands besides testscript's own:
//
//	server start [FLAG...]   starts the script's server and points the client at it
//	server stop|kill         ends it; the next start has the same port and store
//	exits STATUS ARG...      runs the client, which must exit with that status
//	capture NAME REGEXP      sets a variable to the first group found in stdout
//	await FILE REGEXP        waits until a file matches
//	certs NAME               writes NAME.pem and NAME.key, a self-signed pair
func runScripts(t *testing.T, binary string) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			s := &testkit.Server{Binary: binary, Store: filepath.Join(env.WorkDir, "store")}
			env.Values[serverKey{}] = s
			env.Defer(s.Kill)
			// Until a server starts, a call must not reach the default address.
			env.Setenv("MINESWEEPER_ADDR", "unix:"+filepath.Join(env.WorkDir, "no-server"))
			env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, "state"))
			env.Setenv("OUTSIDE", os.Getenv("MINESWEEPER_TESTDATA"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "outside" {
				return false, errors.New("unknown condition")
			}
			return os.Getenv("MINESWEEPER_TESTDATA") != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"server": cmdServer, "exits": cmdExits, "capture": cmdCapture, "await": cmdAwait, "certs": cmdCerts,
		},
	})
}

func cmdServer(ts *testscript.TestScript, _ bool, args []string) {
	s := ts.Value(serverKey{}).(*testkit.Server)
	switch args[0] {
	case "start":
		ts.Check(s.Start(ts.MkAbs("."), args[1:]...))
		ts.Setenv("MINESWEEPER_ADDR", s.Addr)
	case "stop":
		ts.Check(s.Stop())
	case "kill":
		s.Kill()
	default:
		ts.Fatalf("unknown verb %q", args[0])
	}
}

func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("minesweeper", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if stdout := ts.ReadFile("stdout"); stdout != "" {
		ts.Fatalf("a failure printed a result: %q", stdout)
	}
	if stderr := ts.ReadFile("stderr"); !oneSentence.MatchString(stderr) || rawStatus.MatchString(stderr) {
		ts.Fatalf("a failure is not one plain line: %q", stderr)
	}
}

var (
	oneSentence = regexp.MustCompile(`\Aminesweeper: \P{C}+\n\z`)
	rawStatus   = regexp.MustCompile(`rpc error|desc =`)
)

func cmdCapture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %q in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

func cmdAwait(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[1])
	if !testkit.Eventually(func() bool {
		content, err := os.ReadFile(ts.MkAbs(args[0]))
		return err == nil && pattern.Match(content)
	}) {
		ts.Fatalf("%s never matched %q:\n%s", args[0], args[1], ts.ReadFile(args[0]))
	}
}

func cmdCerts(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(writeCertificate(ts.MkAbs(args[0])))
}
