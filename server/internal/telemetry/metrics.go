// Package telemetry exports Prometheus metrics and OpenTelemetry traces. Neither
// carries anything that a caller sent.
package telemetry

import (
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/grpc/codes"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/games"
)

// Metrics holds the server's metrics. It is safe for concurrent use.
type Metrics struct {
	registry              *prometheus.Registry
	calls                 *prometheus.CounterVec
	latency               *prometheus.HistogramVec
	batchSize, commitTime prometheus.Histogram
}

// NewMetrics returns metrics with a registry of their own.
func NewMetrics() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	create, seconds := promauto.With(m.registry), prometheus.ExponentialBuckets(0.0001, 2, 17)
	m.calls = create.NewCounterVec(prometheus.CounterOpts{
		Name: "minesweeper_calls_total", Help: "Finished calls and streams.",
	}, []string{"method", "code"})
	m.latency = create.NewHistogramVec(prometheus.HistogramOpts{
		Name: "minesweeper_call_duration_seconds", Help: "Time in the handlers of unary calls.", Buckets: seconds,
	}, []string{"method"})
	m.batchSize = create.NewHistogram(prometheus.HistogramOpts{
		Name: "minesweeper_store_batch_size", Help: "Writes that shared one commit.", Buckets: prometheus.ExponentialBuckets(1, 2, 11),
	})
	m.commitTime = create.NewHistogram(prometheus.HistogramOpts{
		Name: "minesweeper_store_commit_duration_seconds", Help: "Time to make one batch durable.", Buckets: seconds,
	})

	// The series of each method start at 0, so that a rate can show its first call.
	for _, unary := range pb.MinesweeperService_ServiceDesc.Methods {
		m.calls.WithLabelValues(unary.MethodName, codes.OK.String())
		m.latency.WithLabelValues(unary.MethodName)
	}
	for _, stream := range pb.MinesweeperService_ServiceDesc.Streams {
		m.calls.WithLabelValues(stream.StreamName, codes.OK.String())
	}
	return m
}

// Finished counts a call of a method that the server has. Those of other services share one label.
func (m *Metrics) Finished(fullMethod string, isStream bool, code codes.Code, took time.Duration) {
	name, isOurs := strings.CutPrefix(fullMethod, "/minesweeper.v1.MinesweeperService/")
	if !isOurs {
		name = "other"
	} else if !isStream {
		m.latency.WithLabelValues(name).Observe(took.Seconds())
	}
	m.calls.WithLabelValues(name, code.String()).Inc()
}

// Committed records one batch of writes.
func (m *Metrics) Committed(entries int, took time.Duration) {
	m.batchSize.Observe(float64(entries))
	m.commitTime.Observe(took.Seconds())
}

// Handler returns the HTTP handler of the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// gauge adds a figure that is read at each scrape.
func (m *Metrics) gauge(name, help string, read func() int) {
	m.registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) }))
}

// AddEmbeddedStore adds the gauges that only the embedded store has.
func (m *Metrics) AddEmbeddedStore(damagedFiles func() int, lastBackup func() time.Time) {
	m.gauge("minesweeper_store_damaged_files", "Files of the store that were found damaged since the start.", damagedFiles)
	m.gauge("minesweeper_store_last_backup_timestamp_seconds", "When the newest backup was taken, or 0.", func() int { return int(lastBackup().Unix()) })
}

// AddSources adds the gauges of the games and of admission. Call it once.
func (m *Metrics) AddSources(cached func() games.Usage, admitted func() admission.Stats) {
	m.gauge("minesweeper_live_games", "Games in memory.", func() int { return cached().Games })
	m.gauge("minesweeper_live_game_bytes", "Estimated memory of the games in memory.", func() int { return cached().Bytes })
	m.gauge("minesweeper_connections", "Open connections.", func() int { return admitted().Conns })
	m.gauge("minesweeper_watchers", "Open streams.", func() int { return admitted().Streams })
	m.gauge("minesweeper_call_memory_bytes", "The part of --call-memory that is in use.", func() int { return admitted().Bytes })
	m.gauge("minesweeper_waiting_turns", "Costly work that waits for the CPU or for memory.", func() int { return admitted().Waiting })
	promauto.With(m.registry).NewCounterFunc(
		prometheus.CounterOpts{Name: "minesweeper_connections_closed_total", Help: "Connections that were closed for the sake of other callers."},
		func() float64 { return float64(admitted().ClosedConns) })
}
