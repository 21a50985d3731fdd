package store_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/store/pebblestore"
	"github.com/minesweeper/minesweeper/server/internal/store/pgstore"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// recordSize is that of a single move with a request ID.
const recordSize = 56

var (
	quiet   = slog.New(slog.DiscardHandler)
	expires = time.Now().Add(time.Hour).Truncate(time.Second)
)

func openPebble(b *testing.B) store.Store {
	s, err := pebblestore.Open(pebblestore.Options{Dir: b.TempDir(), Log: quiet})
	servertest.Must(b, err)
	b.Cleanup(func() { servertest.Must(b, s.Close()) })
	return s
}

// onBothStores runs a benchmark with a way to open new, empty stores of each kind.
func onBothStores(b *testing.B, run func(b *testing.B, open func(*testing.B) store.Store)) {
	b.Run("embedded", func(b *testing.B) { run(b, openPebble) })
	b.Run("PostgreSQL", func(b *testing.B) {
		cluster := pgtest.Any(b)
		run(b, func(b *testing.B) store.Store {
			s, err := pgstore.Open(b.Context(), cluster.Database(b), quiet)
			servertest.Must(b, err)
			b.Cleanup(func() { servertest.Must(b, s.Close()) })
			return s
		})
	})
}

func record(key store.Key, seq int, expires time.Time) store.Entry {
	data := make([]byte, recordSize)
	_, _ = rand.Read(data)
	return store.Entry{Key: key, Seq: seq, Data: data, Expires: expires}
}

// addGames adds games of one length, and returns the key of the last.
func addGames(b *testing.B, s store.Store, games, length int) (key store.Key) {
	entries := make([]store.Entry, 0, games*length)
	for range games {
		_, _ = rand.Read(key[:])
		for seq := range length {
			entries = append(entries, record(key, seq, expires))
		}
	}
	for some := range slices.Chunk(entries, 10_000) {
		servertest.Must(b, s.Import(some))
	}
	return key
}

// BenchmarkAppend reports what one synced append costs the process, with 64 callers that
// each play games of 200 moves through the batcher. Flushes and compactions are included.
func BenchmarkAppend(b *testing.B) {
	const callers, gamesEach, length = 64, 80, 200
	const appends = callers * gamesEach * length
	var (
		commits       int
		running       sync.WaitGroup
		before, after runtime.MemStats
	)
	batcher := store.NewBatcher(openPebble(b), func(int, time.Duration) { commits++ })
	runtime.ReadMemStats(&before)
	cpu := servertest.CPU(b, os.Getpid())
	for range callers {
		running.Go(func() {
			entry := record(store.Key{}, 0, expires)
			for i := range gamesEach * length {
				entry.Seq = i % length
				if entry.Seq == 0 {
					_, _ = rand.Read(entry.Key[:])
				}
				_, _ = rand.Read(entry.Data)
				if err := batcher.Append(entry); err != nil {
					b.Error(err)
					return
				}
			}
		})
	}
	running.Wait()
	batcher.Close()
	runtime.ReadMemStats(&after)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(servertest.CPU(b, os.Getpid())-cpu)/appends, "cpu-ns/append")
	b.ReportMetric(float64(after.Mallocs-before.Mallocs)/appends, "allocs/append")
	b.ReportMetric(appends/float64(commits), "appends/commit")
}

// slowestBeside repeats a call while work runs, and returns the slowest in milliseconds.
func slowestBeside(b *testing.B, work, call func() error) float64 {
	done := make(chan error, 1)
	go func() { done <- work() }()
	var slowest time.Duration
	for {
		began := time.Now()
		servertest.Must(b, call())
		slowest = max(slowest, time.Since(began))
		select {
		case err := <-done:
			servertest.Must(b, err)
			return slowest.Seconds() * 1000
		default:
		}
	}
}

// BenchmarkBesideALongGame pages through a game of 50,000 records and one of 500,000, and reports
// the ratio of their best times a record. It then reports the slowest read of a small game while
// the longer is read by four callers, and the slowest synced move while one of that length is
// deleted or swept. The baseline is the slowest of such calls in an idle second.
func BenchmarkBesideALongGame(b *testing.B) {
	const short, long = 50_000, 500_000
	onBothStores(b, func(b *testing.B, open func(*testing.B) store.Store) {
		s, ctx := open(b), b.Context()
		shortKey, longKey := addGames(b, s, 1, short), addGames(b, s, 1, long)
		read := func(key store.Key, length int) error {
			for from := 0; from < length; {
				page, err := s.Read(ctx, key, from)
				if len(page) == 0 {
					return fmt.Errorf("nothing from entry %d on: %w", from, err)
				}
				from += len(page)
			}
			return nil
		}
		perRecord := func(key store.Key, length int) float64 {
			best := time.Hour
			for range 3 {
				began := time.Now()
				servertest.Must(b, read(key, length))
				best = min(best, time.Since(began))
			}
			return float64(best) / float64(length)
		}
		shortCost, longCost := perRecord(shortKey, short), perRecord(longKey, long)
		b.ReportMetric(longCost, "read-ns/record")
		b.ReportMetric(longCost/shortCost, "read-long/short")

		small, moves := store.Key{1}, 0
		move := func() error {
			moves++
			return s.Append([]store.Entry{record(small, moves-1, time.Time{})})[0]
		}
		readSmall := func() error { return read(small, 1) }
		idle := func() error {
			time.Sleep(time.Second)
			return nil
		}
		readLong := func() error {
			results := make(chan error)
			for range 4 {
				go func() { results <- read(longKey, long) }()
			}
			return errors.Join(<-results, <-results, <-results, <-results)
		}
		servertest.Must(b, move())
		b.ReportMetric(slowestBeside(b, idle, readSmall), "idle:read-max-ms")
		b.ReportMetric(slowestBeside(b, readLong, readSmall), "reading:read-max-ms")
		b.ReportMetric(slowestBeside(b, idle, move), "idle:move-max-ms")
		b.ReportMetric(slowestBeside(b, func() error { return s.Delete(ctx, longKey) }, move), "deleting:move-max-ms")
		addGames(b, s, 1, long)
		b.ReportMetric(slowestBeside(b, func() error { return sweep(ctx, s, 2) }, move), "sweeping:move-max-ms")
	})
}

func sweep(ctx context.Context, s store.Store, want int) error {
	swept, err := s.Sweep(ctx, expires)
	if err == nil && swept != want {
		return fmt.Errorf("swept %d games, want %d", swept, want)
	}
	return err
}

// BenchmarkCopy copies from an embedded store, as migrate-store does, to an empty one of
// each kind. It reports the records a second of one long game, and their ratio to those of
// as many records in games of 50.
func BenchmarkCopy(b *testing.B) {
	onBothStores(b, func(b *testing.B, open func(*testing.B) store.Store) {
		rate := func(games, length int) float64 {
			from, to := openPebble(b), open(b)
			addGames(b, from, games, length)
			began := time.Now()
			tally, err := store.Copy(b.Context(), from, to, func(store.Tally) {})
			if err != nil || tally.Copied != games {
				b.Fatalf("copied %d of %d games: %v", tally.Copied, games, err)
			}
			return float64(tally.Entries) / time.Since(began).Seconds()
		}
		for _, records := range []int{50_000, 500_000} {
			short, long := rate(records/50, 50), rate(1, records)
			b.ReportMetric(long, fmt.Sprint(records, ":records/s"))
			b.ReportMetric(long/short, fmt.Sprint(records, ":long/short"))
		}
	})
}
