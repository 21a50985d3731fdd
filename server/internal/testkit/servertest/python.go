package servertest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// debianPython is the interpreter that Debian's python3-* packages install for.
const debianPython = "/usr/bin/python3"

// Python returns a function that runs Python and returns its output. Programs can
// import the contract as minesweeper_pb2, and what lies in docs/examples.
func Python(tb testing.TB) (run func(args ...string) string) {
	tb.Helper()
	_, noProtoc := exec.LookPath("protoc")
	if noProtoc != nil || exec.Command(debianPython, "-c", "import grpc, google.protobuf, numpy").Run() != nil {
		Skip(tb, "install python3-grpcio, python3-numpy, protobuf-compiler and libprotobuf-dev to run Python")
	}
	root := strings.TrimSpace(output(tb, nil, "go", "list", "-m", "-f", "{{.Dir}}"))
	generated := tb.TempDir()
	output(tb, nil, "protoc", "-I", filepath.Join(root, "proto"), "--python_out", generated, "minesweeper.proto")
	env := []string{
		"PYTHONPATH=" + generated + string(os.PathListSeparator) + filepath.Join(root, "docs", "examples"),
		"PYTHONDONTWRITEBYTECODE=1",
	}
	return func(args ...string) string { return output(tb, env, debianPython, args...) }
}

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
