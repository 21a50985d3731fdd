package transport

import (
	"net"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// How many times its size a request takes while it is read. gRPC keeps the frames as they
// came, and Connect gathers them in a buffer that doubles.
const (
	grpcRequestCopies = 1
	httpRequestCopies = 2
)

// admitting returns a listener whose connections are known to admission.
func (s *Server) admitting(listener net.Listener, requestCopies int) net.Listener {
	return admittingListener{Listener: listener, admission: s.config.Admission, requestCopies: requestCopies}
}

type admittingListener struct {
	net.Listener
	admission     *admission.Controller
	requestCopies int
}

// Accept closes the connections that are over the limit.
func (l admittingListener) Accept() (net.Conn, error) {
	for {
		raw, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		conn, err := l.admission.Open(raw, l.requestCopies)
		if err == nil {
			return &socket{Conn: raw, address: &address{Addr: raw.LocalAddr(), conn: conn, opened: time.Now()}}, nil
		}
		_ = raw.Close()
	}
}

// A socket reports to admission what it reads, and its end.
type socket struct {
	net.Conn
	address *address
}

// An address is a socket's local address. Both gRPC and net/http show that to each call,
// which is how a call finds its connection.
type address struct {
	net.Addr
	conn   *admission.Conn
	opened time.Time
}

func (s *socket) LocalAddr() net.Addr { return s.address }

func (s *socket) Read(buffer []byte) (int, error) {
	n, err := s.Conn.Read(buffer)
	s.address.conn.SocketRead(n)
	return n, err
}

func (s *socket) Close() error {
	s.address.conn.SocketClosed()
	return s.Conn.Close()
}

// CloseWrite lets net/http deliver a refusal before it drops an unread request.
func (s *socket) CloseWrite() error {
	if tcp, ok := s.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
