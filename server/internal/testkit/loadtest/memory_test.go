package loadtest

import (
	"fmt"
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

const mebibyte = 1 << 20

func BenchmarkIdleWatcherMemory(b *testing.B) {
	const watchers = 10_000
	server := servertest.Start(b)
	before, _ := server.Memory()
	idleWatchers(b, server, watchers)
	after, _ := server.Memory()
	b.ReportMetric((after-before)/watchers/1000, "KB/watcher")
}

// BenchmarkStalledWatcherMemory goes on until each watcher has had its snapshot, or has been cut off.
func BenchmarkStalledWatcherMemory(b *testing.B) {
	server := servertest.Start(b, "--metrics-listen", "127.0.0.1:0")
	peak, wait := servertest.PlayPastStalledWatchers(b, server, 1000, func() {
		servertest.Eventually(b, "no work waits", func() bool { return server.Metric("minesweeper_waiting_turns") == 0 })
	})
	b.ReportMetric(peak/mebibyte, "peak-MiB")
	b.ReportMetric(wait.Seconds(), "late-watcher-s")
}

// BenchmarkMemoryUnderChurn reports the peak after 1, 4, 7 and 10 cachefuls of games.
func BenchmarkMemoryUnderChurn(b *testing.B) {
	const cacheSize = 64 * mebibyte
	server := servertest.Start(b, fmt.Sprint("--cache-size=", cacheSize), "--metrics-listen", "127.0.0.1:0")
	fill(b, server, 1000)
	gamesPerCache := int(cacheSize / server.Metric("minesweeper_live_game_bytes") * 1000)
	for cachefuls := 1; cachefuls <= 10; cachefuls++ {
		fill(b, server, gamesPerCache)
		if _, peak := server.Memory(); cachefuls%3 == 1 {
			b.ReportMetric(peak/mebibyte, fmt.Sprintf("peak-MiB-at-%02dx", cachefuls))
		}
	}
}
