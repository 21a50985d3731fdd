package pgstore

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// A notification is its sender's name, a space, and keys in hexadecimal.
const (
	channel = "minesweeper"
	keySize = len(store.Key{})
	// keysPerNotification keeps a payload under PostgreSQL's 8,000 bytes.
	keysPerNotification = 240

	// NOTIFY takes a global lock, so a busy replica gathers keys for a moment. An
	// idle one sends at once.
	busyKeys  = 8
	busyPause = 10 * time.Millisecond

	relistenPause   = 500 * time.Millisecond
	listenHeartbeat = 5 * time.Second
)

// announce tells the other replicas that a game has changed, outside the write itself. It drops
// the key if the queue is full; a notification is only a hint.
func (s *Store) announce(key store.Key) {
	select {
	case s.changed <- key:
	default:
	}
}

func (s *Store) sendNotifications() {
	for key := range s.changed {
		keys := store.Gather(key, s.changed, func(store.Key) int { return keySize })
		s.notify(keys)
		if len(keys) >= busyKeys {
			time.Sleep(busyPause)
		}
	}
}

func (s *Store) notify(keys []store.Key) {
	var payloads []string
	for some := range slices.Chunk(keys, keysPerNotification) {
		payload := []byte(s.name + " ")
		for _, key := range some {
			payload = hex.AppendEncode(payload, key[:])
		}
		payloads = append(payloads, string(payload))
	}
	ctx := context.Background()
	_ = s.unavailable(ctx, s.withConn(ctx, appendTimeout, func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload`, channel, payloads)
		return err
	}))
}

// Listen implements [store.Shared].
func (s *Store) Listen(ctx context.Context, changed func(store.Key)) {
	if s.heartbeat == 0 {
		return
	}
	for {
		conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
		if err == nil {
			err = s.listenOn(ctx, conn, changed)
			_ = conn.Close(ctx)
		}
		_ = s.unavailable(ctx, fmt.Errorf("listening for other replicas: %w", err))
		select {
		case <-time.After(relistenPause):
		case <-ctx.Done():
			return
		}
	}
}

// listenOn returns why the connection failed. Waiting sends nothing, so it would never
// notice a dead peer. LISTEN, which is harmless to repeat, is the heartbeat too.
func (s *Store) listenOn(ctx context.Context, conn *pgx.Conn, changed func(store.Key)) error {
	for {
		answering, cancel := context.WithTimeout(ctx, s.heartbeat)
		_, err := conn.Exec(answering, "LISTEN "+channel)
		cancel()
		if err != nil {
			return err
		}
		if err := s.receiveUntilHeartbeat(ctx, conn, changed); err != nil {
			return err
		}
	}
}

func (s *Store) receiveUntilHeartbeat(ctx context.Context, conn *pgx.Conn, changed func(store.Key)) error {
	ctx, cancel := context.WithTimeout(ctx, s.heartbeat)
	defer cancel()
	for {
		notification, err := conn.WaitForNotification(ctx)
		if pgconn.Timeout(err) {
			return nil
		}
		if err != nil {
			return err
		}
		sender, text, _ := strings.Cut(notification.Payload, " ")
		keys, err := hex.DecodeString(text)
		if err != nil || len(keys)%keySize != 0 || sender == s.name {
			continue
		}
		for key := range slices.Chunk(keys, keySize) {
			changed(store.Key(key))
		}
	}
}
