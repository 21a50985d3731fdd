package api

import (
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/server/internal/games"
)

// Encode returns the bytes of what a handler has sent, which the caller must not change.
func Encode(response any, json bool) ([]byte, error) {
	if shared, isShared := response.(*games.Message); isShared {
		return shared.Bytes(json)
	}
	if json {
		return protojson.Marshal(response.(proto.Message))
	}
	return proto.Marshal(response.(proto.Message))
}
