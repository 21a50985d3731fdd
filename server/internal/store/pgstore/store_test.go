package pgstore

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/storetest"
)

var quiet = slog.New(slog.DiscardHandler)

func open(t *testing.T, url string) *Store {
	t.Helper()
	s, err := Open(t.Context(), url, quiet)
	servertest.Must(t, err)
	t.Cleanup(func() { servertest.Must(t, s.Close()) })
	return s
}

func add(s *Store, game byte, seq int) error {
	return s.Append([]store.Entry{{Key: store.Key{game}, Seq: seq, Data: []byte{1}, Expires: time.Unix(int64(1+seq), 0)}})[0]
}

// later runs call in the background, and returns a way to wait for its result.
func later(call func() error) func() error {
	result := make(chan error, 1)
	go func() { result <- call() }()
	return func() error { return <-result }
}

func waitFor(t *testing.T, url, event string) {
	t.Helper()
	servertest.Eventually(t, "a connection waits for "+event, func() bool {
		return pgtest.Count(t, url, `SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND '`+event+`' IN (wait_event, wait_event_type)`) > 0
	})
}

func TestSuite(t *testing.T) {
	t.Parallel()
	cluster := pgtest.Any(t)
	storetest.Run(t, func(t *testing.T) func() store.Store {
		// The store must not depend on the database's defaults.
		url := cluster.Database(t)
		pgtest.Exec(t, url, `DO $$ BEGIN
			EXECUTE format('ALTER DATABASE %I SET default_transaction_isolation = serializable', current_database());
		END $$`)
		return func() store.Store {
			s, err := Open(t.Context(), url, quiet)
			servertest.Must(t, err)
			return s
		}
	})
}

func TestTraps(t *testing.T) {
	t.Parallel()
	cluster := pgtest.Any(t)
	for name, test := range map[string]func(*testing.T, string){
		"ReplicasStartTogether":           replicasStartTogether,
		"ANewerSchemaIsRefused":           aNewerSchemaIsRefused,
		"AMoveLeavesTheGamesRowAlone":     aMoveLeavesTheGamesRowAlone,
		"AnAppendUnderWayHoldsOffRemoval": anAppendUnderWayHoldsOffRemoval,
		"NotificationsAreCoalesced":       notificationsAreCoalesced,
		"ARemovalHoldsUpNoOtherGame":      aRemovalHoldsUpNoOtherGame,
		"ASweepLocksALongGameAlone":       aSweepLocksALongGameAlone,
		"OnlyTheFirstSchemaIsUsed":        onlyTheFirstSchemaIsUsed,
		"MissingPrivilegesAreNamed":       missingPrivilegesAreNamed,
		"ThePoolKeepsItsMinimum":          thePoolKeepsItsMinimum,
		"ASilentListenerIsReplaced":       aSilentListenerIsReplaced,
		"ListeningCanBeTurnedOff":         listeningCanBeTurnedOff,
		"AGapIsCorrupt":                   aGapIsCorrupt,
	} {
		t.Run(name, func(t *testing.T) { test(t, cluster.Database(t)) })
	}
}

func replicasStartTogether(t *testing.T, url string) {
	var replicas sync.WaitGroup
	for range 6 {
		replicas.Go(func() {
			if s, err := Open(t.Context(), url, quiet); err != nil || s.Close() != nil {
				t.Error(err)
			}
		})
	}
	replicas.Wait()
}

func aNewerSchemaIsRefused(t *testing.T, url string) {
	open(t, url)
	pgtest.Exec(t, url, `INSERT INTO minesweeper_schema VALUES (99)`)
	if _, err := Open(t.Context(), url, quiet); !errors.Is(err, store.ErrNewerFormat) || !strings.Contains(err.Error(), "version 99") {
		t.Errorf("got %v, want ErrNewerFormat with the version", err)
	}
}

func aMoveLeavesTheGamesRowAlone(t *testing.T, url string) {
	const rowVersion = `SELECT xmin::text::bigint FROM minesweeper_games`
	s := open(t, url)
	servertest.Must(t, add(s, 1, 0))
	before := pgtest.Count(t, url, rowVersion)
	servertest.Must(t, add(s, 1, 1))
	if pgtest.Count(t, url, rowVersion) != before {
		t.Error("the move updated the game's row")
	}
}

// An uncommitted row of the test's own keeps an append waiting, after it has locked its game.
func anAppendUnderWayHoldsOffRemoval(t *testing.T, url string) {
	s := open(t, url)
	servertest.Must(t, add(s, 0, 0))
	blocker, rollBack := pgtest.Connect(t, url)
	_, err := blocker.Exec(t.Context(), `BEGIN; INSERT INTO minesweeper_log SELECT key, NULL, 1, data FROM minesweeper_log`)
	servertest.Must(t, err)
	appended := later(func() error { return add(s, 0, 1) })
	waitFor(t, url, "Lock")

	if swept, err := s.Sweep(t.Context(), time.Unix(1, 0)); swept != 0 || err != nil {
		t.Errorf("swept %d, %v; want the game spared", swept, err)
	}
	deleted := later(func() error { return s.Delete(t.Context(), store.Key{}) })
	servertest.Eventually(t, "the delete waits too", func() bool {
		return pgtest.Count(t, url, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) == 2
	})
	rollBack()
	servertest.Must(t, errors.Join(appended(), deleted()))
	if left := pgtest.Count(t, url, `SELECT count(*) FROM minesweeper_log`); left != 0 {
		t.Errorf("the delete left %d entries behind", left)
	}
}

func notificationsAreCoalesced(t *testing.T, url string) {
	const games = 1000 // far more than one payload holds
	s := open(t, url)
	listener, closeListener := pgtest.Connect(t, url)
	defer closeListener()
	_, err := listener.Exec(t.Context(), "LISTEN "+channel)
	servertest.Must(t, err)
	for seq := range 2 {
		entries := make([]store.Entry, games)
		for i := range entries {
			entries[i] = store.Entry{Key: store.Key{byte(i), byte(i >> 8)}, Seq: seq, Data: []byte{1}}
		}
		servertest.Must(t, errors.Join(s.Append(entries)...))
	}
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
	defer cancel()
	for heard, notifications := 0, 1; heard < games; notifications++ {
		notification, err := listener.WaitForNotification(ctx)
		servertest.Must(t, err)
		heard += len(notification.Payload) / 32
		if notifications > games/10 {
			t.Fatalf("%d notifications for %d games", notifications, heard)
		}
	}
}

// stallRemovals keeps the deletion of a game's entries waiting, as a long one would.
func stallRemovals(t *testing.T, url string, game byte) (release func()) {
	blocker, release := pgtest.Connect(t, url)
	_, err := blocker.Exec(t.Context(), `BEGIN`)
	servertest.Must(t, err)
	_, err = blocker.Exec(t.Context(), `SELECT FROM minesweeper_log WHERE key = $1 AND seq = 0 FOR UPDATE`, uuid(store.Key{game}))
	servertest.Must(t, err)
	return release
}

func aRemovalHoldsUpNoOtherGame(t *testing.T, url string) {
	s := open(t, url)
	servertest.Must(t, errors.Join(add(s, 1, 0), add(s, 2, 0)))
	release := stallRemovals(t, url, 1)
	var deletes sync.WaitGroup
	for range 2 * poolSize {
		deletes.Go(func() { _ = s.Delete(t.Context(), store.Key{1}) }) // all but one find nothing
	}
	waitFor(t, url, "Lock")

	results := s.Append([]store.Entry{{Key: store.Key{1}, Seq: 1, Data: []byte{1}}, {Key: store.Key{2}, Seq: 1, Data: []byte{1}}})
	if want := []error{store.ErrBusy, nil}; !slices.Equal(results, want) {
		t.Errorf("got %v, want %v", results, want)
	}
	if err := add(s, 1, 0); !errors.Is(err, store.ErrConflict) {
		t.Errorf("making the game again: got %v, want ErrConflict", err)
	}
	batcher := store.NewBatcher(s, func(int, time.Duration) { release() })
	if err := batcher.Append(store.Entry{Key: store.Key{1}, Seq: 1, Data: []byte{1}}); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("through the batcher: got %v, want ErrNotFound once the game is gone", err)
	}
	batcher.Close()
	deletes.Wait()
}

func aSweepLocksALongGameAlone(t *testing.T, url string) {
	s := open(t, url)
	long := make([]store.Entry, sweepEntries+1)
	for seq := range long {
		long[seq] = store.Entry{Key: store.Key{1}, Seq: seq, Data: []byte{1}, Expires: time.Unix(1, 0)}
	}
	servertest.Must(t, errors.Join(s.Import(long), add(s, 2, 0), add(s, 2, 1)))
	release := stallRemovals(t, url, 1)
	swept := later(func() error {
		_, err := s.Sweep(t.Context(), time.Unix(1, 0))
		return err
	})
	waitFor(t, url, "Lock")
	if err := add(s, 2, 2); err != nil {
		t.Errorf("a move in the other game that was due: %v", err)
	}
	release()
	servertest.Must(t, swept())
}

func aGapIsCorrupt(t *testing.T, url string) {
	s := open(t, url)
	servertest.Must(t, errors.Join(add(s, 1, 0), add(s, 1, 1), add(s, 1, 2)))
	pgtest.Exec(t, url, `DELETE FROM minesweeper_log WHERE seq = 1`)
	if _, err := s.Read(t.Context(), store.Key{1}, 0); !errors.Is(err, store.ErrCorrupt) {
		t.Errorf("got %v, want ErrCorrupt", err)
	}
}

func TestAWriteThatNoStandbyHasIsNeverAcknowledged(t *testing.T) {
	t.Parallel()
	cluster := pgtest.Private(t)
	s, standby := open(t, cluster.URL), cluster.Standby()
	standby.Crash()

	cancelled := later(func() error { return add(s, 1, 0) })
	waitFor(t, cluster.URL, "SyncRep")
	pgtest.Exec(t, cluster.URL, `SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`)
	if err := cancelled(); !errors.Is(err, store.ErrUnavailable) {
		t.Errorf("after a cancelled wait: got %v, want ErrUnavailable", err)
	}

	if err := add(s, 2, 0); !errors.Is(err, store.ErrUnavailable) {
		t.Errorf("after a timeout: got %v, want ErrUnavailable", err)
	}
	if _, err := s.Read(t.Context(), store.Key{2}, 0); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("reading the write that timed out: got %v, want it still unseen", err)
	}
	for _, err := range []error{add(s, 3, 0), s.Delete(t.Context(), store.Key{1}), s.Ping(t.Context())} {
		if !errors.Is(err, store.ErrUnavailable) {
			t.Errorf("while that commit waits: got %v, want ErrUnavailable", err)
		}
	}
	if waiting := pgtest.Count(t, cluster.URL, `SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'`); waiting != 1 {
		t.Errorf("%d backends wait, want 1", waiting)
	}
	standby.Start()
	servertest.Eventually(t, "the store is back", func() bool { return s.Ping(t.Context()) == nil })
	servertest.Must(t, add(s, 3, 0))
}
