// Package tuning sets up gRPC and the garbage collector for many small calls. The
// benchmarks' no-op server uses it too, so that the two compare fairly.
package tuning

import (
	"os"
	"runtime"
	"runtime/debug"

	"google.golang.org/grpc"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// ServerOptions returns the options for speed.
func ServerOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		// A worker keeps its grown stack, which a new goroutine would grow again.
		grpc.NumStreamWorkers(128),
		// Each connection has this buffer for good, and it holds a hundred small calls.
		grpc.ReadBufferSize(8 << 10),
		// A large reply, such as a simulation's, then takes few writes. A connection has this one only while it writes.
		grpc.WriteBufferSize(128 << 10),
		// Fixed windows spare the pings that gRPC sends to size them.
		grpc.StaticStreamWindowSize(admission.WindowBytes),
		grpc.StaticConnWindowSize(4 << 20),
	}
}

// SpareThreads lets Go run two more goroutines at once than there are cores. One stands in for
// the thread that waits for the store's sync, and one lets the kernel run a move ahead of long
// work. It does nothing where a cgroup allows fewer cores than there are, as it would be throttled.
func SpareThreads() {
	if os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) == runtime.NumCPU() {
		runtime.GOMAXPROCS(runtime.NumCPU() + 2)
	}
}

// ballast counts as live heap but is never touched, so it takes no memory itself.
var ballast []byte

// Collector makes the garbage collector wait for 64 MiB of garbage, plus a quarter of
// the live heap. By default a small heap is collected far more often, which costs speed,
// and a large one doubles. Near memoryLimit, it collects as often as it must.
// It leaves GOGC and GOMEMLIMIT in charge if either is set.
func Collector(memoryLimit int) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ballast = make([]byte, 4*64<<20)
	debug.SetGCPercent(25)
	// The last quarter is for the program's code, and for the store's memory outside the heap.
	debug.SetMemoryLimit(int64(memoryLimit/4*3 + len(ballast)))
}
