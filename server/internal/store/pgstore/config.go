package pgstore

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	connectTimeout = 3 * time.Second
	poolSize       = 8
)

// parseURL also returns how often to check the listening connection, or 0 for listen=off.
func parseURL(url string) (pool *pgxpool.Config, heartbeat time.Duration, err error) {
	// The parser's own message could show the password.
	pool, err = pgxpool.ParseConfig(url)
	if err != nil || hasStrayAt(url) {
		return nil, 0, errors.New("its URL is not valid, or names a file that cannot be read; " +
			"write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded")
	}
	if !strings.Contains(url, "pool_max_conns=") {
		pool.MaxConns = max(poolSize, pool.MinConns)
	}
	pool.BeforeConnect = neverCancel

	conn := pool.ConnConfig
	conn.OnNotice = noteCancelledWait
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = connectTimeout
	}
	if conn.ValidateConnect == nil {
		conn.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite // a standby would give stale reads
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "minesweeper"
	}
	listen := conn.RuntimeParams["listen"]
	delete(conn.RuntimeParams, "listen") // it is ours, not PostgreSQL's
	switch listen {
	case "", "on":
		return pool, listenHeartbeat, nil
	case "off":
		return pool, 0, nil
	}
	return nil, 0, fmt.Errorf("its URL has listen=%q; give on or off", listen)
}

// hasStrayAt reports whether an @ suggests a password that is not escaped, whose pieces
// would be taken for the host, the user or the database, and be shown in errors.
func hasStrayAt(url string) bool {
	_, rest, _ := strings.Cut(url, "://")
	address, query, _ := strings.Cut(rest, "?")
	authority, path, _ := strings.Cut(address, "/")
	// Like libpq, pgx ends the password at the first @ before any slash, even past a question mark.
	queryEndsPassword := strings.Contains(query, "@") && !strings.ContainsAny(address, "@/")
	return strings.Count(authority, "@") > 1 || strings.Contains(path, "@") || queryEndsPassword
}
