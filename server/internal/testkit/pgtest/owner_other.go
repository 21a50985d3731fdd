//go:build !unix

package pgtest

import (
	"syscall"
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// chooseOwner skips the test, because a private server is stopped with a Unix signal.
func chooseOwner(tb testing.TB, _ string) *syscall.SysProcAttr {
	servertest.Skip(tb, "a private PostgreSQL server needs Unix; most tests can use MINESWEEPER_TEST_POSTGRES instead")
	return nil
}
