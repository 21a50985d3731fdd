package solver

import "math/bits"

// A tournament finds the first of the highest of some scores. It is a binary tree
// with its root at index 1, in which each node holds the highest score below it.
type tournament []int8

func newTournament(scores int) tournament { return make(tournament, 2<<bits.Len(uint(scores-1))) }

func (t tournament) set(k int, score int8) {
	for at := len(t)/2 + k; at > 0 && t[at] != score; at /= 2 {
		t[at] = score
		score = max(score, t[at^1])
	}
}

func (t tournament) highest() int8 { return t[1] }

func (t tournament) winner() int {
	at := 1
	for at < len(t)/2 {
		at = 2*at + oneIf(t[2*at] != t[1])
	}
	return at - len(t)/2
}
