package admission

import (
	"context"
	"os"
	"testing"
)

func TestAReadableTokenFileIsTheTruth(t *testing.T) {
	onRig(t, func(r rig) {
		conn := r.open()
		save := func(text string) {
			must(r.t, os.WriteFile(r.tokenFile, []byte(text), 0o600))
			pass(2 * reloadInterval)
		}
		stream := conn.call(backendSees, "game")
		save("other\nsecret\ntwo words")
		must(r.t, os.Remove(r.tokenFile))
		pass(2*reloadInterval - rewriteTime/2)
		must(r.t, os.WriteFile(r.tokenFile, nil, 0o600)) // as an editor begins to save it
		pass(rewriteTime)
		save("secret")
		want(r, "the stream, with its token in a changed, a missing and a half-written file", stream.Err(), nil)

		save("#secret")
		want(r, "the stream, with no token in the file", context.Cause(stream.ctx), ErrBadToken)
		want(r, "a new call", conn.begin(backend).Err(), ErrBadToken)
		save("secret")
		conn.call(backend, "game")
	})
}
