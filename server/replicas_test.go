package main

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/consistency"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

const listeners = `FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'`

func TestReplicasKeepEveryPromiseThroughFailures(t *testing.T) {
	t.Parallel()
	cluster := pgtest.Private(t)
	replicas, addresses := startReplicas(t, 3, cluster.URL)
	restartDatabase := func() {
		cluster.Crash()
		cluster.Start()
	}
	cutListeners := func() {
		eventually(t, "the replicas listen", func() bool { return pgtest.Count(t, cluster.URL, `SELECT count(*) `+listeners) == 3 })
		pgtest.Exec(t, cluster.URL, `SELECT pg_terminate_backend(pid) `+listeners)
	}
	race := consistency.Race{Client: servertest.ConnectAtRandom(t, addresses...), WatchEvery: 10}
	must(t, race.Through(t, crash(replicas[0]), cutListeners, restartDatabase, crash(replicas[1]), crash(replicas[2]), restartDatabase, cutListeners))
}

func TestAFailoverLosesNothing(t *testing.T) {
	t.Parallel()
	primary := pgtest.Private(t)
	standby := primary.Standby()
	both, err := url.Parse(primary.URL + "&target_session_attrs=read-write")
	must(t, err)
	second, err := url.Parse(standby.URL)
	must(t, err)
	both.Host += "," + second.Host

	_, addresses := startReplicas(t, 2, both.String())
	race := consistency.Race{Client: servertest.ConnectAtRandom(t, addresses...), WatchEvery: 10}
	must(t, race.Through(t, func() {
		primary.Crash()
		pgtest.Exec(t, standby.URL, `SELECT pg_promote()`)
	}))
}

func TestAReplicaWaitsOutItsDatabase(t *testing.T) {
	t.Parallel()
	cluster := pgtest.Private(t)
	replicas, addresses := startReplicas(t, 2, cluster.URL, "--log-level", "debug")
	conn := servertest.Dial(t, addresses[0])
	c, health := servertest.Over(t, conn), followHealth(t, conn)
	health(healthpb.HealthCheckResponse_SERVING)
	id := c.NewLayout("EEM").GameId
	stream, _ := c.Follow(id, nil)
	flag := &pb.PlayRequest{GameId: id, Player: `'); DROP TABLE minesweeper_log; --` + "\x00", RequestId: "once", Moves: servertest.Moves("flag 0,0")}

	cluster.Crash()
	health(healthpb.HealthCheckResponse_NOT_SERVING)
	wantVerdict(t, errOf(c.GetGame(t.Context(), &pb.GetGameRequest{GameId: id})), tryAgain)
	wantVerdict(t, errOf(c.NewGame(t.Context(), &pb.NewGameRequest{})), tryAgain)
	wantVerdict(t, errOf(c.Play(t.Context(), flag)), tryAgain)

	cluster.Start()
	other := servertest.Connect(t, addresses[1])
	eventually(t, "the other replica takes a move", func() bool { return errOf(other.Play(t.Context(), flag)) == nil })
	health(healthpb.HealthCheckResponse_SERVING)
	wantEqual(t, "the player that the watcher saw", nextUpdate(t, stream).Player, flag.Player)
	wantEqual(t, "the log holds the password", strings.Contains(replicas[0].Log(), pgtest.Password), false)
}

func nextUpdate(t *testing.T, stream servertest.Stream) *pb.Update {
	t.Helper()
	for {
		message, err := stream.Recv()
		must(t, err)
		if message.GetUpdate() != nil {
			return message.GetUpdate()
		}
	}
}

func TestWatchersNeedNoNotifications(t *testing.T) {
	t.Parallel()
	database := pgtest.Any(t).Database(t)
	_, addresses := startReplicas(t, 2, pgtest.WithoutNotifications(t, database))
	player, watcher := servertest.Connect(t, addresses[0]), servertest.Connect(t, addresses[1])
	made := player.NewLayout("EEEEM")
	stream, _ := watcher.Follow(made.GameId, nil)
	for col := range int32(3) {
		player.Move(made.GameId, fmt.Sprint("flag 0,", col))
		wantEqual(t, "the version", nextUpdate(t, stream).Progress.GetVersion(), col+1)
	}
	must(t, errOf(player.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: made.OwnerId})))
	wantVerdict(t, errOf(stream.Recv()), notFound)
	wantEqual(t, "notifications were dropped", pgtest.Count(t, database, `SELECT count(*) FROM dropped`) >= 3, true)
}

// A failover to a standby that lags does what this test's DELETE does.
func TestAReplicaNeverBuildsOnALostMove(t *testing.T) {
	t.Parallel()
	database := pgtest.Any(t).Database(t)
	_, addresses := startReplicas(t, 2, database)
	stale, other := servertest.Connect(t, addresses[0]), servertest.Connect(t, addresses[1])
	for _, call := range []func(id string) error{
		func(id string) error { return errOf(stale.GetGame(t.Context(), &pb.GetGameRequest{GameId: id})) },
		func(id string) error {
			return errOf(stale.Play(t.Context(), &pb.PlayRequest{GameId: id, Moves: servertest.Moves("unmark 0,0")}))
		},
	} {
		id := stale.NewLayout("EEMEE").GameId
		stale.Move(id, "flag 0,0")
		pgtest.Exec(t, database, `DELETE FROM minesweeper_log WHERE seq > 0`)
		other.Move(id, "flag 0,4")
		wantVerdict(t, call(id), tryAgain)
		wantEqual(t, "the board", slashed(stale.Get(id).Board), "EEEEF")
	}
}

func TestExpiryIsSeenEverywhere(t *testing.T) {
	t.Parallel()
	database := pgtest.Any(t).Database(t)
	_, addresses := startReplicas(t, 2, database, "--retention", "1s")
	wantExpiry(t, servertest.Connect(t, addresses...))
	eventually(t, "the game is swept", func() bool { return pgtest.Count(t, database, `SELECT count(*) FROM minesweeper_log`) == 0 })
}

func TestABadDatabaseStopsTheStartAndShowsNoPassword(t *testing.T) {
	t.Parallel()
	cluster := pgtest.Private(t)
	for cause, place := range map[string]string{
		"password authentication failed": strings.Replace(cluster.URL, pgtest.Password, pgtest.Password+"-staple", 1),
		`"elsewhere" does not exist`:     strings.Replace(cluster.URL, "/postgres?", "/elsewhere?", 1),
		"connection refused":             "postgres://ann:" + pgtest.Password + "@" + servertest.FreeAddress(t),
		"not valid":                      "postgresql://ann:" + pgtest.Password + "@127.0.0.1:port",
	} {
		line := wantRefusal(t, 1, cause, "--listen", "127.0.0.1:0", "--store", place)
		wantEqual(t, "the line holds the password", strings.Contains(line, pgtest.Password), false)
	}
}
