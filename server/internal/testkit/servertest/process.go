package servertest

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Server is a server process, which ends with its test at the latest.
type Server struct {
	// Addr stays the same across restarts.
	Addr string

	tb      testing.TB
	program string
	args    []string
	logPath string
	cmd     *exec.Cmd
	exited  chan struct{}
}

// Start starts the server with the given flags, and waits until it serves.
func Start(tb testing.TB, flags ...string) *Server {
	tb.Helper()
	return StartProgram(tb, "server", flags...)
}

// StartProgram is [Start] for any command that takes --listen and logs "serving".
func StartProgram(tb testing.TB, folder string, flags ...string) *Server {
	tb.Helper()
	return StartFile(tb, Program(tb, folder), flags...)
}

// StartFile is [StartProgram] for a command that is already built.
func StartFile(tb testing.TB, program string, flags ...string) *Server {
	tb.Helper()
	s := &Server{Addr: FreeAddress(tb), tb: tb, program: program, logPath: filepath.Join(tb.TempDir(), "log")}
	s.args = append([]string{"--listen", s.Addr}, flags...)
	tb.Cleanup(func() {
		s.Kill()
		if log := s.Log(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic: ") {
			tb.Errorf("the server failed:\n%s", log)
		} else if tb.Failed() {
			tb.Logf("the server's log:\n%s", log)
		}
	})
	s.Restart()
	return s
}

// Restart starts a server that has ended, and waits until it serves.
func (s *Server) Restart() {
	s.tb.Helper()
	log, err := os.OpenFile(s.logPath, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	Must(s.tb, err)
	before := len(s.Log())
	cmd, exited := exec.Command(s.program, s.args...), make(chan struct{})
	cmd.Dir, cmd.Stderr, cmd.Env = filepath.Dir(s.logPath), log, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	Must(s.tb, cmd.Start())
	Must(s.tb, log.Close())
	s.cmd, s.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // Stop reads the status from cmd
		close(exited)
	}()
	Eventually(s.tb, "the server serves", func() bool {
		select {
		case <-exited:
			s.tb.Fatalf("the server ended with %v", cmd.ProcessState)
		default:
		}
		return strings.Contains(s.Log()[before:], "serving")
	})
}

// Kill ends the server as a crash would.
func (s *Server) Kill() {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill() // it may have ended already
		<-s.exited
	}
}

// Signal sends a signal.
func (s *Server) Signal(signal syscall.Signal) {
	s.tb.Helper()
	Must(s.tb, s.cmd.Process.Signal(signal))
}

// Stop sends a signal, and wants the server to end with status 0.
func (s *Server) Stop(signal syscall.Signal) {
	s.tb.Helper()
	s.Signal(signal)
	select {
	case <-s.exited:
	case <-time.After(Patience):
		s.tb.Fatalf("the server ignored %v", signal)
	}
	if !s.cmd.ProcessState.Success() {
		s.tb.Fatalf("the server ended with %v", s.cmd.ProcessState)
	}
}

// Log returns all that the server has logged.
func (s *Server) Log() string {
	log, _ := os.ReadFile(s.logPath) // none yet is an empty one
	return string(log)
}

// Metrics returns the page of a server that was started with --metrics-listen.
func (s *Server) Metrics() string {
	s.tb.Helper()
	urls := regexp.MustCompile(`http://[0-9.:]+/metrics`).FindAllString(s.Log(), -1)
	response, err := http.Get(urls[len(urls)-1])
	Must(s.tb, err)
	defer func() { _ = response.Body.Close() }()
	page, err := io.ReadAll(response.Body)
	Must(s.tb, err)
	return string(page)
}

// Metric returns the value of one series.
func (s *Server) Metric(series string) float64 {
	s.tb.Helper()
	return s.numberAfter("\n"+series+" ", s.Metrics())
}

// Memory returns the server's resident bytes, now and at their peak. It needs Linux.
func (s *Server) Memory() (now, peak float64) {
	s.tb.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	if err != nil {
		s.tb.Skip("cannot read the server's memory: ", err)
	}
	return 1024 * s.numberAfter("VmRSS:", string(status)), 1024 * s.numberAfter("VmHWM:", string(status))
}

// CPU returns the processor time that the server has used.
func (s *Server) CPU() time.Duration { return CPU(s.tb, s.cmd.Process.Pid) }

// CPU returns the processor time that a process's threads have used. It needs Linux.
func CPU(tb testing.TB, pid int) (used time.Duration) {
	tb.Helper()
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // the pattern is valid
	if len(threads) == 0 {
		tb.Skip("cannot read a process's processor time")
	}
	for _, path := range threads {
		figures, err := os.ReadFile(path)
		Must(tb, err)
		var thread time.Duration
		_, err = fmt.Sscan(string(figures), &thread)
		Must(tb, err)
		used += thread
	}
	return used
}

func (s *Server) numberAfter(label, text string) float64 {
	s.tb.Helper()
	_, rest, found := strings.Cut(text, label)
	if !found {
		s.tb.Fatalf("no %q in:\n%s", label, text)
	}
	number, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	Must(s.tb, err)
	return number
}
