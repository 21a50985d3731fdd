package api

import (
	"sync"
	"weak"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/games"
)

// Encode returns the bytes of what a handler has sent, which the caller must not change.
func Encode(response any, json bool) ([]byte, error) {
	shared, isShared := response.(*sharedResponse)
	switch {
	case isShared && json:
		return shared.asJSON()
	case isShared:
		return shared.binary, nil
	case json:
		return protojson.Marshal(response.(proto.Message))
	default:
		return proto.Marshal(response.(proto.Message))
	}
}

// A sharedResponse is a WatchResponse that is encoded once for any number of streams.
type sharedResponse struct {
	binary []byte

	mu sync.Mutex
	// json lasts only until the next collection, so the cache need not count it.
	json weak.Pointer[[]byte]
}

// Share encodes a message for all the watchers of a game.
func Share(response *pb.WatchResponse) games.Message {
	binary, err := proto.Marshal(response)
	if err != nil {
		panic(err) // only text that is not UTF-8 fails, and no request brings any in
	}
	return &sharedResponse{binary: binary}
}

// Size implements games.Message.
func (r *sharedResponse) Size() int { return len(r.binary) }

func (r *sharedResponse) asJSON() ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if text := r.json.Value(); text != nil {
		return *text, nil
	}
	var response pb.WatchResponse
	if err := proto.Unmarshal(r.binary, &response); err != nil {
		return nil, err
	}
	text, err := protojson.Marshal(&response)
	if err == nil {
		r.json = weak.Make(&text)
	}
	return text, err
}
