package overload_test

import (
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/testkit/overload"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const mebibyte = 1 << 20

// eachCase calls run for each load on each listener that can take it.
func eachCase(run func(name string, c overload.Case, overHTTP bool)) {
	for _, c := range overload.Cases {
		if !c.OnlyHTTP {
			run(c.Name+"/gRPC", c, false)
		}
		if !c.OnlyGRPC {
			run(c.Name+"/HTTP", c, true)
		}
	}
}

// TestOthersAreServedInBoundedMemory gives each case several times the memory that it allows.
func TestOthersAreServedInBoundedMemory(t *testing.T) {
	eachCase(func(name string, c overload.Case, overHTTP bool) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flags := append([]string{"--max-watchers", "2000"}, servertest.SmallMemory...)
			result := c.Run(t, overload.Options{Calls: c.FewCalls, HTTP: overHTTP, Linger: 200 * time.Millisecond, Flags: flags})
			servertest.WantSmallMemory(t, result.PeakBytes)
		})
	})
}

// BenchmarkOverload runs each case at its full size, on default limits. formula-MiB is the
// bound of docs/operations.md for the connections and streams that were open, and no unary call.
func BenchmarkOverload(b *testing.B) {
	eachCase(func(name string, c overload.Case, overHTTP bool) {
		b.Run(name, func(b *testing.B) {
			linger := 2 * time.Second
			if c.MustServe {
				linger = 0
			}
			result := c.Run(b, overload.Options{Calls: c.Calls, HTTP: overHTTP, Linger: linger})
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(result.PeakBytes/mebibyte, "peak-MiB")
			b.ReportMetric(752+(80*result.Streams+256*result.Connections)/1024, "formula-MiB")
			b.ReportMetric(result.MoveP99.Seconds()*1000, "move-p99-ms")
			b.ReportMetric(result.SlowestSolve.Seconds()*1000, "slowest-solve-ms")
			b.ReportMetric(result.Newcomer.Seconds()*1000, "newcomer-ms")
		})
	})
}
