package games

// feedBytes is how much a game keeps for watchers that lag: the small updates of the
// longest request, and a large message or two.
const feedBytes = 4 << 20

// A batchKey names the snapshot at a version, or the updates that follow it.
type batchKey struct {
	version  int
	snapshot bool
}

// A feed is what the watchers of one stored game share. Its batches are only a short cut:
// whatever is not here, a watcher renders from the history. It has none while no watcher
// is behind. The game's mu guards it.
type feed struct {
	watchers int
	parked   int           // watchers that have sent everything and hold wake
	wake     chan struct{} // closed at the next change
	ended    error         // why the game is gone, if it is

	batches map[batchKey]*Batch
	order   []batchKey // oldest first
	bytes   int
}

// add keeps a batch, unless it is nil, and drops the oldest others to stay within feedBytes.
func (f *feed) add(key batchKey, batch *Batch) {
	if batch == nil || f.batches[key] != nil {
		return
	}
	f.batches[key] = batch
	f.order = append(f.order, key)
	f.bytes += batch.bytes
	for f.bytes > feedBytes && len(f.order) > 1 {
		oldest := f.order[0]
		f.order = f.order[1:]
		f.bytes -= f.batches[oldest].bytes
		delete(f.batches, oldest)
	}
}

func (f *feed) clear() { f.batches, f.order, f.bytes = map[batchKey]*Batch{}, nil, 0 }

func (f *feed) wakeAll() {
	if f.wake != nil {
		close(f.wake)
		f.wake, f.parked = nil, 0
	}
}

// park returns the channel for a watcher to wait on. held is the one it last got.
func (f *feed) park(held <-chan struct{}) <-chan struct{} {
	if f.wake == nil {
		f.wake = make(chan struct{})
	}
	if held != f.wake {
		f.parked++
		f.clearIfUnneeded()
	}
	return f.wake
}

func (f *feed) leave(held <-chan struct{}) {
	f.watchers--
	if held != nil && held == f.wake {
		f.parked--
	}
	f.clearIfUnneeded()
}

func (f *feed) clearIfUnneeded() {
	if f.parked == f.watchers {
		f.clear()
	}
}

// end makes every watcher fail with cause. Those that are only a little behind get the
// last updates first; more is not kept, since the cache no longer counts it.
func (f *feed) end(cause error) {
	f.ended = cause
	if f.bytes > smallBytes {
		f.clear()
	}
	f.wakeAll()
}
