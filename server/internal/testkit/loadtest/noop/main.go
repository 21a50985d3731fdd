// Command noop serves the contract with canned replies and does nothing else. It is
// tuned like the real server, which the benchmarks compare with it.
package main

import (
	"context"
	"flag"
	"log"
	"math"
	"net"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/tuning"
)

func main() {
	address := flag.String("listen", "127.0.0.1:0", "the gRPC address")
	flag.Parse()
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	tuning.Collector(math.MaxInt)
	tuning.SpareThreads()
	server := grpc.NewServer(tuning.ServerOptions()...)
	pb.RegisterMinesweeperServiceServer(server, &noop{moved: make(chan struct{})})
	log.Print("serving on ", listener.Addr())
	log.Fatal(server.Serve(listener))
}

var (
	id       = strings.Repeat("g", 27)
	number   = new(int32(99))
	progress = &pb.Progress{State: pb.State_STATE_PLAYING, Version: number, SafeCellsLeft: number, MinesLeft: number, StartTime: timestamppb.Now()}
	patch    = &pb.Patch{Row: number, Col: number, Board: []string{"1"}}
	game     = &pb.Game{
		WatchId: id, Rows: 16, Cols: 30, Mines: number, Board: slices.Repeat([]string{strings.Repeat("E", 30)}, 16),
		Progress: progress, CreateTime: timestamppb.Now(), FirstReveal: pb.FirstReveal_FIRST_REVEAL_OPENING,
	}

	made     = &pb.NewGameResponse{GameId: id, OwnerId: id, Game: game}
	revealed = &pb.RevealResponse{Outcome: pb.Outcome_OUTCOME_APPLIED, Update: &pb.Update{Progress: progress, Patch: patch, BaseVersion: number}}
	played   = &pb.PlayResponse{Outcomes: []pb.Outcome{pb.Outcome_OUTCOME_APPLIED}, Update: revealed.Update}
	snapshot = &pb.WatchResponse{Event: &pb.WatchResponse_Snapshot{Snapshot: game}}
	update   = &pb.WatchResponse{Event: &pb.WatchResponse_Update{Update: &pb.Update{
		Progress: progress, Patch: patch, BaseVersion: number, Time: timestamppb.Now(),
		Move: &pb.Move{Action: pb.Action_ACTION_FLAG, Row: number, Col: number},
	}}}
)

type noop struct {
	pb.UnimplementedMinesweeperServiceServer

	mu    sync.Mutex
	moves int
	moved chan struct{} // closed by the next Play
}

func (*noop) NewGame(context.Context, *pb.NewGameRequest) (*pb.NewGameResponse, error) {
	return made, nil
}

func (*noop) Reveal(context.Context, *pb.RevealRequest) (*pb.RevealResponse, error) {
	return revealed, nil
}

func (n *noop) Play(_ context.Context, request *pb.PlayRequest) (*pb.PlayResponse, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	close(n.moved)
	n.moves, n.moved = n.moves+len(request.Moves), make(chan struct{})
	return played, nil
}

func (n *noop) latest() (moves int, moved <-chan struct{}) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.moves, n.moved
}

// Watch sends one update for each move of each Play. The real server's streams share
// the encoding of an update, so this encodes none but the first.
func (n *noop) Watch(_ *pb.WatchRequest, stream grpc.ServerStreamingServer[pb.WatchResponse]) error {
	var encoded grpc.PreparedMsg
	if err := encoded.Encode(stream, update); err != nil {
		return err
	}
	sent, _ := n.latest()
	err := stream.Send(snapshot)
	for err == nil {
		moves, moved := n.latest()
		if sent < moves {
			err = stream.SendMsg(&encoded)
			sent++
			continue
		}
		select {
		case <-moved:
		case <-stream.Context().Done():
			err = stream.Context().Err()
		}
	}
	return err
}
