package admission

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const mebibyte = 1 << 20

// A rig is a controller of four cores and 64 MiB, on a fake clock, whose one token is "secret".
type rig struct {
	*Controller
	t         *testing.T
	tokenFile string
}

func onRig(t *testing.T, test func(rig), adjust ...func(*Config)) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(file, []byte("secret"), 0o600))
	synctest.Test(t, func(t *testing.T) {
		tokens, err := LoadTokens(file)
		must(t, err)
		config := Config{Memory: 64 * mebibyte, MaxCalls: 100, MaxStreams: 100, MaxConns: 1000, Tokens: tokens, Log: slog.New(slog.DiscardHandler)}
		for _, change := range adjust {
			change(&config)
		}
		c := New(config)
		c.cores = 4
		c.server, c.public = newAccounts(config, c.cores)
		go c.Run(t.Context())
		test(rig{Controller: c, t: t, tokenFile: file})
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](r rig, what string, got, want T) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

type testConn struct {
	*Conn
	rig    rig
	closed atomic.Bool
}

func (c *testConn) Close() error {
	c.closed.Store(true)
	return nil
}

func (r rig) open() *testConn {
	conn := &testConn{rig: r}
	var err error
	conn.Conn, err = r.Open(conn)
	must(r.t, err)
	return conn
}

type testCall struct {
	*Call
	ctx          context.Context
	cancel       context.CancelCauseFunc
	writeAborted atomic.Bool
}

func (c *testCall) Cancel(cause error, abortWrite bool) {
	c.writeAborted.Store(abortWrite)
	c.cancel(cause)
}

var (
	backend     = Header{Authorization: []string{"Bearer secret"}}
	backendSees = Header{Authorization: backend.Authorization, Method: Method{Stream: true}}
	simulation  = Header{Authorization: backend.Authorization, Method: Method{Stream: true, ClientStream: true, LongLived: true}}
	player      = Header{Method: Method{Public: true}}
	spectator   = Header{Method: Method{Public: true, Stream: true}}
)

func (c *testConn) begin(header Header) *testCall {
	call := &testCall{}
	ctx, cancel := context.WithCancelCause(c.rig.t.Context())
	call.cancel = cancel
	call.ctx, call.Call = c.Begin(ctx, header, call)
	return call
}

// tryCall returns nil if the call is refused.
func (c *testConn) tryCall(header Header, game string) *testCall {
	call := c.begin(header)
	if call.Received(0, game) != nil {
		call.End()
		return nil
	}
	return call
}

func (c *testConn) call(header Header, game string) *testCall {
	c.rig.t.Helper()
	call := c.tryCall(header, game)
	if call == nil {
		c.rig.t.Fatal("a call was refused")
	}
	return call
}

// fill makes calls until one is refused, and counts them.
func (c *testConn) fill(header Header, game string) (count int) {
	for c.tryCall(header, game) != nil {
		count++
	}
	return count
}

// A job is one Do on a goroutine of its own, whose work lasts until it is finished.
type job struct {
	began  atomic.Bool
	finish context.CancelFunc
	err    chan error
}

func (c *testCall) start(cost Cost) *job {
	working, finish := context.WithCancel(c.ctx)
	j := &job{finish: finish, err: make(chan error, 1)}
	go func() {
		j.err <- Do(c.ctx, cost, func() error {
			j.began.Store(true)
			<-working.Done()
			return nil
		})
	}()
	synctest.Wait()
	return j
}

// keep reports whether the call got memory to keep at once.
func (c *testCall) keep(bytes int) bool {
	j := c.start(Cost{Kept: bytes})
	j.finish()
	synctest.Wait()
	return j.began.Load()
}

func (c *testCall) leaveUnread(bytes int) {
	c.keep(bytes)
	c.Queued(bytes)
	c.End()
}

var (
	long  = Cost{Temporary: 2 * mebibyte}
	short = Cost{Spare: mebibyte}
)

// running starts count jobs, each in a call of its own, and counts those that begin.
func (c *testConn) running(count int, header Header, cost Cost) (began int) {
	for i := range count {
		if c.call(header, fmt.Sprint(i)).start(cost).began.Load() {
			began++
		}
	}
	return began
}
