//go:build unix

package pgtest

import (
	"os"
	"os/user"
	"strconv"
	"syscall"
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// chooseOwner returns how to start PostgreSQL's programs. They refuse to run as root,
// so root gives dir to another user and runs them as that one.
func chooseOwner(tb testing.TB, dir string) *syscall.SysProcAttr {
	if os.Getuid() != 0 {
		return nil
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		account, err = user.Lookup("nobody")
	}
	servertest.Must(tb, err)
	uid, _ := strconv.Atoi(account.Uid) // both are numbers on Unix
	gid, _ := strconv.Atoi(account.Gid)
	servertest.Must(tb, os.Chown(dir, uid, gid))
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
}
