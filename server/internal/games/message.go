package games

import (
	"sync"
	"weak"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A Message is a WatchResponse that is encoded once, for all the watchers of a game.
type Message struct {
	binary []byte

	mu sync.Mutex
	// json lasts only until the next collection, so the cache need not count it.
	json weak.Pointer[[]byte]
}

// NewMessage encodes a response.
func NewMessage(response *pb.WatchResponse) *Message {
	binary, err := proto.Marshal(response)
	if err != nil {
		panic(err) // only text that is not UTF-8 fails, and no request brings any in
	}
	return &Message{binary: binary}
}

// Bytes returns the message as protobuf or as JSON. The caller must not change the result.
func (m *Message) Bytes(json bool) ([]byte, error) {
	if !json {
		return m.binary, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if text := m.json.Value(); text != nil {
		return *text, nil
	}
	var response pb.WatchResponse
	if err := proto.Unmarshal(m.binary, &response); err != nil {
		return nil, err
	}
	text, err := protojson.Marshal(&response)
	if err == nil {
		m.json = weak.Make(&text)
	}
	return text, err
}
