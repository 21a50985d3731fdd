package solver

import (
	"errors"
	"slices"
	"testing"
)

// Positions that fill a state with pending clues are too big to check by other
// means, so this takes fields out of use under a small one.
func TestEveryFieldOfAStateCountsAlike(t *testing.T) {
	sweepWithout := func(fields int) (tally, error) {
		p, err := parse([]string{"EEEEEEE", "E2E3E2E", "EEEEEEE", "E3E7E3E", "EEEEEEE"}, 0)
		if err != nil {
			t.Fatal(err)
		}
		var f frontier
		var s sweep
		f.build(p)
		s.reset(&f, newBudget(t.Context(), oddsSteps))
		s.inUse = 1<<fields - 1
		part := s.forward(0)
		return part.tally, s.budget.err
	}

	want, err := sweepWithout(0)
	if err != nil || len(want.ways) < 2 {
		t.Fatalf("got %v, %v", want, err)
	}
	const clues = 6
	for fields := range maxPending - clues + 1 {
		if got, err := sweepWithout(fields); err != nil || got.fewest != want.fewest || !slices.Equal(got.ways, want.ways) {
			t.Errorf("without %d fields got %v, %v; want %v", fields, got, err, want)
		}
	}
	if _, err := sweepWithout(maxPending - 1); !errors.Is(err, ErrTooHard) {
		t.Errorf("with one field got %v, want ErrTooHard", err)
	}
}
