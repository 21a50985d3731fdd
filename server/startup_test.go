package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// wantRefusal wants the server to end with a status, and one line that says why.
func wantRefusal(t *testing.T, status int, cause string, args ...string) (line string) {
	t.Helper()
	line, got := run(t, args...)
	if got != status || strings.Count(line, "\n") != 1 || !strings.Contains(line, cause) {
		t.Errorf("%v: got status %d and %q, want %d and one line with %q", args, got, line, status, cause)
	}
	return line
}

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestABadStartGivesOneClearLine(t *testing.T) {
	t.Parallel()
	locked, newer := t.TempDir(), t.TempDir()
	running := servertest.Start(t, "--store", locked)
	db, err := pebble.Open(newer, nil)
	must(t, err)
	must(t, db.Set([]byte("format"), []byte("99"), pebble.Sync))
	must(t, db.Close())
	blank := writeFile(t, filepath.Join(t.TempDir(), "blank"), "\n \n")

	for cause, flags := range map[string][]string{
		"address already in use":          {"--listen", running.Addr},
		"with --metrics-listen":           {"--metrics-listen", running.Addr},
		"with --http-listen":              {"--http-listen", running.Addr},
		"locked by another server":        {"--store", locked},
		"not a directory":                 {"--store", filepath.Join(blank, "store")},
		"newer release: it has format 99": {"--store", newer},
		"a store is a folder":             {"--store", "mysql://ann:hunter2@127.0.0.1/games"},
		"or a postgres:// or":             {"--store", "user=ann password=hunter2"},
		"is for an embedded store":        {"--store", "postgres://127.0.0.1:1/games", "--max-store-size", "1GiB"},
		"--backup-dir: mkdir":             {"--store", t.TempDir(), "--backup-dir", filepath.Join(blank, "backups")},
		"is empty":                        {"--token-file", blank},
		"no such file":                    {"--token-file", blank + "s"},
		"cannot set up TLS":               {"--tls-cert", blank, "--tls-key", blank},
	} {
		if line := wantRefusal(t, 1, cause, append([]string{"--listen", "127.0.0.1:0"}, flags...)...); strings.Contains(line, "hunter2") {
			t.Errorf("a password is in %q", line)
		}
	}
	for cause, flags := range map[string][]string{
		"not a size":              {"--cache-size", "plenty"},
		"give 1 to":               {"--max-cells", "4000001"},
		"give 0 or more":          {"--retention=-1h"},
		"--backup-interval is 0s": {"--backup-interval", "0"},
		"a store in a folder":     {"--store", "memory", "--backup-dir", "backups"},
		"go together":             {"--tls-cert", blank},
		"needs --tls-cert":        {"--tls-client-ca", blank},
		"give 16 MiB or more":     {"--call-memory", "1MB"},
		"needs --http-listen":     {"--cors-origin", "https://example.com"},
		`"https://example.com/"; give a scheme and a host`: {"--http-listen", "127.0.0.1:0", "--cors-origin", "https://example.com/"},
		"unknown flag": {"--port", "1"},
	} {
		wantRefusal(t, 2, cause, append([]string{"--listen", "127.0.0.1:0"}, flags...)...)
	}
}

func TestVersionAndHelp(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string][]string{"--version": {"minesweeper-server "}, "--help": {"migrate-store", "--listen", "$MINESWEEPER_SERVER_MAX_CELLS"}} {
		output, status := run(t, flag)
		wantText(t, output, want...)
		wantEqual(t, "the status", status, 0)
	}
}

func TestFlagsComeFromTheEnvironment(t *testing.T) {
	t.Setenv("MINESWEEPER_SERVER_LOG_FORMAT", "json")
	for _, name := range []string{"LISTEN", "STORE", "MAX_CELLS", "CACHE_SIZE", "RETENTION", "PUBLIC_PLAY", "CORS_ORIGIN", "LOG_LEVEL"} {
		t.Setenv("MINESWEEPER_SERVER_"+name, "")
	}
	wantText(t, servertest.Start(t).Log(), `"msg":"serving"`)
}
