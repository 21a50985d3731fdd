package api_test

import (
	"context"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

var seedRequests = map[protoreflect.Name][]string{
	"NewGame":       {`spec {rows: 4 cols: 5 mines: 3 seed: "s" start {row: 1 col: 1} no_guess: true}`, `layout: ["B1M", "B1E"] keep_mines_hidden: true`},
	"Reveal":        {`row: 0 col: 0 player: "ann" request_id: "r" expected_version: 0`},
	"Watch":         {`from_version: 0`},
	"Play":          {`moves [{action: ACTION_FLAG row: 1 col: 2}, {action: ACTION_CHORD row: 0 col: 1}, {action: ACTION_RESIGN}] include_game: true`},
	"GetGame":       {``},
	"ReviewGame":    {``},
	"DeleteGame":    {`owner_id: "o"`},
	"GenerateBoard": {`spec {preset: PRESET_BEGINNER first_reveal: FIRST_REVEAL_SAFE}`},
	"Analyze":       {`board: ["1E?", "EFE"] mines: 2`},
	"Explain":       {`board: ["1E?", "EFE"] mines: 2 cell {row: 0 col: 1}`},
	"Simulate":      {`setup {spec {start {row: 1 col: 1}} games: 2 include_mines: true include_odds: true}`, `step {cells: 1}`},
}

// FuzzRequests sends any request to any method, on a fresh game unless it names
// another. A refusal must have a reason, blame the caller and change nothing.
func FuzzRequests(f *testing.F) {
	methods := pb.File_minesweeper_proto.Services().Get(0).Methods()
	for name, texts := range seedRequests {
		for _, text := range texts {
			request := dynamicpb.NewMessage(methods.ByName(name).Input())
			servertest.Must(f, prototext.Unmarshal([]byte(text), request))
			data, err := proto.Marshal(request)
			servertest.Must(f, err)
			f.Add(uint8(methods.ByName(name).Index()), data)
		}
	}
	conn := servertest.Dial(f, servertest.ServeInMemory(f, func(c *servertest.Config) { c.MaxCells = 400 }))
	f.Fuzz(func(t *testing.T, index uint8, data []byte) {
		method := methods.Get(int(index) % methods.Len())
		request := dynamicpb.NewMessage(method.Input())
		if proto.Unmarshal(data, request) != nil {
			return
		}
		c := servertest.Over(t, conn)
		made := c.NewLayout("B1E/B1M")
		if id := method.Input().Fields().ByName("game_id"); id != nil && !request.Has(id) {
			request.Set(id, protoreflect.ValueOfString(made.GameId))
		}
		err := firstReply(t.Context(), conn, method, request)
		if err == nil {
			return
		}
		if verdict := servertest.Verdict(err); !strings.Contains(verdict, " ") || strings.Contains(verdict, "SERVER_FAULT") || status.Code(err) == codes.Unavailable {
			t.Errorf("%s(%v): %s: %v", method.Name(), request, verdict, err)
		}
		if after := c.Get(made.GameId); !proto.Equal(after, made.Game) {
			t.Errorf("%s(%v) failed, and left %v", method.Name(), request, after)
		}
	})
}

func firstReply(ctx context.Context, conn *grpc.ClientConn, method protoreflect.MethodDescriptor, request proto.Message) error {
	desc := &grpc.StreamDesc{ServerStreams: method.IsStreamingServer()}
	stream, err := conn.NewStream(ctx, desc, "/"+string(method.Parent().FullName())+"/"+string(method.Name()))
	if err != nil {
		return err
	}
	if err := stream.SendMsg(request); err != nil {
		return err
	}
	return stream.RecvMsg(dynamicpb.NewMessage(method.Output()))
}
