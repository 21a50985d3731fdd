package loadtest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/games"
	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/store/pebblestore"
	"github.com/minesweeper/minesweeper/server/internal/store/pgstore"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// BenchmarkAGamesPast measures the server's CPU time on a [longGame], with default flags:
//
//   - load: the first call after a start, for each move of the game
//   - latest, behind: each of 200 watchers that join at once, at the latest version or one
//     before it, until it is live; they share one snapshot
//   - snapshot-latest, snapshot-any: a watch's own snapshot, at the latest or a random version;
//     this runs in the benchmark's process, as a server would go on to send the updates
//   - fork-any: a fork at a random version, all but its write, and beside-forks, which is snapshot-any again
//   - retry: each of 100 random requests, sent again
//   - viewers-N: each message, while N viewers read 8,000 updates from versions of their own
//   - move, move-beside-idle: a move, before and after idle watchers join more large games
//     than the cache holds
//
// The watchers and retries are means of interleaved rounds.
func BenchmarkAGamesPast(b *testing.B) {
	const short, long, idleGames = 50_000, 500_000, 400
	var shortLoad float64
	for _, length := range []int{short, long} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			dir := b.TempDir()
			p := past{B: b, longGame: storeLongGame(b, openEmbedded(b, dir), length), random: rand.New(rand.NewPCG(2, 2))}
			p.compareSnapshots(openEmbedded(b, dir))

			p.server = servertest.Start(b, "--store", dir)
			p.client = connect(b, p.server)
			load := p.cpuEach(length, func() { p.client.Get(p.id) })
			b.ReportMetric(load, "load:µs/move")
			if length == short {
				shortLoad = load
			} else if shortLoad > 0 {
				b.ReportMetric(load/shortLoad, "load-long/load-short")
			}

			ratio := compare(b, "µs",
				contender{name: "latest", round: func() float64 { return p.watch(200, func() int { return length }, 0) }},
				contender{name: "behind", round: func() float64 { return p.watch(200, func() int { return length - 1 }, 1) }},
				contender{name: "retry", round: p.retry})
			ratio("behind", "latest")
			ratio("retry", "latest")

			few, many := p.view(8), p.view(64)
			b.ReportMetric(few, "viewers-8:µs")
			b.ReportMetric(many, "viewers-64:µs")
			b.ReportMetric(many/few, "viewers-64/viewers-8")

			alone := p.cpuEach(200, func() { p.move(200) })
			for range idleGames {
				p.client.Follow(p.client.New(&pb.NewGameRequest{Spec: largeSpec()}).GameId, nil)
				p.move(2)
			}
			besideIdle := p.cpuEach(200, func() { p.move(200) })
			b.ReportMetric(alone, "move:µs")
			b.ReportMetric(besideIdle, "move-beside-idle:µs")
			b.ReportMetric(besideIdle/alone, "move-beside-idle/move")
		})
	}
}

func openEmbedded(b *testing.B, dir string) store.Store {
	s, err := pebblestore.Open(pebblestore.Options{Dir: dir, Log: quiet})
	servertest.Must(b, err)
	return s
}

// past is one run of [BenchmarkAGamesPast].
type past struct {
	*testing.B
	longGame
	server *servertest.Server
	client servertest.Client
	random *rand.Rand
}

// cpuEach returns the server's microseconds for each of the count things that work does.
func (p *past) cpuEach(count int, work func()) float64 {
	before := p.server.CPU()
	work()
	return (p.server.CPU() - before).Seconds() * 1e6 / float64(count)
}

// watch lets watchers read a snapshot and some updates, and then leave.
func (p *past) watch(watchers int, from func() int, updates int) float64 {
	return p.cpuEach(watchers, func() {
		var reading sync.WaitGroup
		for range watchers {
			ctx, leave := context.WithCancel(p.Context())
			stream, err := p.client.Watch(ctx, &pb.WatchRequest{GameId: p.id, FromVersion: new(int32(from()))})
			servertest.Must(p, err)
			reading.Go(func() {
				defer leave()
				if _, err := stream.Recv(); err != nil {
					p.Error(err)
				}
				receive(p.B, stream, updates)
			})
		}
		reading.Wait()
	})
}

// compareSnapshots closes s.
func (p *past) compareSnapshots(s store.Store) {
	const watchers = 100
	manager := newManager(&bufferedStore{Store: s}) // or compacting the forks would count towards whatever runs next
	id, err := games.ParseID(p.id)
	servertest.Must(p, err)
	snapshots := func(from func() int) float64 {
		before := servertest.CPU(p, os.Getpid())
		for range watchers {
			cursor, err := manager.Watch(p.Context(), id, new(int32(from())))
			servertest.Must(p, err)
			_, err = cursor.Next(p.Context(), servertest.Patience)
			servertest.Must(p, err)
			cursor.Close()
		}
		return (servertest.CPU(p, os.Getpid()) - before).Seconds() * 1e6 / watchers
	}
	forks := func() float64 {
		before := servertest.CPU(p, os.Getpid())
		for range watchers {
			fork := games.Fork{Source: id, Version: new(int32(p.random.IntN(len(p.moves))))}
			complete := func(header *gamelog.Header) error { return manager.CompleteFork(p.Context(), fork, header) }
			_, err := manager.Create(p.Context(), games.NewGame{Header: fork.Header(), Complete: complete})
			servertest.Must(p, err)
		}
		return (servertest.CPU(p, os.Getpid()) - before).Seconds() * 1e6 / watchers
	}
	anyVersion := func() float64 { return snapshots(func() int { return p.random.IntN(len(p.moves)) }) }
	compare(p.B, "µs",
		contender{name: "snapshot-latest", round: func() float64 { return snapshots(func() int { return len(p.moves) }) }},
		contender{name: "snapshot-any", round: anyVersion},
	)("snapshot-any", "snapshot-latest")
	compare(p.B, "µs", contender{name: "fork-any", round: forks}, contender{name: "beside-forks", round: anyVersion})("fork-any", "beside-forks")
	manager.Close()
	servertest.Must(p, s.Close())
}

func (p *past) view(viewers int) float64 {
	const updates = 8000
	return p.watch(viewers, func() int { return p.random.IntN(len(p.moves) - updates) }, updates) / updates
}

func (p *past) retry() float64 {
	const retries = 100
	return p.cpuEach(retries, func() {
		for range retries {
			version := p.random.IntN(len(p.moves))
			reply, err := p.client.Play(p.Context(), p.request(version))
			if int(reply.GetUpdate().GetProgress().GetVersion()) != version+1 {
				p.Fatalf("the retry of the move at version %d got %v, %v", version, reply, err)
			}
		}
	})
}

func (p *past) move(count int) {
	for i := range count {
		p.client.Move(p.id, fmt.Sprintf("%s %d,%d", [...]string{"flag", "unmark"}[i%2], p.spare.Row, p.spare.Col))
	}
}

// BenchmarkHastyLoad asks a replica for a [longGame] of 500,000 moves, with a
// deadline of 0.2 s each time. It reports how long that takes to succeed, and the slowest
// GetGame of a small game meanwhile.
func BenchmarkHastyLoad(b *testing.B) {
	database := pgtest.Any(b).Database(b)
	s, err := pgstore.Open(b.Context(), database, quiet)
	servertest.Must(b, err)
	long := storeLongGame(b, s, 500_000)
	server := servertest.Start(b, "--store", database)
	hasty, other := servertest.Connect(b, server.Addr), servertest.Connect(b, server.Addr)
	small := other.NewLayout("EM").GameId

	began, loaded := time.Now(), make(chan error, 1)
	go func() {
		for {
			ctx, cancel := context.WithTimeout(b.Context(), 200*time.Millisecond)
			_, err := hasty.GetGame(ctx, &pb.GetGameRequest{GameId: long.id})
			cancel()
			if status.Code(err) != codes.DeadlineExceeded || time.Since(began) > servertest.Patience {
				loaded <- err
				return
			}
		}
	}()
	var slowest time.Duration
	for len(loaded) == 0 {
		asked := time.Now()
		other.Get(small)
		slowest = max(slowest, time.Since(asked))
	}
	servertest.Must(b, <-loaded)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(time.Since(began).Seconds(), "loaded-after-s")
	b.ReportMetric(slowest.Seconds()*1000, "small-game:max-ms")
}
