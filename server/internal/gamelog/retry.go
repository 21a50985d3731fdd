package gamelog

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/maphash"
	"math"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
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

// A Span is the versions before and after a request.
type Span struct{ From, To int }

// FindRetry returns the span of a request that has changed the game before, or else the zero
// Span. It fails with [ErrRequestIDReused] if another request had its ID.
func (l *Log) FindRetry(hash RequestHash) (span Span, err error) {
	past, found := l.requests.byID[shorten(hash.ID)]
	switch {
	case !found || int(past.entry) >= len(l.entries):
		return Span{}, nil
	case past.content != uint32(shorten(hash.Content)):
		return Span{}, ErrRequestIDReused
	case past.entry > 0:
		span.From = int(l.entries[past.entry-1].end)
	}
	span.To = int(l.entries[past.entry].end)
	return span, nil
}

// Repeat returns a request's reply by playing it again, since none is stored. It needs no
// solver, as the latest mines give each move the result that it had. A request that was
// cut short ends at the first move that would lead past its span.
func (l *Log) Repeat(request *Request, span Span) *pb.PlayResponse {
	p := l.At(span.From)
	at := p.updated
	if span.To > span.From {
		at = l.entries[l.entryAt(span.From)].time()
	}
	attempt := p.Begin(request, RequestHash{}, at, &EventBuffer{})
	attempt.PlayWhile(func(game *engine.Game, move engine.Move) bool {
		return p.version < span.To || len(game.Targets(move)) == 0
	})
	return attempt.Reply(math.MaxInt)
}
