package api

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Two bytes of an empty item in a list decode to dozens. So lists are counted before a
// request is decoded, and their items are part of its size.
const (
	// messageItemBytes is what an item takes that is a message, and plainItemBytes any other.
	messageItemBytes, plainItemBytes = 96, 32
	// maxListBytes is more than the items of any list within its limit take.
	maxListBytes = 2200 << 10
	// uncountedBytes is the size under which a request's lists cannot matter.
	uncountedBytes = 1 << 10
	// defaultListLimit is for a list that listLimits does not name.
	defaultListLimit = 10_000
	// jsonSlack is more braces and commas than a request has outside its list.
	jsonSlack = 1000
)

var listLimits = map[protoreflect.Name]int{"moves": maxMoves, "layout": engine.MaxSide, "board": solver.MaxCells, "cells": maxSimulatedGames}

// MaxDecodedBytes returns the most that [Decode] can return for a request of a size.
func MaxDecodedBytes(size int) int { return size + min(size*messageItemBytes/2, maxListBytes) }

// Decode reads a request, and returns about how much memory it takes. In JSON it refuses
// unknown fields, which in text that people type are mistakes.
func Decode(data []byte, request proto.Message, json bool) (size int, err error) {
	var items int
	switch {
	case len(data) == 0:
		return 0, nil
	case len(data) < uncountedBytes:
	case json:
		items, err = measureJSON(data, request.ProtoReflect().Descriptor())
	default:
		items, err = measureBinary(data, request.ProtoReflect().Descriptor(), map[protoreflect.FieldDescriptor]int{})
	}
	switch {
	case err != nil:
		return 0, err
	case json:
		return len(data) + items, Malformed(protojson.Unmarshal(data, request))
	default:
		return len(data) + items, Malformed(proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, request))
	}
}

// measureBinary returns the memory of a message's list items, and adds them to counts. It
// stops at malformed data, which the decoder then reports.
func measureBinary(data []byte, message protoreflect.MessageDescriptor, counts map[protoreflect.FieldDescriptor]int) (size int, err error) {
	var tooLong protoreflect.FieldDescriptor
	for len(data) > 0 {
		number, wireType, length := protowire.ConsumeField(data)
		if length < 0 {
			break
		}
		var value []byte
		if wireType == protowire.BytesType {
			_, tagLength := protowire.ConsumeVarint(data)
			value, _ = protowire.ConsumeBytes(data[tagLength:])
		}
		data = data[length:]

		field := message.Fields().ByNumber(number)
		switch {
		case field == nil:
		case field.IsList():
			items := countItems(field, wireType, value)
			counts[field] += items
			if counts[field] > listLimit(field) {
				tooLong = field
			}
			size += items * itemBytes(field)
		case field.Message() != nil:
			inner, err := measureBinary(value, field.Message(), counts)
			if err != nil {
				return 0, within(string(field.Name()), err)
			}
			size += inner
		}
	}
	if tooLong != nil {
		return 0, tooManyItems(tooLong, strconv.Itoa(counts[tooLong]))
	}
	return size, nil
}

// countItems returns 1, unless the value is packed numbers, each of which has one last byte.
func countItems(list protoreflect.FieldDescriptor, wireType protowire.Type, value []byte) (count int) {
	if wireType != protowire.BytesType || !list.IsPacked() {
		return 1
	}
	for _, b := range value {
		if b < 0x80 {
			count++
		}
	}
	return count
}

// measureJSON counts braces for a list of messages and commas for any other. It may be a
// little over, so the handler refuses a list that is only just too long.
func measureJSON(data []byte, message protoreflect.MessageDescriptor) (size int, err error) {
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		switch {
		case field.IsList():
			separator := ","
			if field.Message() != nil {
				separator = "{"
			}
			items := bytes.Count(data, []byte(separator))
			if items > listLimit(field)+jsonSlack {
				return 0, tooManyItems(field, fmt.Sprint("about ", items))
			}
			size += items * itemBytes(field)
		case field.Message() != nil:
			inner, err := measureJSON(data, field.Message())
			if err != nil {
				return 0, within(string(field.Name()), err)
			}
			size += inner
		}
	}
	return size, nil
}

func listLimit(list protoreflect.FieldDescriptor) int {
	return cmp.Or(listLimits[list.Name()], defaultListLimit)
}

func itemBytes(list protoreflect.FieldDescriptor) int {
	if list.Message() != nil {
		return messageItemBytes
	}
	return plainItemBytes
}

func tooManyItems(list protoreflect.FieldDescriptor, count string) error {
	return invalid(string(list.Name()), fmt.Sprintf("has %s items; at most %d are allowed", count, listLimit(list)))
}

// Malformed blames the request for a decoder's error, which may be nil.
func Malformed(err error) error {
	if err == nil {
		return nil
	}
	// The decoder's message may quote a value of any length.
	return invalid("request", fmt.Sprintf("cannot be decoded: %.200v", err))
}

// GameNamed returns the credential by which a request names a game that exists, or "".
func GameNamed(request proto.Message) string {
	switch request := request.(type) {
	case *pb.GetGameRequest:
		return cmp.Or(request.GameId, request.OwnerSecret)
	case interface{ GetGameId() string }:
		return request.GetGameId()
	}
	return ""
}
