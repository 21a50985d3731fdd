// Package testkit runs the real server for the client's tests.
package testkit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Build compiles the server into dir, and returns the binary's path.
func Build(dir string) (string, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	// Reading the folders tells the test cache that the result depends on them.
	for _, source := range []string{"server", "engine"} {
		err := filepath.WalkDir(filepath.Join(root, source), func(_ string, _ fs.DirEntry, err error) error { return err })
		if err != nil {
			return "", err
		}
	}
	binary := filepath.Join(dir, "minesweeper-server")
	// Unlike go build, go run keeps the linked program in the cache. Here it runs cp on it.
	output, err := exec.Command("go", "run", "-exec", "cp", filepath.Join(root, "server"), binary).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building the server: %w\n%s", err, output)
	}
	return binary, nil
}

// A Server is a process that can be started again on the same port and store.
type Server struct {
	Binary, Store string
	Addr          string // set by the first Start
	process       *exec.Cmd
}

var servingLine = regexp.MustCompile(`msg=serving.*? addr=(\S+)\s`)

// Start runs the server in dir, and waits until it listens.
func (s *Server) Start(dir string, flags ...string) error {
	var log Output
	process := exec.Command(s.Binary, append([]string{"--listen", cmp.Or(s.Addr, "127.0.0.1:0"), "--store", s.Store}, flags...)...)
	process.Dir, process.Stderr, process.Env = dir, &log, []string{}
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	if !Eventually(func() bool { return servingLine.MatchString(log.String()) }) {
		return fmt.Errorf("the server did not start:\n%s", log.String())
	}
	s.Addr = servingLine.FindStringSubmatch(log.String())[1]
	return nil
}

// Stop ends the server gracefully.
func (s *Server) Stop() error {
	process := s.process
	s.process = nil
	return errors.Join(process.Process.Signal(syscall.SIGTERM), process.Wait())
}

// Kill ends the server at once, if it is running.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Process.Kill() // fails only if it has ended
		_ = s.process.Wait()         // reports the kill
		s.process = nil
	}
}

// Output is text that can be read while it is written.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Eventually polls a condition until it holds. It gives up after a time that only
// a failing test uses up.
func Eventually(holds func() bool) bool {
	poll, deadline := time.Tick(5*time.Millisecond), time.After(30*time.Second)
	for !holds() {
		select {
		case <-poll:
		case <-deadline:
			return false
		}
	}
	return true
}
