package loadtest

import (
	"encoding/binary"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/games"
	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// BenchmarkLongestGames reads four 1000 x 1000 games of 2.3 million marks at once, right
// after a start with default flags. Their moves came 10,000 to a request, or one. It reports
// the server's peak memory, and what the cache counts for each move of the games that it keeps.
func BenchmarkLongestGames(b *testing.B) {
	const count, length = 4, 2_300_000
	for _, batch := range []int{10_000, 1} {
		b.Run(fmt.Sprint(batch), func(b *testing.B) {
			dir := b.TempDir()
			s := openEmbedded(b, dir)
			var ids []string
			for range count {
				ids = append(ids, storeMarks(b, s, length, batch))
			}
			servertest.Must(b, s.Close())

			server := servertest.Start(b, "--store", dir, "--metrics-listen", "127.0.0.1:0")
			c, began := connect(b, server), time.Now()
			var callers sync.WaitGroup
			for _, id := range ids {
				callers.Go(func() {
					reply, err := c.GetGame(b.Context(), &pb.GetGameRequest{GameId: id})
					if version := reply.GetGame().GetProgress().GetVersion(); version != length {
						b.Errorf("got version %d, %v", version, err)
					}
				})
			}
			callers.Wait()
			_, peak := server.Memory()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(time.Since(began).Seconds(), "loaded-after-s")
			b.ReportMetric(peak/mebibyte, "peak-MiB")
			b.ReportMetric(server.Metric("minesweeper_live_game_bytes")/server.Metric("minesweeper_live_games")/length, "bytes/move")
		})
	}
}

// storeMarks writes a game in which each request has an ID. Its moves flag every cell,
// question every cell, and so on.
func storeMarks(b *testing.B, s store.Store, length, batch int) (id string) {
	const side = 1000
	created := &bufferedStore{Store: s}
	manager := newManager(created)
	made, err := manager.Create(b.Context(), games.NewGame{Header: gamelog.Header{Spec: engine.Spec{Rows: side, Cols: side, Seed: "marks"}}})
	servertest.Must(b, err)
	manager.Close()

	entries, record := created.entries, gamelog.Record{Time: made.Game.CreateTime.AsTime()}
	key := entries[0].Key
	for version := range length {
		cell := engine.Cell{Row: version / side % side, Col: version % side}
		record.Moves = append(record.Moves, engine.Move{Action: engine.Flag + engine.Action(version/(side*side)%2), Cell: cell})
		if len(record.Moves) < batch {
			continue
		}
		seq := (version + 1) / batch
		binary.BigEndian.PutUint64(record.Request.ID[:], uint64(seq))
		entries = append(entries, store.Entry{Key: key, Seq: seq, Data: store.EncodeRecord(record)})
		record.Moves = record.Moves[:0]
		if len(entries) == 10_000 || version == length-1 {
			servertest.Must(b, s.Import(entries))
			entries = nil
		}
	}
	return made.OwnerId
}
