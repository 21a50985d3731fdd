package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
	"github.com/minesweeper/minesweeper/server/internal/api"
	"github.com/minesweeper/minesweeper/server/internal/games"
	"github.com/minesweeper/minesweeper/server/internal/telemetry"
	"github.com/minesweeper/minesweeper/server/internal/transport"
	"github.com/minesweeper/minesweeper/server/internal/tuning"
	"github.com/minesweeper/minesweeper/server/internal/web"
)

// Run serves until ctx ends. Three quarters of the shutdown timeout go to calls under
// way, and most of the rest to closing the store. What was acknowledged is already
// durable, so it is safe to leave behind whatever has not closed by then.
func (c *serveCommand) Run(ctx context.Context, log *slog.Logger) error {
	tuning.Collector()
	stopped := make(chan error, 1)
	go func() { stopped <- c.serve(ctx, log, c.ShutdownTimeout/4*3) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	log.Info("stopping")
	select {
	case err := <-stopped:
		return err
	case <-time.After(c.ShutdownTimeout / 10 * 9):
		log.Warn("stopping at the deadline, with some things still open")
		return nil
	}
}

// serve leaves its listeners to the end of the process if it fails to start.
func (c *serveCommand) serve(ctx context.Context, log *slog.Logger, grace time.Duration) (err error) {
	config, err := c.transportConfig(log)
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
	traces, err := telemetry.StartTraces(ctx, version(), log)
	if err != nil {
		return err
	}
	defer traces.Close(context.WithoutCancel(ctx))
	config.Traces = traces.Handler

	onCommit := func(int, time.Duration) {}
	if metricsListener != nil {
		config.Metrics = telemetry.NewMetrics()
		onCommit = config.Metrics.Committed
	}

	kept, err := c.openStoreToServe(ctx, config.Metrics, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, kept.Close()) }()
	config.Ping = kept.Ping

	manager := games.NewManager(games.Config{
		Store: kept, Retention: c.Retention, CacheSize: int(c.CacheSize),
		Encoder: api.Encoder{}, Scheduler: api.Scheduler{}, OnCommit: onCommit, Log: log,
	})
	defer manager.Close()
	config.Service = api.NewService(manager, c.MaxCells)

	server := transport.NewServer(config)
	if metricsListener != nil {
		metrics := config.Metrics.Handler(telemetry.Sources{Cached: manager.Cached, Admission: config.Admission.Stats})
		serveMetrics(metricsListener, metrics, server.Ready, log)
	}
	if httpListener != nil {
		c.warnIfOpen(httpListener, log)
		log.Info("taking HTTP calls", "addr", httpListener.Addr().String())
		if config.Page != nil {
			log.Info("play in a browser", "url", c.pageURL(httpListener))
		}
	}
	c.warnIfOpen(grpcListener, log)
	log.Info("serving", "addr", grpcListener.Addr().String(), "version", version())
	return server.Serve(ctx, grpcListener, httpListener, grace)
}

// transportConfig returns the part of the configuration that says who may call, and how much.
func (c *serveCommand) transportConfig(log *slog.Logger) (config transport.Config, err error) {
	config = transport.Config{PublicPlay: c.PublicPlay, CORSOrigins: c.CORSOrigin, MaxConnectionAge: c.MaxConnectionAge, Log: log}
	if !c.NoPage {
		config.Page = web.Handler()
	}
	if c.TLSCert != "" {
		config.TLS, err = transport.NewTLS(transport.TLSFiles{Cert: c.TLSCert, Key: c.TLSKey, ClientCA: c.TLSClientCA}, log)
		if err != nil {
			return config, fmt.Errorf("cannot set up TLS: %w", err)
		}
	}
	limits := admission.Config{Memory: c.callMemory(), MaxCalls: c.MaxInflight, MaxStreams: c.MaxWatchers, MaxConns: c.MaxConnections, Log: log}
	if c.TokenFile != "" {
		limits.Tokens, err = admission.LoadTokens(c.TokenFile)
		if err != nil {
			return config, fmt.Errorf("--token-file: %w", err)
		}
	}
	config.Admission = admission.New(limits)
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
