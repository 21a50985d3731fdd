package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/api"
	"github.com/minesweeper/minesweeper/server/internal/games"
	"github.com/minesweeper/minesweeper/server/internal/telemetry"
	"github.com/minesweeper/minesweeper/server/internal/transport"
	"github.com/minesweeper/minesweeper/server/internal/tuning"
	"github.com/minesweeper/minesweeper/server/internal/web"
)

// Run serves until ctx ends, and for the shutdown delay. Three quarters of the shutdown
// timeout then go to calls under way, and most of the rest to closing the store. What was
// acknowledged is already durable, so it is safe to leave behind whatever has not closed by then.
// If it fails to start, it leaves its listeners to the end of the process.
func (c *serveCommand) Run(ctx context.Context, log *slog.Logger) (err error) {
	context.AfterFunc(ctx, func() {
		time.Sleep(c.ShutdownDelay + c.ShutdownTimeout/10*9)
		log.Warn("stopping at the deadline, with some things still open")
		os.Exit(0)
	})
	host := hostLimits()
	limits := c.resolveLimits(host)
	tuning.Collector(host.memory)
	tuning.SpareThreads()
	config, err := c.transportConfig(limits, log)
	if err != nil {
		return err
	}
	grpcListener, err := listen("--listen", c.Listen)
	if err != nil {
		return err
	}
	httpListener, err := listen("--http-listen", c.HTTPListen)
	if err != nil {
		return err
	}
	metricsListener, err := listen("--metrics-listen", c.MetricsListen)
	if err != nil {
		return err
	}
	traces, stopTraces, err := telemetry.StartTraces(ctx, version(), log)
	if err != nil {
		return err
	}
	defer stopTraces()
	config.Traces = traces

	var serving atomic.Pointer[transport.Server]
	onCommit := func(int, time.Duration) {}
	if metricsListener != nil {
		config.Metrics = telemetry.NewMetrics()
		onCommit = config.Metrics.Committed
		ready := func() bool { return serving.Load() != nil && serving.Load().Ready() }
		c.serveMetrics(metricsListener, config.Metrics.Handler(), ready, log)
	}

	kept, err := c.openStoreToServe(ctx, config.Metrics, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, kept.Close()) }()
	config.Ping = kept.Ping

	manager := games.NewManager(games.Config{
		Store: kept, Retention: c.Retention, CacheSize: limits.cacheSize,
		Scheduler: api.Scheduler{}, OnCommit: onCommit, Log: log,
	})
	defer manager.Close()
	config.Service = api.NewService(manager, c.MaxCells)

	server := transport.NewServer(config)
	if metricsListener != nil {
		config.Metrics.AddSources(manager.Cached, config.Admission.Stats)
		log.Info("exporting metrics", "url", "http://"+metricsListener.Addr().String()+"/metrics")
	}
	serving.Store(server)
	limits.log(log, host)
	if httpListener != nil {
		c.warnIfOpen(httpListener, log)
		log.Info("taking HTTP calls", "addr", httpListener.Addr().String())
		if config.Page != nil {
			log.Info("play in a browser", "url", c.pageURL(httpListener))
		}
	}
	c.warnIfOpen(grpcListener, log)
	log.Info("serving", "addr", grpcListener.Addr().String(), "version", version())
	return server.Serve(ctx, grpcListener, httpListener, c.ShutdownTimeout/4*3)
}

// transportConfig returns the part of the configuration that says who may call, and how much.
func (c *serveCommand) transportConfig(limits limits, log *slog.Logger) (config transport.Config, err error) {
	config = transport.Config{PublicPlay: c.PublicPlay, MaxConnectionAge: c.MaxConnectionAge, ShutdownDelay: c.ShutdownDelay, Log: log}
	for _, origin := range c.CORSOrigin {
		config.CORSOrigins = append(config.CORSOrigins, asBrowsersWriteIt(origin))
	}
	if !c.NoPage {
		config.Page = web.Handler()
	}
	if c.TLSCert != "" {
		config.TLS, err = transport.NewTLS(c.TLSCert, c.TLSKey, c.TLSClientCA, log)
		if err != nil {
			return config, fmt.Errorf("cannot set up TLS: %w", err)
		}
	}
	admitting := admission.Config{Memory: limits.callMemory, MaxCalls: limits.calls, MaxStreams: limits.streams, MaxConns: limits.conns, Log: log}
	if c.TokenFile != "" {
		admitting.Tokens, err = admission.LoadTokens(c.TokenFile)
		if err != nil {
			return config, fmt.Errorf("--token-file: %w", err)
		}
	}
	config.Admission = admission.New(admitting)
	return config, nil
}

// listen returns nil if the address is empty.
func listen(flag, address string) (net.Listener, error) {
	if address == "" {
		return nil, nil
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

// pageURL returns an address that a browser on this machine can open.
func (c *serveCommand) pageURL(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	if c.TLSCert != "" {
		return "https://" + address.String() + "/"
	}
	return "http://" + address.String() + "/"
}

func (c *serveCommand) warnIfOpen(listener net.Listener, log *slog.Logger) {
	address := listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() && c.TLSCert == "" && c.TokenFile == "" {
		log.Warn("listening beyond loopback with neither TLS nor tokens; see --tls-cert and --token-file", "listen", address.String())
	}
}
