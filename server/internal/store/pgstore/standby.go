package pgstore

import (
	"context"
	"errors"
	"net"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A commit whose wait for a standby is cancelled becomes visible, and reports
// success, though a failover would lose it. So this package never cancels, and
// counts a commit that somebody else cancelled as failed.

// neverCancel lets one connection's config dial only until it has connected. That refuses
// the second connection that pgx opens to cancel the work of one that it has given up on.
func neverCancel(_ context.Context, config *pgx.ConnConfig) error {
	var connected atomic.Bool
	config.AfterConnect = func(context.Context, *pgconn.PgConn) error {
		connected.Store(true)
		return nil
	}
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if connected.Load() {
			return nil, errors.ErrUnsupported
		}
		return dial(ctx, network, address)
	}
	return nil
}

const waitCancelled = "wait cancelled"

// noteCancelledWait knows the warning by where it comes from, since it has no code
// of its own and its text is translated.
func noteCancelledWait(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.Routine == "SyncRepWaitForLSN" {
		conn.CustomData()[waitCancelled] = notice
	}
}

// checkStandby fails while a commit that timed out still waits for a standby. Each
// further write would leave one more backend waiting, until the database had none free.
func (s *Store) checkStandby(ctx context.Context) error {
	if !s.timedOut.Load() {
		return nil
	}
	return s.withConn(ctx, appendTimeout, func(ctx context.Context, conn *pgx.Conn) error {
		var stuck bool
		if err := conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database()
			AND wait_event = 'SyncRep' AND query_start < now() - interval '2 seconds')`).Scan(&stuck); err != nil {
			return err
		}
		if stuck {
			return errors.New("commits are waiting for a synchronous standby")
		}
		s.timedOut.Store(false)
		return nil
	})
}
