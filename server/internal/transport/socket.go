package transport

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// An admittingListener makes its connections known to admission.
type admittingListener struct {
	net.Listener
	config   *Config
	accepted int
}

// Accept closes the connections that admission refuses.
func (l *admittingListener) Accept() (net.Conn, error) {
	for {
		l.accepted++
		if l.accepted%16 == 0 {
			runtime.Gosched() // so that a flood of connections waits in the kernel, not in front of other calls
		}
		raw, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		conn, err := l.config.Admission.Open(raw)
		if err == nil {
			return newSocket(raw, conn, l.config.TLS), nil
		}
		_ = raw.Close()
	}
}

// A socket is its own local address. Both gRPC and net/http show that to each call, which is
// how a call finds its connection. It does its own TLS, so that it counts the bytes that they parse.
type socket struct {
	net.Conn
	net.Addr
	conn   *admission.Conn
	opened time.Time
	raw    limitedConn // what TLS reads from

	writing    sync.Mutex
	unanswered atomic.Int64 // bytes read since a write last ended
	inHeaders  atomic.Bool  // net/http is waiting for a request
}

// maxTLSBytes is what TLS may read for a handshake, or to return any data. It would otherwise
// buffer 256 KiB of an unfinished message, even after the handshake.
const maxTLSBytes = 32 << 10

type limitedConn struct {
	net.Conn
	limit io.LimitedReader
}

func (c *limitedConn) Read(buffer []byte) (int, error) { return c.limit.Read(buffer) }

func newSocket(raw net.Conn, conn *admission.Conn, config *tls.Config) *socket {
	s := &socket{Conn: raw, Addr: raw.LocalAddr(), conn: conn, opened: time.Now()}
	if config != nil {
		s.raw = limitedConn{Conn: raw, limit: io.LimitedReader{R: raw, N: maxTLSBytes}}
		s.Conn = tls.Server(&s.raw, config)
	}
	return s
}

func (s *socket) LocalAddr() net.Addr { return s }

// followHTTPState is an http.Server's ConnState.
func followHTTPState(conn net.Conn, state http.ConnState) {
	conn.LocalAddr().(*socket).inHeaders.Store(state != http.StateActive)
}

// Read stops reading from a caller that has stopped reading, since gRPC would go on taking
// calls, and queue their refusals without end.
func (s *socket) Read(buffer []byte) (int, error) {
	if s.unanswered.Load() >= admission.OrdinaryHeaderBytes {
		if s.inHeaders.Load() && s.conn.InLargeHeaders() {
			time.Sleep(100 * time.Millisecond) // in a flood it is closed meanwhile, and the rest is never parsed
		}
		s.writing.Lock()
		s.writing.Unlock() //nolint:staticcheck // it only waits for the write under way
	}
	s.raw.limit.N = maxTLSBytes
	n, err := s.Conn.Read(buffer)
	s.unanswered.Add(int64(n))
	s.conn.CountRead(n)
	if notTLS, ok := errors.AsType[tls.RecordHeaderError](err); ok && notTLS.Conn != nil && s.inHeaders.Load() {
		_, _ = io.WriteString(notTLS.Conn, "HTTP/1.0 400 Bad Request\r\n\r\nThis server has TLS; use https://.\n") // the caller may have left
		_ = s.Close()
	}
	return n, err
}

func (s *socket) Write(data []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer s.unanswered.Store(0)
	return s.Conn.Write(data)
}

func (s *socket) Close() error {
	s.conn.SocketClosed()
	return s.Conn.Close()
}

// CloseWrite lets net/http deliver a refusal before it drops an unread request.
func (s *socket) CloseWrite() error {
	if conn, ok := s.Conn.(interface{ CloseWrite() error }); ok {
		return conn.CloseWrite()
	}
	return nil
}
