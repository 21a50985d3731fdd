package api

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/games"
)

func TestDecodingStopsAtEachListsOwnLimit(t *testing.T) {
	for field, request := range map[string]func(items int) proto.Message{
		"moves":  func(n int) proto.Message { return &pb.PlayRequest{Moves: slices.Repeat([]*pb.Move{{}}, n)} },
		"layout": func(n int) proto.Message { return &pb.NewGameRequest{Layout: make([]string, n)} },
		"board":  func(n int) proto.Message { return &pb.ExplainRequest{Board: make([]string, n)} },
		"step.cells": func(n int) proto.Message {
			return &pb.SimulateRequest{Kind: &pb.SimulateRequest_Step{Step: &pb.SimulateStep{Cells: slices.Repeat([]int32{300}, n)}}}
		},
	} {
		limit := listLimits[protoreflect.Name(strings.TrimPrefix(field, "step."))]
		for json, marshal := range map[bool]func(proto.Message) ([]byte, error){false: proto.Marshal, true: protojson.Marshal} {
			data, _ := marshal(request(limit))
			decoded := request(0)
			if size, err := Decode(data, decoded, json); err != nil || !proto.Equal(decoded, request(limit)) || size < 8*limit || size > MaxDecodedBytes(len(data)) {
				t.Errorf("%s, JSON %v: the longest list gave size %d and %v", field, json, size, err)
			}
			data, _ = marshal(request(2 * limit))
			decoded = request(0)
			_, err := Decode(data, decoded, json)
			if bad, ok := errors.AsType[*engine.FieldError](err); !ok || bad.Field != field || !proto.Equal(decoded, request(0)) {
				t.Errorf("%s, JSON %v: got %v, want it refused before it is decoded", field, json, err)
			}
		}
	}
}

// Decode does not look into the items of a list.
func TestNoRequestHasAListWithinAList(t *testing.T) {
	var check func(message protoreflect.MessageDescriptor, inList bool)
	check = func(message protoreflect.MessageDescriptor, inList bool) {
		for i := range message.Fields().Len() {
			field := message.Fields().Get(i)
			if field.IsMap() || (inList && field.IsList()) {
				t.Errorf("nothing bounds %s", field.FullName())
			}
			if field.Message() != nil {
				check(field.Message(), inList || field.IsList())
			}
		}
	}
	methods := pb.File_minesweeper_proto.Services().Get(0).Methods()
	for i := range methods.Len() {
		check(methods.Get(i).Input(), false)
	}
}

func TestWatchersShareOneJSONEncoding(t *testing.T) {
	update := games.NewMessage(&pb.WatchResponse{Event: &pb.WatchResponse_Heartbeat{Heartbeat: &pb.Heartbeat{Version: new(int32(7))}}})
	first, _ := Encode(update, true)
	if !bytes.Contains(first, []byte(`"heartbeat"`)) {
		t.Errorf("got %q", first)
	}
	if allocations := testing.AllocsPerRun(100, func() { _, _ = Encode(update, true) }); allocations != 0 {
		t.Errorf("another watcher costs %v allocations", allocations)
	}
}
