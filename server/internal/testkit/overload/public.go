package overload

// This file has the loads of callers without a token, on many connections or on one game.

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http2"
	"google.golang.org/grpc"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// postMoves keeps posting a Play of empty moves with an unknown ID, on a connection of its own.
func postMoves(moves int) func(*load, *grpc.ClientConn) error {
	body := sync.OnceValue(func() string { return `{"gameId":"unknown","moves":[` + strings.Repeat("{},", moves-1) + "{}]}" })
	return func(l *load, _ *grpc.ClientConn) error {
		client := &http.Client{Transport: &http.Transport{}}
		l.tb.Cleanup(client.CloseIdleConnections)
		url := "http://" + l.address + pb.MinesweeperService_Play_FullMethodName
		l.repeat(func() {
			request, _ := http.NewRequestWithContext(l.anonymous, http.MethodPost, url, strings.NewReader(body())) // the URL is valid
			request.Header.Set("Content-Type", "application/json")
			if response, err := client.Do(request); err == nil {
				_, _ = io.Copy(io.Discard, response.Body) // it is a refusal
				_ = response.Body.Close()
			}
		})
		return nil
	}
}

// sendAndStay opens a connection that sends text, and then nothing until the load ends.
func (l *load) sendAndStay(text string) error {
	conn, err := net.Dial("tcp", l.address)
	if err != nil {
		return err
	}
	context.AfterFunc(l.anonymous, func() { _ = conn.Close() })
	_, err = io.WriteString(conn, text)
	return err
}

var tinyHeaders = sync.OnceValue(func() string {
	var text strings.Builder
	text.WriteString("POST / HTTP/1.1\r\nHost: test\r\n")
	for i := 0; text.Len() < 31_000; i++ {
		fmt.Fprintf(&text, "%x:\r\n", i)
	}
	return text.String()
})

func unfinishedHeaders(l *load, _ *grpc.ClientConn) error { return l.sendAndStay(tinyHeaders()) }

func idleConnection(l *load, _ *grpc.ClientConn) error {
	const emptySettings = "\x00\x00\x00\x04\x00\x00\x00\x00\x00"
	return l.sendAndStay(http2.ClientPreface + emptySettings)
}

func healthWatch(l *load, conn *grpc.ClientConn) error {
	stream, err := healthpb.NewHealthClient(conn).Watch(l.anonymous, &healthpb.HealthCheckRequest{})
	if err == nil {
		_, err = stream.Recv()
	}
	return err
}

func expertGame(l *load, client servertest.Client) string {
	return l.newGame(client, &pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}})
}

// movingGame moves as fast as it can, once all calls of the load are made.
func movingGame(l *load, client servertest.Client) string {
	id, moves := expertGame(l, client), servertest.Moves("flag 0,0; unmark 0,0")
	l.afterCalls = func() {
		l.repeat(func() { _, _ = client.Play(l.anonymous, &pb.PlayRequest{GameId: id, Moves: moves}) })
	}
	return id
}

func watchAndRead(l *load, conn *grpc.ClientConn) error {
	stream, err := conn.NewStream(l.anonymous, &grpc.StreamDesc{ServerStreams: true}, pb.MinesweeperService_Watch_FullMethodName, grpc.ForceCodecV2(bufferCodec{}))
	if err != nil {
		return err
	}
	if err := stream.SendMsg(&pb.WatchRequest{GameId: l.game}); err != nil {
		return err
	}
	if err := stream.RecvMsg(nil); err != nil {
		return err
	}
	l.running.Go(func() {
		for stream.RecvMsg(nil) == nil {
			continue
		}
	})
	return nil
}

func longGame(l *load, client servertest.Client) string {
	id := expertGame(l, client)
	_, err := client.Play(l.anonymous, &pb.PlayRequest{GameId: id, Moves: slices.Repeat(servertest.Moves("flag 0,0; unmark 0,0"), 5000)})
	servertest.Must(l.tb, err)
	return id
}

// replay watches from the start on a connection of its own, whose replies the kernel takes.
func replay(l *load, _ *grpc.ClientConn) error {
	request := fmt.Sprintf(`{"gameId":%q,"fromVersion":0}`, l.game)
	body := string(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request)))) + request
	return l.sendAndStay(fmt.Sprintf("POST %s HTTP/1.1\r\nHost: test\r\nContent-Type: application/connect+json\r\nContent-Length: %d\r\n\r\n%s",
		pb.MinesweeperService_Watch_FullMethodName, len(body), body))
}

// gameOfManyLives is a finished game whose review has hundreds of guesses to solve.
func gameOfManyLives(l *load, client servertest.Client) string {
	spec := &pb.BoardSpec{Rows: new(int32(256)), Cols: new(int32(256)), Mines: new(int32(16_000)), Seed: "overload"}
	id := l.newGame(client, &pb.NewGameRequest{Spec: spec, Rules: &pb.Rules{Lives: 1000}})
	var moves strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&moves, "reveal %d,%d; ", i/50*2, i%50*2)
	}
	_, err := client.Play(l.anonymous, &pb.PlayRequest{GameId: id, Moves: servertest.Moves(moves.String() + "resign")})
	servertest.Must(l.tb, err)
	return id
}

// afterRefusal keeps a caller that is refused from spinning, which is another load.
func afterRefusal(err error) {
	if err != nil {
		time.Sleep(10 * time.Millisecond)
	}
}

func reviews(l *load, conn *grpc.ClientConn) error {
	l.repeat(func() {
		_, err := pb.NewMinesweeperServiceClient(conn).ReviewGame(l.anonymous, &pb.ReviewGameRequest{GameId: l.game})
		afterRefusal(err)
	})
	return nil
}

func playsWithNoEffect(l *load, conn *grpc.ClientConn) error {
	request := encoded(&pb.PlayRequest{GameId: l.game, Moves: slices.Repeat(servertest.Moves("unmark 0,0"), 10_000)})
	l.repeat(func() {
		afterRefusal(conn.Invoke(l.anonymous, pb.MinesweeperService_Play_FullMethodName, request, nil, grpc.ForceCodecV2(bufferCodec{})))
	})
	return nil
}
