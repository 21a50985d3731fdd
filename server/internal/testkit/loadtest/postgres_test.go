package loadtest

import (
	"slices"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func twoReplicas(b *testing.B, database string) (first, second *servertest.Server) {
	return servertest.Start(b, "--store", database), servertest.Start(b, "--store", database)
}

func BenchmarkPostgres(b *testing.B) {
	cluster := pgtest.Private(b)
	first, second := twoReplicas(b, cluster.Database(b))
	ratio := compare(b, "moves/s",
		driven(b, "noop", 0, startNoop(b)),
		driven(b, "one", 0, servertest.Start(b, "--store", cluster.Database(b))),
		driven(b, "two", 0, first, second))
	ratio("one", "noop")
	ratio("two", "noop")
}

// BenchmarkPostgresCost reports what a move costs the database.
func BenchmarkPostgresCost(b *testing.B) {
	for replicas, name := range []string{"one", "two"} {
		b.Run(name, func(b *testing.B) {
			cluster := pgtest.Private(b)
			usage := func() (microseconds, wal, table int) {
				return pgtest.Count(b, cluster.URL, `SELECT sum(split_part(pg_read_file('/proc/' || pid || '/schedstat', 0, 99, true), ' ', 1)::bigint)::bigint / 1000
						FROM pg_stat_activity WHERE pid <> pg_backend_pid()`),
					pgtest.Count(b, cluster.URL, `SELECT (pg_current_wal_lsn() - '0/0')::bigint`),
					pgtest.Count(b, cluster.URL, `SELECT pg_database_size(current_database())`)
			}
			first, second := twoReplicas(b, cluster.URL)
			c := connect(b, []*servertest.Server{first, second}[:replicas+1]...)
			cpu, wal, table := usage()
			result, err := Load{Time: rounds * roundTime}.Run(b.Context(), c)
			servertest.Must(b, err)
			cpuAfter, walAfter, tableAfter := usage()
			b.ReportMetric(float64(cpuAfter-cpu)/float64(result.Moves), "cpu-µs/move")
			b.ReportMetric(float64(walAfter-wal)/float64(result.Moves), "wal-B/move")
			b.ReportMetric(float64(tableAfter-table)/float64(result.Moves), "stored-B/move")
		})
	}
}

// BenchmarkOtherReplica times a move from the start of its call until a watcher on
// another replica has it.
func BenchmarkOtherReplica(b *testing.B) {
	cluster := pgtest.Private(b)
	delays := func(database string, moves int) (all []time.Duration) {
		first, second := twoReplicas(b, database)
		player := servertest.Connect(b, first.Addr)
		id := player.NewLayout("EM").GameId
		stream, _ := servertest.Connect(b, second.Addr).Follow(id, nil)
		for i := range moves {
			began := time.Now()
			player.Move(id, [...]string{"flag 0,0", "unmark 0,0"}[i%2])
			_, err := stream.Recv()
			servertest.Must(b, err)
			all = append(all, time.Since(began))
		}
		return all
	}
	reportLatency(b, "notified", delays(cluster.Database(b), 2000))
	b.ReportMetric(slices.Max(delays(pgtest.WithoutNotifications(b, cluster.Database(b)), 20)).Seconds()*1000, "polled:max-ms")
}

// BenchmarkTimeOut times 20 time-outs from their deadline until a watcher has them, on another
// replica than the one on which a move started the clock.
func BenchmarkTimeOut(b *testing.B) {
	first, second := twoReplicas(b, pgtest.Any(b).Database(b))
	player, watcher := servertest.Connect(b, first.Addr), servertest.Connect(b, second.Addr)
	var delays []time.Duration
	for range 20 {
		id := player.New(&pb.NewGameRequest{Layout: []string{"EME"}, Rules: &pb.Rules{TimeLimit: durationpb.New(100 * time.Millisecond)}}).GameId
		stream, _ := watcher.Follow(id, nil)
		player.Move(id, "reveal 0,0")
		messages, err := servertest.Drain(stream)
		servertest.Must(b, err)
		delays = append(delays, time.Since(messages[len(messages)-1].GetUpdate().Time.AsTime()))
	}
	b.ReportMetric(0, "ns/op")
	reportLatency(b, "heard", delays)
}
