package servertest

import "testing"

// SmallMemory holds the flags of a server that has little memory.
var SmallMemory = []string{"--call-memory", "32MiB", "--cache-size", "8MiB"}

// WantSmallMemory holds the peak of a server with [SmallMemory] against the formula in
// docs/operations.md. It passes under the race detector, which multiplies all memory.
func WantSmallMemory(tb testing.TB, peak float64) {
	tb.Helper()
	const bound = (32+8)*5/4 + 192
	if mebibytes := peak / (1 << 20); mebibytes > bound && !Race() {
		tb.Errorf("the server took %.0f MiB, want at most %d", mebibytes, bound)
	}
}
