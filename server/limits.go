package main

import (
	"fmt"
	"log/slog"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

// limitFlags are nil unless they are given, since their defaults depend on the host.
type limitFlags struct {
	CacheSize      *byteSize `placeholder:"SIZE" help:"Memory for live games. Default: 256MiB. This and the next four are less in a small container."`
	CallMemory     *byteSize `placeholder:"SIZE" help:"Memory for all requests, replies, replays and solves. Default: 192MiB, or 24MiB a core if that is more."`
	MaxInflight    *int      `placeholder:"COUNT" help:"The most unary calls under way. Default: 4096."`
	MaxWatchers    *int      `placeholder:"COUNT" help:"The most open streams. Default: 50000."`
	MaxConnections *int      `placeholder:"COUNT" help:"The most open connections. Default: 50000."`
}

// minCallMemory leaves room for a few of the largest requests and replies.
const minCallMemory = 16 << 20

func (f *limitFlags) validateLimits() error {
	for flag, count := range map[string]*int{"--max-inflight": f.MaxInflight, "--max-watchers": f.MaxWatchers, "--max-connections": f.MaxConnections} {
		if count != nil && *count < 1 {
			return fmt.Errorf("%s is %d; give 1 or more", flag, *count)
		}
	}
	if f.CallMemory != nil && *f.CallMemory < minCallMemory {
		return fmt.Errorf("--call-memory is %d bytes; give %s or more", *f.CallMemory, humanize.IBytes(minCallMemory))
	}
	return nil
}

const unlimited = math.MaxInt

// A host is what the process may use. Where it has no limit, it has [unlimited].
type host struct {
	cores, memory, files int
}

func hostLimits() host {
	memory, err := memlimit.FromCgroup()
	if err != nil {
		memory = unlimited
	}
	return host{cores: admission.Cores(), memory: int(min(memory, unlimited)), files: maxOpenFiles()}
}

type limits struct {
	cacheSize, callMemory, calls, streams, conns int
}

// These are the terms of the formula in docs/operations.md.
const (
	fixedBytes = 192 << 20
	callBytes  = 80 << 10
	connBytes  = 256 << 10
)

func (l limits) budgetBytes() int { return (l.cacheSize + l.callMemory) / 4 * 5 }

func (l limits) countedBytes() int { return (l.calls+l.streams)*callBytes + l.conns*connBytes }

// resolveLimits fills in the defaults. Under a limit on memory, the two budgets get at most half of
// what is left after the fixed part, and the three counts get the rest.
func (f *limitFlags) resolveLimits(h host) limits {
	const minCacheSize, minCount = 8 << 20, 32
	l := limits{cacheSize: 256 << 20, callMemory: max(192<<20, h.cores*24<<20), calls: 4096, streams: 50_000, conns: 50_000}
	left := float64(h.memory - fixedBytes)

	scale := min(1, left/2/float64(l.budgetBytes()))
	l.cacheSize = orDefault(f.CacheSize, max(minCacheSize, scale*float64(l.cacheSize)))
	l.callMemory = orDefault(f.CallMemory, max(minCallMemory, scale*float64(l.callMemory)))

	// Few calls at once would cost speed, so streams and connections give way first.
	left -= float64(l.budgetBytes())
	l.calls = orDefault(f.MaxInflight, max(minCount, min(float64(l.calls), left/4/callBytes)))
	left -= float64(l.calls * callBytes)
	l.conns = min(l.conns, max(h.files/2, h.files-2000)) // the store needs files too
	scale = min(1, left/float64(l.streams*callBytes+l.conns*connBytes))
	l.streams = orDefault(f.MaxWatchers, max(minCount, scale*float64(l.streams)))
	l.conns = orDefault(f.MaxConnections, max(minCount, scale*float64(l.conns)))
	return l
}

func orDefault[T int | byteSize](given *T, otherwise float64) int {
	if given != nil {
		return int(*given)
	}
	return int(otherwise)
}

func (l limits) log(log *slog.Logger, h host) {
	size := func(bytes int) string { return humanize.IBytes(uint64(bytes)) }
	if h.memory < unlimited {
		log = log.With("container-memory", size(h.memory))
	}
	log.Info("limits", "cache-size", size(l.cacheSize), "call-memory", size(l.callMemory),
		"max-inflight", l.calls, "max-watchers", l.streams, "max-connections", l.conns)
	if most := fixedBytes + l.budgetBytes() + l.countedBytes(); most > h.memory {
		log.Warn("at these limits the server may need more memory than its container has", "most", size(most))
	}
}
