package pebblestore

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/minesweeper/minesweeper/server/internal/gamelog"
	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/testkit/storetest"
)

var quiet = slog.New(slog.DiscardHandler)

func open(t *testing.T, options Options) *Store {
	t.Helper()
	options.Log = cmp.Or(options.Log, quiet)
	s, err := Open(options)
	check(t, err, nil)
	return s
}

// A testLog keeps what a store logs.
type testLog struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *testLog) logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (l *testLog) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

// wantOnly wants one line that contains text, or no line if text is empty.
func (l *testLog) wantOnly(t *testing.T, text string) {
	t.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	if got := l.text.String(); strings.Count(got, "\n") != min(len(text), 1) || !strings.Contains(got, text) {
		t.Errorf("want only %q in the log:\n%s", text, got)
	}
}

// eventually is servertest.Eventually, which this package's tests cannot import.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func check(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// key spreads games evenly over all keys, as hashing does.
func key(game int) store.Key {
	hash := sha256.Sum256(fmt.Append(nil, game))
	return store.Key(hash[:])
}

// add appends size seeded random bytes, which no compression shrinks.
func add(s *Store, game, seq, size int) error {
	entry := store.Entry{Key: key(game), Seq: seq, Data: make([]byte, size), Expires: expiry(game)}
	_, _ = rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, game, seq))).Read(entry.Data)
	return s.Append([]store.Entry{entry})[0]
}

// expiry is far off, and in the order of the games.
func expiry(game int) time.Time { return time.Unix(4_000_000_000+int64(game), 0) }

// addGames adds an entry to each of the games from first until end.
func addGames(t *testing.T, s *Store, first, end, seq, size int) {
	t.Helper()
	for game := first; game < end; game++ {
		check(t, add(s, game, seq, size), nil)
	}
}

// countGames counts the games before end by the length of their logs, with 0 for those
// that are not found and -1 for damaged ones.
func countGames(t *testing.T, s store.Store, end int) map[int]int {
	t.Helper()
	counts := map[int]int{}
	for game := range end {
		log, err := store.ReadAll(t.Context(), s, key(game))
		switch {
		case errors.Is(err, store.ErrCorrupt):
			counts[-1]++
		case err == nil:
			counts[len(log)]++
		default:
			t.Fatal(err)
		}
	}
	return counts
}

func wantGames(t *testing.T, s store.Store, end int, want map[int]int) {
	t.Helper()
	if got := countGames(t, s, end); !maps.Equal(got, want) {
		t.Errorf("games by length: got %v, want %v", got, want)
	}
}

func wantFull(t *testing.T, err error, limit string) {
	t.Helper()
	if full, ok := errors.AsType[*gamelog.LimitError](err); !ok || full.Limit != limit {
		t.Fatalf("got %v, want a LimitError on %s", err, limit)
	}
}

func TestSuite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) func() store.Store {
		dir := t.TempDir()
		return func() store.Store { return open(t, Options{Dir: dir}) }
	})
}

func TestOnlyANewerStoreIsRefused(t *testing.T) {
	t.Parallel()
	options := Options{FS: vfs.NewMem(), Log: quiet}
	s := open(t, options)
	check(t, errors.Join(add(s, 1, 0, 10), s.db.Set(formatKey, []byte("1"), pebble.Sync), s.Close()), nil)

	s = open(t, options)
	wantGames(t, s, 2, map[int]int{0: 1, 1: 1})
	marker, err := s.get(formatKey)
	check(t, err, nil)
	if string(marker) != fmt.Sprint(store.Format) {
		t.Errorf("the marker says format %s, want %d", marker, store.Format)
	}

	newer := fmt.Sprint(store.Format + 1)
	check(t, errors.Join(s.db.Set(formatKey, []byte(newer), pebble.Sync), s.Close()), nil)
	_, err = Open(options)
	if !errors.Is(err, store.ErrNewerFormat) || !strings.Contains(err.Error(), "it has format "+newer) {
		t.Errorf("got %v, want a refusal that names format %s", err, newer)
	}
}

func TestAStuckWriteFailsThePing(t *testing.T) {
	t.Parallel()
	var stuck sync.RWMutex
	s := open(t, Options{FS: errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if op.Kind == errorfs.OpFileSyncData {
			stuck.RLock()
			defer stuck.RUnlock()
		}
		return nil
	}))})
	stuck.Lock()
	added := make(chan error)
	go func() { added <- add(s, 1, 0, 10) }()
	eventually(t, "the ping fails", func() bool { return errors.Is(s.Ping(t.Context()), store.ErrUnavailable) })
	stuck.Unlock()
	check(t, errors.Join(<-added, s.Ping(t.Context()), s.Close()), nil)
}
