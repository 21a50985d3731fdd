// Package admission decides who may call, and how much memory and CPU a call may
// take. It knows no protocol.
//
// A transport opens a [Conn] for each socket, admits a [Call] on it for each RPC, and
// reports the bytes that come and go. Handlers use [Do] for costly work.
//
// Everything is charged to a connection, and one rule keeps connections fair: a
// connection may take more only while it holds less than what is still free.
package admission

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"time"
)

// The reasons for which a call is refused or ended.
var (
	ErrBadToken    = errors.New("the bearer token is missing or wrong")
	ErrOverloaded  = errors.New("the server is overloaded")
	ErrSlowRequest = errors.New("the request did not arrive within " + RequestTimeout.String())
	ErrStalled     = errors.New("the stream has taken nothing for " + StallTimeout.String())
	ErrStopping    = errors.New("the server is stopping")
)

// Config is what a [Controller] needs.
type Config struct {
	// Memory bounds the bytes of all requests, replies and costly work together.
	Memory int
	// MaxCalls, MaxStreams and MaxConns bound the unary calls under way, the open
	// streams and the open connections.
	MaxCalls, MaxStreams, MaxConns int
	// Tokens is nil if calls need none.
	Tokens *Tokens
	Log    *slog.Logger
}

// Controller admits the calls of all transports. It is safe for concurrent use.
type Controller struct {
	config Config
	cores  int

	// mu guards the fields below, and those of each Conn. A Call's lock comes first.
	mu     sync.Mutex
	conns  map[*Conn]struct{}
	open   [kinds]int
	held   usage // the sum over conns
	turns  scheduler
	closed int // connections that were closed for their memory
}

// New returns a controller. Call [Controller.Run] as well.
func New(config Config) *Controller {
	return &Controller{config: config, cores: runtime.GOMAXPROCS(0), conns: map[*Conn]struct{}{}}
}

// Run takes back memory that is wanted, and follows the token file, until ctx ends.
func (c *Controller) Run(ctx context.Context) {
	// Nothing waits for a reload, since reading a file can block.
	go every(ctx, reloadInterval, func() { c.config.Tokens.reload(c.config.Log) })
	every(ctx, reclaimInterval, c.reclaim)
}

func every(ctx context.Context, interval time.Duration, do func()) {
	ticks := time.Tick(interval)
	for {
		select {
		case <-ticks:
			do()
		case <-ctx.Done():
			return
		}
	}
}

// Stats is what a [Controller] has admitted, at one moment.
type Stats struct {
	Conns, Streams int
	// Bytes is how much of Config.Memory is in use.
	Bytes int
	// WaitingTurns counts the costly work that has not begun.
	WaitingTurns int
	// ClosedConns counts the connections that were ever closed for their memory.
	ClosedConns int
}

// Stats returns the present figures.
func (c *Controller) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	stats := Stats{Conns: len(c.conns), Streams: c.open[stream], Bytes: c.held.total(), ClosedConns: c.closed}
	for _, conn := range c.turns.waiting {
		stats.WaitingTurns += conn.firstTurns.Len() + conn.laterTurns.Len()
	}
	return stats
}
