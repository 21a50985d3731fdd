// Package minesweeper is the Go client of the Minesweeper service. It adds three
// things to the generated code: calls that are retried safely, a game that can be
// followed across restarts of the server, and errors that can be told apart.
//
// # Retries
//
// A unary call is sent again after TRY_AGAIN, and after a failure that has no
// reason, such as a dropped connection, unless the caller caused it or waiting
// cannot mend it. Reveal and Play get a request_id if they have none, so a move is
// never made twice. A retried NewGame without an owner_secret may leave an unused
// game to expire, and a retried DeleteGame may find its game gone.
//
// Until a [Client] has reached its server once, a failure to connect most likely
// means a wrong address or wrong TLS settings. Every call but a move then reports
// it at once.
package minesweeper

import (
	"cmp"
	"crypto/tls"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Config says how to call a server. The zero value suits one on loopback.
type Config struct {
	// TLS secures the connection. If it is nil, nothing is encrypted.
	TLS *tls.Config
	// Token is sent with each call as a bearer token. Without TLS, it is sent only
	// to localhost, a loopback address or a Unix socket.
	Token string
	// Plaintext lets the token go to any address without TLS, for a network that
	// does its own encrypting.
	Plaintext bool
	// RetryFor is how long a call is retried after its first failure. Zero means
	// five seconds, and a negative value means not at all.
	RetryFor time.Duration
}

// Client has the calls of the service, and is safe for concurrent use. Their
// errors are gRPC statuses; see [Reason] and [Field].
type Client struct {
	pb.MinesweeperServiceClient

	conn       *grpc.ClientConn
	retryFor   time.Duration
	maxSilence time.Duration // how long a live stream may send nothing
	reached    atomic.Bool   // whether any call has had a connection to the server
}

// Dial returns a client for addr, which is HOST:PORT or any other gRPC target. It
// connects at the first call, and spreads its calls over all the addresses of a name.
// The options come after the client's own, and their interceptors see a call once,
// however often it is retried.
func Dial(addr string, config Config, options ...grpc.DialOption) (*Client, error) {
	if strings.ContainsFunc(config.Token, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, errors.New("the token is not printable ASCII")
	}
	c := &Client{
		retryFor:   cmp.Or(config.RetryFor, 5*time.Second),
		maxSilence: 35 * time.Second, // two heartbeats, and time for them to travel
	}
	retry := []grpc.DialOption{grpc.WithChainUnaryInterceptor(c.invoke)}
	conn, err := grpc.NewClient(addr, slices.Concat(config.dialOptions(addr), options, retry)...)
	if err != nil && config.TLS == nil && config.tokenNeedsTLS(addr) {
		return nil, ErrTokenInClear // gRPC makes the check, since an option may supply TLS
	}
	if err != nil {
		return nil, err
	}
	c.conn = conn
	c.MinesweeperServiceClient = pb.NewMinesweeperServiceClient(conn)
	return c, nil
}

// Close ends the connection and every call on it.
func (c *Client) Close() error { return c.conn.Close() }

func (c Config) tokenNeedsTLS(addr string) bool {
	return c.Token != "" && !c.Plaintext && !isLoopback(addr)
}

func (c Config) dialOptions(addr string) []grpc.DialOption {
	transport := insecure.NewCredentials()
	if c.TLS != nil {
		transport = credentials.NewTLS(c.TLS)
	}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		// gRPC's own backoff grows to two minutes, far too long for a player to wait.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: firstPause, Multiplier: 1.6, Jitter: 0.2, MaxDelay: longestPause},
			MinConnectTimeout: 5 * time.Second,
		}),
		// Without pings, a broken stream would be reopened on the same dead connection.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 20 * time.Second, Timeout: 10 * time.Second}),
		// The lookup of a service config in DNS can stall the first call.
		grpc.WithDisableServiceConfig(),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
	}
	if c.Token != "" {
		options = append(options, grpc.WithPerRPCCredentials(bearerToken{token: c.Token, needsTLS: c.tokenNeedsTLS(addr)}))
	}
	if isLoopback(addr) {
		// $HTTPS_PROXY spares only some ways to write such an address.
		options = append(options, grpc.WithNoProxy())
	}
	return options
}
