//go:build unix

package main

import (
	"math"
	"syscall"
)

// maxOpenFiles returns 0 if it is not known.
func maxOpenFiles() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return 0
	}
	return int(min(limit.Cur, math.MaxInt32))
}
