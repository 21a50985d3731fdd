// Package servertest runs the real server for tests and benchmarks.
package servertest

import (
	"math/rand/v2"
	"net"
	"os"
	"strconv"
	"testing"
	"time"
)

// Patience is how long a test waits for what should happen at once.
const Patience = time.Minute

// Must ends the test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Eventually waits until a condition holds.
func Eventually(tb testing.TB, what string, holds func() bool) {
	tb.Helper()
	for deadline, ticks := time.Now().Add(Patience), time.Tick(5*time.Millisecond); !holds(); <-ticks {
		if time.Now().After(deadline) {
			tb.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Skip skips a test for want of a program, unless MINESWEEPER_TEST_NO_SKIP makes
// that a failure.
func Skip(tb testing.TB, reason string) {
	tb.Helper()
	if os.Getenv("MINESWEEPER_TEST_NO_SKIP") != "" {
		tb.Fatal(reason)
	}
	tb.Skip(reason)
}

// FreeAddress returns an unused loopback address, which stays free until the test ends,
// also while no server is on it. Its port lies below those that the system hands out, and
// a UDP socket on the same port keeps other tests, in any process, from picking it.
func FreeAddress(tb testing.TB) (address string) {
	Eventually(tb, "a port is free", func() bool {
		address = net.JoinHostPort("127.0.0.1", strconv.Itoa(10_000+rand.IntN(20_000)))
		reservation, err := net.ListenPacket("udp", address)
		if err != nil {
			return false
		}
		tb.Cleanup(func() { _ = reservation.Close() })
		listener, err := net.Listen("tcp", address)
		return err == nil && listener.Close() == nil
	})
	return address
}
