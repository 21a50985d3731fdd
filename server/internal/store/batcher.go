package store

import (
	"errors"
	"runtime"
	"sync"
	"time"
)

// A batch takes no more entries once it has reached either limit.
const (
	maxBatchEntries = 1024
	maxBatchBytes   = 4 << 20
)

// A batch lets calls that are ready to run go first, so that they can join it. That costs an
// idle server next to nothing. On a busy one each yield takes long, so their time is bounded too.
const (
	maxYields    = 8
	maxYieldTime = time.Millisecond
)

// maxBusyPause ends the growing pauses between tries at a locked game, after about 4 s in all.
const maxBusyPause = 2 * time.Second

// Batcher shares one sync among many writers. It has no timer: whatever arrives
// during one commit forms the next.
type Batcher struct {
	store    Store
	onCommit func(entries int, took time.Duration)
	queue    chan write
	running  sync.WaitGroup
}

type write struct {
	entry Entry
	done  chan<- error
}

// NewBatcher starts a batcher, which calls onCommit after each batch.
func NewBatcher(s Store, onCommit func(entries int, took time.Duration)) *Batcher {
	b := &Batcher{store: s, onCommit: onCommit, queue: make(chan write, maxBatchEntries)}
	b.running.Go(b.run)
	return b
}

// Append returns the result of [Store.Append] for one entry, which it tries again after
// ErrBusy. A game may have only one call under way.
func (b *Batcher) Append(entry Entry) error {
	done := make(chan error, 1)
	for pause := time.Millisecond; pause < maxBusyPause; pause += pause / 2 {
		b.queue <- write{entry: entry, done: done}
		if err := <-done; !errors.Is(err, ErrBusy) {
			return err
		}
		time.Sleep(pause)
	}
	return ErrUnavailable
}

// Close stops the batcher. No Append may be under way.
func (b *Batcher) Close() {
	close(b.queue)
	b.running.Wait()
}

func (b *Batcher) run() {
	var (
		entries []Entry
		waiting []chan<- error
		size    int
		began   time.Time
	)
	for w := range b.queue {
		if len(entries) == 0 {
			began = time.Now()
		}
		entries, waiting = append(entries, w.entry), append(waiting, w.done)
		size += len(w.entry.Data)
		for i := 0; len(b.queue) == 0 && i < maxYields && time.Since(began) < maxYieldTime; i++ {
			runtime.Gosched()
		}
		if len(b.queue) > 0 && len(entries) < maxBatchEntries && size < maxBatchBytes {
			continue
		}
		start := time.Now()
		results := b.store.Append(entries)
		b.onCommit(len(entries), time.Since(start))
		for i, done := range waiting {
			done <- results[i]
		}
		clear(entries)
		entries, waiting, size = entries[:0], waiting[:0], 0
	}
}
