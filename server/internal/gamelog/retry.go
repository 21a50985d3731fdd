package gamelog

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/maphash"

	"github.com/minesweeper/minesweeper/engine"
)

// Hash returns what identifies the request in its record. Stored games depend on how.
func (r *Request) Hash() RequestHash {
	if r.ID == "" {
		return RequestHash{}
	}
	content := binary.AppendUvarint(make([]byte, 0, 128), uint64(len(r.Player)))
	content = append(content, r.Player...)
	for _, move := range r.Moves {
		content = append(content, byte(move.Action))
		content = binary.AppendVarint(content, int64(move.Row))
		content = binary.AppendVarint(content, int64(move.Col))
	}
	idSum, contentSum := sha256.Sum256([]byte(r.ID)), sha256.Sum256(content)
	return RequestHash{ID: [16]byte(idSum[:]), Content: [16]byte(contentSum[:])}
}

// A requestIndex finds the record of a request. To be small it holds shortened hashes,
// under a secret seed so that no caller can make two of them collide.
type requestIndex struct {
	byID  map[uint64]pastRequest
	bytes int
}

type pastRequest struct {
	content uint32
	entry   int32
}

var indexSeed = maphash.MakeSeed()

func shorten(hash [16]byte) uint64 { return maphash.Comparable(indexSeed, hash) }

func (x *requestIndex) add(hash RequestHash, entry int) {
	const bytesPerRequest = 36
	if x.byID == nil {
		x.byID = map[uint64]pastRequest{}
	}
	x.byID[shorten(hash.ID)] = pastRequest{content: uint32(shorten(hash.Content)), entry: int32(entry)}
	x.bytes += bytesPerRequest
}

// FindRetry reports whether a request has changed the game before, and the version at
// which it was played. It fails with [ErrRequestIDReused] if another one had its ID.
func (l *Log) FindRetry(hash RequestHash) (version int, found bool, err error) {
	past, found := l.requests.byID[shorten(hash.ID)]
	switch {
	case !found || int(past.entry) >= len(l.entries):
		return 0, false, nil
	case past.content != uint32(shorten(hash.Content)):
		return 0, false, ErrRequestIDReused
	case past.entry == 0:
		return 0, true, nil
	}
	return int(l.entries[past.entry-1].end), true, nil
}

// Repeat plays a request again at the version that [Log.FindRetry] gave. No reply is
// stored: this is how a retry gets its first one. It needs no solver, as the latest mines
// give each move the result that it had.
func (l *Log) Repeat(request Request, version int) (*Attempt, error) {
	request.ExpectedVersion = nil
	p, stored := l.At(version), l.entries[l.entryAt(version)]
	attempt, err := p.Begin(&request, RequestHash{}, stored.time(), &EventBuffer{})
	if err != nil {
		return nil, err
	}
	attempt.lastMark = -1 // it was within the limit then
	return attempt, attempt.CutShort(func(game *engine.Game, move engine.Move) bool {
		return p.version < int(stored.end) || len(game.Targets(move)) == 0 // or it was cut short here
	})
}
