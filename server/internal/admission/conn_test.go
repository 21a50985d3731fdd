package admission

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
)

func TestANewConnectionTakesThePlaceOfTheLeastUsed(t *testing.T) {
	onRig(t, func(r rig) {
		conns := []*testConn{r.open(), r.open(), r.open(), r.open()}
		conns[0].call(backendSees, "game")
		conns[1].call(spectator, "game")
		conns[2].call(player, "game").End()
		for _, next := range []int{3, 2, 1} {
			r.open().call(backendSees, "game")
			synctest.Wait()
			want(r, fmt.Sprint("closed ", next), conns[next].closed.Load(), true)
			want(r, "closed in all", r.Stats().ClosedConns, 4-next)
		}
		_, err := r.Open(nil)
		want(r, "one more is refused", errors.Is(err, ErrOverloaded), true)
	}, func(c *Config) { c.MaxConns = 4 })
}

func TestFewConnectionsMayBeInLargeHeaders(t *testing.T) {
	onRig(t, func(r rig) {
		uploading, ordinary := r.open(), r.open()
		uploading.call(player, "game")
		uploading.InLargeHeaders()
		for range 500 {
			r.open().InLargeHeaders()
		}
		synctest.Wait()
		want(r, "open", r.Stats().Conns, 2+maxInLargeHeaders)
		want(r, "the others are closed", uploading.closed.Load() || ordinary.closed.Load(), false)
	})
}
