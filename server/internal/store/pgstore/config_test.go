package pgstore

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"net"
	neturl "net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	for _, rest := range []string{
		"user:hunter%zz@db/games", "user:1/hunter@db/games", "user:x@hunter@db/games", "user:1?hunter=@db/games",
		"db?password=x@hunter", "user:hunter@db/games?listen=maybe",
	} {
		if _, _, err := parseURL("postgres://" + rest); err == nil || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s: got %v", rest, err)
		}
	}
}

func TestAQueryMayHoldAnAtSign(t *testing.T) {
	for _, url := range []string{"postgres://db/games?user=ann@example", "postgres://bob@db?user=ann@example"} {
		config, _, err := parseURL(url)
		servertest.Must(t, err)
		if conn := config.ConnConfig; conn.Host != "db" || conn.User != "ann@example" {
			t.Errorf("%s: got user %q on %q", url, conn.User, conn.Host)
		}
	}
}

func onlyTheFirstSchemaIsUsed(t *testing.T, url string) {
	servertest.Must(t, add(open(t, url), 1, 0))
	pgtest.Exec(t, url, `CREATE SCHEMA staging; CREATE SCHEMA "Test"`)
	wantSchema := func(path, wantLogged string, wantGames int) *Store {
		t.Helper()
		var log strings.Builder
		s, err := Open(t.Context(), pgtest.With(t, url, "search_path", path), slog.New(slog.NewTextHandler(&log, nil)))
		servertest.Must(t, err)
		t.Cleanup(func() { servertest.Must(t, s.Close()) })
		keys, err := s.Keys(t.Context(), store.Key{}, 10)
		if err != nil || len(keys) != wantGames || !strings.Contains(log.String(), wantLogged) {
			t.Errorf("%s: got %d games, %v and %q; want %d and %q", path, len(keys), err, &log, wantGames, wantLogged)
		}
		return s
	}
	wantSchema("missing,public", `may not use it" schema=public`, 1)
	public := wantSchema("staging,public", `name only one schema" schema=public`, 1)

	servertest.Must(t, public.Delete(t.Context(), store.Key{1}))
	wantSchema(`"Test",public`, `"using PostgreSQL" schema=Test`, 0)
	staging := wantSchema("staging,public", `"using PostgreSQL" schema=staging`, 0)
	servertest.Must(t, errors.Join(add(staging, 2, 0), add(staging, 3, 0), add(open(t, url), 1, 0)))
	wantSchema("staging,public", `"using PostgreSQL" schema=staging`, 2)
}

func missingPrivilegesAreNamed(t *testing.T, url string) {
	open(t, url)
	role := "minesweeper_test_" + strings.ToLower(rand.Text())
	pgtest.Exec(t, url, `CREATE ROLE `+role+`; GRANT SELECT ON minesweeper_schema TO `+role)
	t.Cleanup(func() { pgtest.Exec(t, url, `DROP OWNED BY `+role+`; DROP ROLE `+role) })
	s := open(t, pgtest.With(t, url, "role", role))

	err := s.CheckPrivileges(t.Context())
	if err == nil || !strings.Contains(err.Error(), "GRANT UPDATE ON minesweeper_games TO "+role) {
		t.Fatalf("got %v, want the missing grants", err)
	}
	_, grants, _ := strings.Cut(err.Error(), "run: ")
	pgtest.Exec(t, url, grants)
	servertest.Must(t, errors.Join(s.CheckPrivileges(t.Context()), add(s, 1, 0), add(s, 1, 1), add(s, 2, 0)))
	_, err = s.Sweep(t.Context(), time.Unix(1, 0))
	servertest.Must(t, errors.Join(err, s.Delete(t.Context(), store.Key{1})))
}

func thePoolKeepsItsMinimum(t *testing.T, url string) {
	const minimum = poolSize + 1
	s := open(t, pgtest.With(t, pgtest.With(t, url, "pool_min_conns", "9"), "pool_health_check_period", "20ms"))
	for range 2 {
		servertest.Eventually(t, "the pool is filled", func() bool { return s.pool.Stat().IdleConns() == minimum })
		s.pool.Reset()
	}
}

func listeningCanBeTurnedOff(t *testing.T, url string) {
	ctx, cancel := context.WithTimeout(t.Context(), servertest.Patience)
	defer cancel()
	open(t, pgtest.With(t, url, "listen", "off")).Listen(ctx, nil)
	if ctx.Err() != nil {
		t.Error("the store listened")
	}
}

// A silencer is a proxy that can make its open connections drop all data, without closing them.
type silencer struct{ generation atomic.Int32 }

func (s *silencer) serve(listener net.Listener, target string) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial("tcp", target)
		if err != nil {
			return
		}
		go s.forward(client, server)
		go s.forward(server, client)
	}
}

func (s *silencer) forward(from io.Reader, to io.WriteCloser) {
	defer func() { _ = to.Close() }()
	generation, buffer := s.generation.Load(), make([]byte, 4096)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if s.generation.Load() == generation {
			_, _ = to.Write(buffer[:n])
		}
	}
}

func aSilentListenerIsReplaced(t *testing.T, url string) {
	address, err := neturl.Parse(url)
	servertest.Must(t, err)
	proxy, listener := &silencer{}, servertest.Listen(t, "127.0.0.1:0")
	defer func() { _ = listener.Close() }()
	go proxy.serve(listener, address.Host)
	address.Host = listener.Addr().String()

	writer, s := open(t, url), open(t, address.String())
	s.pool.Reset() // only the listening connection is to be silenced
	s.heartbeat = 300 * time.Millisecond
	var (
		heard     atomic.Int32
		listening sync.WaitGroup
	)
	ctx, cancel := context.WithCancel(t.Context())
	listening.Go(func() { s.Listen(ctx, func(key store.Key) { heard.Store(int32(key[0])) }) })
	defer listening.Wait()
	defer cancel()
	for _, game := range []byte{1, 2} {
		servertest.Eventually(t, "the listener hears of a game", func() bool {
			writer.announce(store.Key{game})
			return heard.Load() == int32(game)
		})
		proxy.generation.Add(1)
	}
}
