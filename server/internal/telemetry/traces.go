package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc/filters"
	"go.opentelemetry.io/contrib/propagators/autoprop"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"
	"google.golang.org/grpc/stats"
)

// StartTraces returns a handler that makes a span of each call, and a function that sends the
// spans that are left. The handler is nil unless the environment names an OTLP endpoint,
// because it costs much even when its spans go nowhere.
//
// It follows the standard OTEL_* environment variables. As their specification asks, a value
// that makes no sense is logged and then ignored.
func StartTraces(ctx context.Context, version string, log *slog.Logger) (handler stats.Handler, stop func(), err error) {
	if otlpSetting("ENDPOINT") == "" || !tracesEnabled(log) {
		return nil, func() {}, nil
	}
	otel.SetLogger(logr.FromSlogHandler(log.Handler()))
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("OpenTelemetry reports a problem", "error", err) }))
	exporter, err := otlptrace.New(ctx, newClient(log))
	if err != nil {
		return nil, nil, err
	}
	// The provider reads the environment too, and reports what is wrong with it.
	service, _ := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "minesweeper"), attribute.String("service.version", version)),
		resource.WithFromEnv())
	provider := trace.NewTracerProvider(trace.WithBatcher(exporter), trace.WithResource(service))
	stop = func() {
		if err := provider.Shutdown(context.WithoutCancel(ctx)); err != nil {
			otel.Handle(err)
		}
	}
	return otelgrpc.NewServerHandler(
		otelgrpc.WithTracerProvider(provider),
		otelgrpc.WithPropagators(autoprop.NewTextMapPropagator(propagation.TraceContext{})),
		otelgrpc.WithFilter(filters.Not(filters.HealthCheck())),
	), stop, nil
}

// tracesEnabled reads the two switches that Go's SDK leaves to the program.
func tracesEnabled(log *slog.Logger) bool {
	return choose(log, "OTEL_SDK_DISABLED", os.Getenv("OTEL_SDK_DISABLED"), "false", "true") == "false" &&
		choose(log, "OTEL_TRACES_EXPORTER", os.Getenv("OTEL_TRACES_EXPORTER"), "otlp", "none") == "otlp"
}

func newClient(log *slog.Logger) otlptrace.Client {
	if choose(log, "OTEL_EXPORTER_OTLP_PROTOCOL", otlpSetting("PROTOCOL"), "grpc", "http/protobuf") == "grpc" {
		return otlptracegrpc.NewClient()
	}
	return otlptracehttp.NewClient()
}

// choose returns the choice that a variable's value names, in any case. The first
// choice is the default.
func choose(log *slog.Logger, variable, value string, choices ...string) string {
	choice := cmp.Or(strings.ToLower(strings.TrimSpace(value)), choices[0])
	if slices.Contains(choices, choice) {
		return choice
	}
	log.Warn("ignoring an unknown value", "variable", variable, "value", value, "choices", choices, "using", choices[0])
	return choices[0]
}

func otlpSetting(name string) string {
	return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
}
