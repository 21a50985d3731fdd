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
	for first := range b.queue {
		writes := Gather(first, b.queue, func(w write) int { return len(w.entry.Data) })
		entries := make([]Entry, len(writes))
		for i, w := range writes {
			entries[i] = w.entry
		}
		start := time.Now()
		results := b.store.Append(entries)
		b.onCommit(len(entries), time.Since(start))
		for i, w := range writes {
			w.done <- results[i]
		}
	}
}

// Gather returns a batch of first and the items that wait behind it in a queue.
func Gather[Item any](first Item, queue <-chan Item, size func(Item) int) []Item {
	batch, bytes := append(make([]Item, 0, 1+len(queue)), first), size(first)
	began, yields := time.Now(), 0
	for len(batch) < maxBatchEntries && bytes < maxBatchBytes {
		select {
		case item, open := <-queue:
			if !open {
				return batch
			}
			batch, bytes, yields = append(batch, item), bytes+size(item), 0
		default:
			if yields == maxYields || time.Since(began) > maxYieldTime {
				return batch
			}
			yields++
			runtime.Gosched()
		}
	}
	return batch
}
