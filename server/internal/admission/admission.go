// Package admission decides who may call, and how much memory and CPU a call may
// take. It knows no protocol.
//
// A transport opens a [Conn] for each socket, begins a [Call] on it for each RPC, and
// reports each request and reply. Handlers use [Do] for costly work.
//
// Everything is charged to a call, and through it to three nested accounts: the
// server's, its class's and its flow's (budget.go). What does not fit waits in one queue,
// shortest first (queue.go). What waits for a caller is timed by one sweep (sweep.go).
package admission

import (
	"container/list"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/periodic"
)

// The reasons for which a call is refused or ended.
var (
	ErrBadToken    = errors.New("the bearer token is missing, wrong or revoked")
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
	// clock is the time that the sweeps have counted. It is cheaper to read than the real one.
	clock atomic.Int64

	// mu guards the fields below, and those of each Conn and Call that are not atomic.
	mu             sync.Mutex
	server, public *account
	flows          map[flowKey]*account
	conns          [closed]list.List // by state
	pending        [closed]list.List // calls that are not admitted, by the state that they put their connection in
	calls          list.List         // all others

	queue         []*waiter             // oldest first
	queuedStreams [closed]chan struct{} // has an item for each stream in the queue, by class as pending is
	yielding      [closed]chan struct{} // and for each that yields; the index idle is for the readers of sockets
	grants        int                   // how many waiters have left the queue with what they wanted
	freed         bool                  // memory or a slot has come back since the queue was searched
	shortages     map[shortage]*Conn

	lastShortCall, stopped time.Duration
	stopping               bool
	openConns, closedConns int
}

// New returns a controller. Call [Controller.Run] as well.
func New(config Config) *Controller {
	c := &Controller{config: config, cores: Cores(), flows: map[flowKey]*account{}, shortages: map[shortage]*Conn{}}
	c.server, c.public = newAccounts(config, c.cores)
	c.yielding[idle] = make(chan struct{}, c.cores)
	for class := publicCalls; class <= tokenCalls; class++ {
		c.queuedStreams[class], c.yielding[class] = make(chan struct{}, maxQueuedStreams), make(chan struct{}, 16*c.cores)
	}
	return c
}

// Run times calls, and follows the token file, until ctx ends.
func (c *Controller) Run(ctx context.Context) {
	if tokens := c.config.Tokens; tokens != nil {
		go periodic.Run(ctx, reloadInterval, func() { tokens.reload(c.config.Log) }) // apart, since reading a file can block
	}
	periodic.Run(ctx, sweepInterval, c.sweep)
}

func (c *Controller) now() time.Duration { return time.Duration(c.clock.Load()) }

// EndStreams ends all streams, and any that begin later, with [ErrStopping].
func (c *Controller) EndStreams() {
	c.mu.Lock()
	defer c.unlock()
	c.stopping, c.stopped = true, c.now()
	c.checkCalls()
}

// Stats is what a [Controller] has admitted, at one moment.
type Stats struct {
	Conns, Streams int
	// Bytes is how much of Config.Memory is in use.
	Bytes int
	// Waiting counts the work that waits for the CPU or for memory.
	Waiting int
	// ClosedConns counts the connections that were ever closed for the sake of others.
	ClosedConns int
}

// Stats returns the present figures.
func (c *Controller) Stats() Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	used := &c.server.used
	return Stats{Conns: c.openConns, Streams: used[streams], Bytes: used.bytes(), Waiting: len(c.queue), ClosedConns: c.closedConns}
}
