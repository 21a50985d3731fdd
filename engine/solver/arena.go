package solver

// An arena hands out weights from a few large blocks. Unlike a growing slice it
// never copies, so its peak memory is close to what has been taken.
type arena struct {
	block []weight // in use up to its length
	taken int
}

const maxBlock = 1 << 16

// reset takes back all that was handed out, and makes room for about n weights.
func (a *arena) reset(n int) {
	a.block, a.taken = a.block[:0], 0
	if n > cap(a.block) {
		a.block = make([]weight, 0, n)
	}
}

// alloc returns n zero weights, which last until the next reset.
func (a *arena) alloc(n int) []weight {
	if len(a.block)+n > cap(a.block) {
		a.block = make([]weight, 0, max(n, min(2*cap(a.block), maxBlock)))
	}
	start := len(a.block)
	a.block, a.taken = a.block[:start+n], a.taken+n
	clear(a.block[start:])
	return a.block[start:]
}

// zeroed returns n zero values, in the memory of s if they fit there.
func zeroed[S ~[]E, E weight | int32 | clue](s S, n int) S {
	if n > cap(s) {
		return make(S, n, max(n, 2*cap(s)))
	}
	clear(s[:n])
	return s[:n]
}
