package servertest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Dial returns a connection that reconnects quickly and ends with the test. It is
// plain text unless an option says otherwise.
func Dial(tb testing.TB, address string, options ...grpc.DialOption) *grpc.ClientConn {
	tb.Helper()
	quickly := backoff.Config{BaseDelay: 10 * time.Millisecond, Multiplier: 1, MaxDelay: 10 * time.Millisecond}
	conn, err := grpc.NewClient("passthrough:///"+address, append([]grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: quickly, MinConnectTimeout: Patience}),
		grpc.WithNoProxy(),
	}, options...)...)
	Must(tb, err)
	tb.Cleanup(func() { _ = conn.Close() })
	return conn
}

// Client calls the service for a test. Its own methods end the test on an error.
type Client struct {
	pb.MinesweeperServiceClient
	tb testing.TB
}

func over(tb testing.TB, conn grpc.ClientConnInterface) Client {
	return Client{MinesweeperServiceClient: pb.NewMinesweeperServiceClient(conn), tb: tb}
}

// Connect returns a client that sends each call to the next of the addresses.
func Connect(tb testing.TB, addresses ...string) Client { return Over(tb, dialAll(tb, addresses)...) }

// ConnectAtRandom returns a client that sends each call to any of the addresses.
func ConnectAtRandom(tb testing.TB, addresses ...string) Client {
	conns := dialAll(tb, addresses)
	return over(tb, balancer(func() *grpc.ClientConn { return conns[rand.IntN(len(conns))] }))
}

func dialAll(tb testing.TB, addresses []string) (conns []*grpc.ClientConn) {
	for _, address := range addresses {
		conns = append(conns, Dial(tb, address))
	}
	return conns
}

// Over returns a client that sends each call over the next of the connections.
func Over(tb testing.TB, conns ...*grpc.ClientConn) Client {
	var calls atomic.Int64
	return over(tb, balancer(func() *grpc.ClientConn { return conns[int(calls.Add(1))%len(conns)] }))
}

// A balancer picks the connection for each call.
type balancer func() *grpc.ClientConn

func (pick balancer) Invoke(ctx context.Context, method string, request, reply any, options ...grpc.CallOption) error {
	return pick().Invoke(ctx, method, request, reply, options...)
}

func (pick balancer) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	return pick().NewStream(ctx, desc, method, options...)
}

// New starts a game.
func (c Client) New(request *pb.NewGameRequest) *pb.NewGameResponse {
	c.tb.Helper()
	game, err := c.NewGame(c.tb.Context(), request, grpc.WaitForReady(true))
	Must(c.tb, err)
	return game
}

// NewLayout starts a game on a layout such as "EEM/EEE".
func (c Client) NewLayout(layout string) *pb.NewGameResponse {
	c.tb.Helper()
	return c.New(&pb.NewGameRequest{Layout: strings.Split(layout, "/")})
}

// Move makes moves such as "flag 0,2; reveal 0,0".
func (c Client) Move(gameID, moves string) *pb.PlayResponse {
	c.tb.Helper()
	reply, err := c.Play(c.tb.Context(), &pb.PlayRequest{GameId: gameID, Moves: Moves(moves)}, grpc.WaitForReady(true))
	Must(c.tb, err)
	return reply
}

// Get returns a game.
func (c Client) Get(id string) *pb.Game {
	c.tb.Helper()
	reply, err := c.GetGame(c.tb.Context(), &pb.GetGameRequest{GameId: id}, grpc.WaitForReady(true))
	Must(c.tb, err)
	return reply.Game
}

// Follow opens a Watch stream, and returns it with its snapshot.
func (c Client) Follow(id string, from *int32) (Stream, *pb.Game) {
	c.tb.Helper()
	stream, err := c.Watch(c.tb.Context(), &pb.WatchRequest{GameId: id, FromVersion: from}, grpc.WaitForReady(true))
	Must(c.tb, err)
	first, err := stream.Recv()
	Must(c.tb, err)
	return stream, first.GetSnapshot()
}

// Stream is the client's end of a Watch.
type Stream = grpc.ServerStreamingClient[pb.WatchResponse]

// Drain reads a stream to its end. The error is nil if that was OK.
func Drain(stream Stream) (messages []*pb.WatchResponse, err error) {
	for {
		message, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return messages, nil
		} else if err != nil {
			return messages, err
		}
		messages = append(messages, message)
	}
}

// Moves parses moves such as "flag 0,2; reveal 0,0; resign". What is not there
// stays unset.
func Moves(text string) (moves []*pb.Move) {
	for part := range strings.SplitSeq(text, "; ") {
		name, cell, _ := strings.Cut(part, " ")
		move := &pb.Move{Action: pb.Action(pb.Action_value["ACTION_"+strings.ToUpper(name)])}
		var row, col int32
		if _, err := fmt.Sscanf(cell, "%d,%d", &row, &col); err == nil {
			move.Row, move.Col = &row, &col
		}
		moves = append(moves, move)
	}
	return moves
}

// Verdict returns an error's code and reason, such as "NotFound GAME_NOT_FOUND",
// followed by the field or the limit that its details name.
func Verdict(err error) string {
	words := []string{status.Code(err).String()}
	for _, detail := range status.Convert(err).Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			if detail.Domain == "minesweeper" {
				words = append(words, detail.Reason, detail.Metadata["limit"])
			}
		case *errdetails.BadRequest:
			words = append(words, detail.FieldViolations[0].Field)
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// WantVerdict reports an error whose [Verdict] is another.
func WantVerdict(tb testing.TB, err error, want string) {
	tb.Helper()
	if got := Verdict(err); got != want {
		tb.Errorf("got %s (%v), want %s", got, err, want)
	}
}
