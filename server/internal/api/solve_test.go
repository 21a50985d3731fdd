package api

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/admission"
)

func TestOnlyWhatTheEndOfASlotInterruptsIsRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		short, long := solverSlots.shortTime*2/5, 10*solverSlots.shortTime
		times := []time.Duration{short, short, short, long, short}
		var begun, finished []int
		err := solverSlots.run(t.Context(), admission.Cost{}, len(times), func(ctx context.Context, i int) error {
			begun = append(begun, i)
			select {
			case <-time.After(times[i]):
				finished = append(finished, i)
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
		if err != nil || !slices.Equal(begun, []int{0, 1, 2, 2, 3, 3, 3, 4}) || !slices.Equal(finished, []int{0, 1, 2, 3, 4}) {
			t.Errorf("began %v, finished %v, and returned %v", begun, finished, err)
		}
	})
}
