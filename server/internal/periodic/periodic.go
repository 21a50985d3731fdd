// Package periodic repeats background work.
package periodic

import (
	"context"
	"time"
)

// Run calls work after each interval, until ctx ends. Calls never overlap.
func Run(ctx context.Context, interval time.Duration, work func()) {
	ticks := time.Tick(interval)
	for {
		select {
		case <-ticks:
			work()
		case <-ctx.Done():
			return
		}
	}
}
