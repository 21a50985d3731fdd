package telemetry_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/stats"

	"github.com/minesweeper/minesweeper/server/internal/telemetry"
)

// traceOneCall traces a call that carries a B3 trace ID, with one variable set. It
// returns what a collector received over HTTP, and the log.
func traceOneCall(t *testing.T, variable, value string) (exported, logged string) {
	var received, log strings.Builder
	collector := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(&received, r.Body)
		if r.ProtoMajor == 2 {
			w.Header().Set("Content-Type", "application/grpc")
			w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
			_, _ = w.Write(make([]byte, 5)) // an empty message
		}
	}))
	collector.Config.Protocols = new(http.Protocols)
	collector.Config.Protocols.SetHTTP1(true)
	collector.Config.Protocols.SetUnencryptedHTTP2(true)
	collector.Start()
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
	t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf")
	t.Setenv(variable, value)

	traces, stop, err := telemetry.StartTraces(t.Context(), "v1", slog.New(slog.NewTextHandler(&log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	if traces != nil {
		ctx := metadata.NewIncomingContext(t.Context(), metadata.Pairs("b3", strings.Repeat("41", 16)+"-"+strings.Repeat("42", 8)+"-1"))
		traces.HandleRPC(traces.TagRPC(ctx, &stats.RPCTagInfo{FullMethodName: "/Service/Method"}), &stats.End{})
	}
	stop()
	collector.Close()
	return received.String(), log.String()
}

func TestTheStandardVariablesApply(t *testing.T) {
	const span, callersTraceID = "Service/Method", "AAAAAAAAAAAAAAAA"
	// An empty want means that there is to be nothing at all.
	for _, test := range []struct{ variable, value, wantExported, wantLogged string }{
		{"OTEL_TRACES_EXPORTER", "otlp", span, ""},
		{"OTEL_TRACES_EXPORTER", "none", "", ""},
		{"OTEL_TRACES_EXPORTER", "zipkin", span, "value=zipkin"},
		{"OTEL_SDK_DISABLED", "TRUE", "", ""},
		{"OTEL_SDK_DISABLED", "1", span, "OTEL_SDK_DISABLED"},
		{"OTEL_PROPAGATORS", "tracecontext,b3", callersTraceID, ""},
		{"OTEL_PROPAGATORS", "pigeon", span, "pigeon"},
		{"OTEL_EXPORTER_OTLP_PROTOCOL", "http/json", span, "using=grpc"},
		{"OTEL_EXPORTER_OTLP_TIMEOUT", "5s", span, "OTEL_EXPORTER_OTLP_TIMEOUT"},
		{"OTEL_RESOURCE_ATTRIBUTES", "region=north,", "north", "missing value"},
	} {
		t.Run(test.variable+"="+test.value, func(t *testing.T) {
			exported, logged := traceOneCall(t, test.variable, test.value)
			if !strings.Contains(exported, test.wantExported) || test.wantExported == "" && exported != "" {
				t.Errorf("exported %q, want %q", exported, test.wantExported)
			}
			if !strings.Contains(logged, test.wantLogged) || test.wantLogged == "" && logged != "" {
				t.Errorf("logged %q, want %q", logged, test.wantLogged)
			}
		})
	}
}
