package api

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine/solver"
)

func TestProofTooLongToSendIsTooHard(t *testing.T) {
	step := []solver.Deduction{{Text: strings.Repeat("a", 1018)}} // 1 KiB with its tags and lengths
	for steps, want := range map[int]error{4096: nil, 4097: solver.ErrTooHard} {
		if _, err := proofProto(slices.Repeat(step, steps)); !errors.Is(err, want) {
			t.Errorf("%d KiB: got %v, want %v", steps, err, want)
		}
	}
}
