package api

import (
	"bytes"
	"fmt"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

// Encoded is a message in protobuf's binary form. A handler may send one in place of
// the message, so that any number of streams share one copy.
type Encoded []byte

func encode(message proto.Message) []byte {
	data, err := proto.Marshal(message)
	if err != nil {
		panic(err) // only text that is not UTF-8 fails, and no request brings any in
	}
	return data
}

// Two bytes of an empty item in a list decode to dozens. So lists are counted before a
// request is decoded, and their items are part of its size.
const (
	itemBytes = 96
	// maxJSONItems is more than any valid request has.
	maxJSONItems = 100_000
	// uncountedBytes is the size under which a request's lists cannot matter.
	uncountedBytes = 1 << 10
)

var listLimits = map[protoreflect.Name]int{"moves": maxMoves, "layout": engine.MaxSide, "board": solver.MaxCells}

// Decode reads a request in binary form, and returns about how much memory it takes.
func Decode(data []byte, request proto.Message) (size int, err error) {
	size = len(data)
	if len(data) >= uncountedBytes {
		for name, limit := range listLimits {
			count := countField(data, request.ProtoReflect().Descriptor().Fields().ByName(name))
			if count > limit {
				return 0, invalid(string(name), fmt.Sprintf("has %d items; at most %d are allowed", count, limit))
			}
			size += count * itemBytes
		}
	}
	return size, Malformed(proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, request))
}

// DecodeJSON is [Decode] for JSON. It refuses unknown fields, which in text that people
// type are mistakes.
func DecodeJSON(data []byte, request proto.Message) (size int, err error) {
	if len(data) == 0 {
		return 0, nil
	}
	items := bytes.Count(data, []byte(","))
	if items > maxJSONItems {
		return 0, invalid("request", fmt.Sprintf("has %d commas; at most %d are allowed", items, maxJSONItems))
	}
	return len(data) + items*itemBytes, Malformed(protojson.Unmarshal(data, request))
}

// Malformed blames the request for a decoder's error, which may be nil.
func Malformed(err error) error {
	if err == nil {
		return nil
	}
	// The decoder's message may quote a value of any length.
	return invalid("request", fmt.Sprintf("cannot be decoded: %.200v", err))
}

// countField counts the items of a field, which may be nil. It stops at malformed data,
// which the decoder then reports.
func countField(data []byte, field protoreflect.FieldDescriptor) (count int) {
	for field != nil {
		number, _, size := protowire.ConsumeField(data)
		if size < 0 {
			break
		}
		if number == field.Number() {
			count++
		}
		data = data[size:]
	}
	return count
}
