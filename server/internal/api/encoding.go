package api

import (
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/server/internal/games"
)

// encoded is a reply in protobuf.
type encoded []byte

// Encode returns the bytes of what a handler has sent, which the caller must not change.
func Encode(response any, json bool) ([]byte, error) {
	switch response := response.(type) {
	case *games.Message:
		return response.Bytes(json)
	case encoded:
		return response, nil
	}
	if json {
		return protojson.Marshal(response.(proto.Message))
	}
	return proto.Marshal(response.(proto.Message))
}
