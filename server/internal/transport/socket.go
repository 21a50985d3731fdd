package transport

import (
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// An admittingListener makes its connections known to admission.
type admittingListener struct {
	net.Listener
	admission *admission.Controller
	isHTTP    bool
}

// Accept closes the connections that admission refuses.
func (l admittingListener) Accept() (net.Conn, error) {
	for {
		raw, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		conn, err := l.admission.Open(raw)
		if err == nil {
			return &socket{Conn: raw, isHTTP: l.isHTTP, address: &address{Addr: raw.LocalAddr(), conn: conn, opened: time.Now()}}, nil
		}
		_ = raw.Close()
	}
}

// A socket reports its end to admission and, as net/http parses headers while they come, what
// an HTTP caller sends. It stops reading from a caller that has stopped reading, since gRPC
// would go on taking calls and queue their refusals without end.
type socket struct {
	net.Conn
	address    *address
	isHTTP     bool
	writing    sync.Mutex
	unanswered atomic.Int64 // bytes read since a write last ended
}

// An address is a socket's local address. Both gRPC and net/http show that to each call,
// which is how a call finds its connection.
type address struct {
	net.Addr
	conn   *admission.Conn
	opened time.Time
}

func (s *socket) LocalAddr() net.Addr { return s.address }

func (s *socket) Close() error {
	s.address.conn.SocketClosed()
	return s.Conn.Close()
}

func (s *socket) Read(buffer []byte) (int, error) {
	if s.unanswered.Load() >= unreservedBytes {
		s.writing.Lock()
		s.writing.Unlock() //nolint:staticcheck // it only waits for the write under way
	}
	n, err := s.Conn.Read(buffer)
	s.unanswered.Add(int64(n))
	if s.isHTTP {
		s.address.conn.SocketRead(n)
	}
	return n, err
}

func (s *socket) Write(data []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer s.unanswered.Store(0)
	return s.Conn.Write(data)
}

// CloseWrite lets net/http deliver a refusal before it drops an unread request.
func (s *socket) CloseWrite() error {
	if tcp, ok := s.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
