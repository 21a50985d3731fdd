package overload_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/testkit/overload"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

const mebibyte = 1 << 20

var transports = map[bool]string{false: "gRPC", true: "HTTP"}

// TestMemoryStaysBounded gives each case several times the memory that it allows.
func TestMemoryStaysBounded(t *testing.T) {
	for _, c := range overload.Cases {
		for _, overHTTP := range []bool{false, true} {
			t.Run(c.Name+"/"+transports[overHTTP], func(t *testing.T) {
				t.Parallel()
				result := c.Run(t, overload.Options{Calls: c.FewCalls, HTTP: overHTTP, Linger: 300 * time.Millisecond, Flags: servertest.SmallMemory})
				servertest.WantSmallMemory(t, result.PeakBytes)
			})
		}
	}
}

// BenchmarkOverload runs each case at its full size, on default limits, beside a player
// on another connection who makes a move and a small solve every 20 ms.
func BenchmarkOverload(b *testing.B) {
	for _, c := range overload.Cases {
		for _, overHTTP := range []bool{false, true} {
			b.Run(fmt.Sprint(c.Name, "/", transports[overHTTP]), func(b *testing.B) {
				linger := 4 * time.Second
				if c.MustServe {
					linger = 0
				}
				result := c.Run(b, overload.Options{Calls: c.Calls, HTTP: overHTTP, Solve: true, Linger: linger})
				b.ReportMetric(result.PeakBytes/mebibyte, "peak-MiB")
				b.ReportMetric(result.SlowestMove.Seconds(), "slowest-move-s")
				b.ReportMetric(result.SlowestSolve.Seconds(), "slowest-solve-s")
			})
		}
	}
}
