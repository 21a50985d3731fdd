package api

import (
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// Encode returns the bytes of what a handler has sent, which the caller must not change.
// That is a message or, for a watcher or a simulation, something that has its own bytes.
func Encode(response any, json bool) ([]byte, error) {
	if encoded, ok := response.(interface{ Bytes(bool) ([]byte, error) }); ok {
		return encoded.Bytes(json)
	}
	if json {
		return protojson.Marshal(response.(proto.Message))
	}
	return proto.Marshal(response.(proto.Message))
}
