package servertest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Python returns a function that runs Python and returns its output. Programs can import
// gRPC, Gymnasium, the contract as minesweeper_pb2, and what lies in docs/examples.
func Python(tb testing.TB) (run func(args ...string) string) {
	tb.Helper()
	python, protoc := findPython()
	if python == "" || protoc == "" {
		Skip(tb, "PATH needs protoc, and a python3 that has gymnasium, grpcio and protobuf; see make python")
	}
	root := strings.TrimSpace(output(tb, nil, "go", "list", "-m", "-f", "{{.Dir}}"))
	generated := tb.TempDir()
	output(tb, nil, protoc, "-I", filepath.Join(root, "proto"), "--python_out", generated, "minesweeper.proto")
	env := []string{
		"PYTHONPATH=" + generated + string(os.PathListSeparator) + filepath.Join(root, "docs", "examples"),
		"PYTHONDONTWRITEBYTECODE=1",
	}
	return func(args ...string) string { return output(tb, env, python, args...) }
}

// findPython returns the first python3 on PATH that has the modules. It prefers the protoc
// beside it, because Python's protobuf refuses code from a newer protoc.
var findPython = sync.OnceValues(func() (python, protoc string) {
	const imports = "import grpc, google.protobuf; from gymnasium.vector import AutoresetMode"
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		python = filepath.Join(dir, "python3")
		if exec.Command(python, "-c", imports).Run() != nil {
			continue
		}
		protoc, err := exec.LookPath(filepath.Join(dir, "protoc"))
		if err != nil {
			protoc, _ = exec.LookPath("protoc")
		}
		return python, protoc
	}
	return "", ""
})

// output runs a program that must succeed.
func output(tb testing.TB, env []string, program string, args ...string) string {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), 2*Patience)
	defer cancel()
	var problems strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), &problems
	printed, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%v: %v\n%s", cmd, err, &problems)
	}
	return string(printed)
}
