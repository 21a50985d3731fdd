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

// BenchmarkStalledWatcherMemory goes on until the server has cut off all but a few.
func BenchmarkStalledWatcherMemory(b *testing.B) {
	server := servertest.Start(b, "--metrics-listen", "127.0.0.1:0")
	peak, wait := servertest.PlayPastStalledWatchers(b, server, 1000, func() {
		for left := 900.0; left > 0; left -= 100 {
			servertest.Eventually(b, "more are cut off", func() bool { return server.Metric("minesweeper_watchers") < left })
		}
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
