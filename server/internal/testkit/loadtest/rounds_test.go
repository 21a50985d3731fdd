package loadtest

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// Each benchmark runs its own rounds, so use -benchtime 1x.
const (
	rounds    = 7
	roundTime = 2 * time.Second
)

// A contender is one way to do the work. A round of it returns its rate.
type contender struct {
	name  string
	round func() float64
}

// compare takes the contenders in turn, after a round to warm up, so that noise
// falls on all alike. It reports their mean rates, and returns a function that
// reports one's divided by another's.
func compare(b *testing.B, unit string, contenders ...contender) (ratio func(of, to string)) {
	rates := map[string]float64{}
	for round := range 1 + rounds {
		for _, c := range contenders {
			rate := c.round()
			if round > 0 {
				rates[c.name] += rate / rounds
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	for name, rate := range rates {
		b.ReportMetric(rate, name+":"+unit)
	}
	return func(of, to string) { b.ReportMetric(rates[of]/rates[to], of+"/"+to) }
}

func percentile[T cmp.Ordered](values []T, percent int) T {
	return slices.Sorted(slices.Values(values))[len(values)*percent/100]
}

func reportLatency(b *testing.B, name string, latencies []time.Duration) {
	for _, percent := range []int{50, 99} {
		b.ReportMetric(percentile(latencies, percent).Seconds()*1000, fmt.Sprintf("%s:p%d-ms", name, percent))
	}
}

// connect returns a client with four connections, spread over the servers.
func connect(b *testing.B, servers ...*servertest.Server) servertest.Client {
	conns := make([]*grpc.ClientConn, 4)
	for i := range conns {
		conns[i] = servertest.Dial(b, servers[i%len(servers)].Addr, grpc.WithStaticStreamWindowSize(1<<20), grpc.WithStaticConnWindowSize(4<<20))
	}
	return servertest.Over(b, conns...)
}

// driven returns a contender that is a load on some servers. It reports its latencies.
func driven(b *testing.B, name string, batch int, servers ...*servertest.Server) contender {
	var latencies []time.Duration
	c := connect(b, servers...)
	return contender{name, func() float64 {
		result, err := Load{Batch: batch, Time: roundTime}.Run(b.Context(), c)
		servertest.Must(b, err)
		latencies = append(latencies, result.Latencies...)
		reportLatency(b, name, latencies)
		return result.Rate()
	}}
}

func startNoop(b *testing.B) *servertest.Server {
	return servertest.StartProgram(b, "server/internal/testkit/loadtest/noop")
}
