// Package pgtest gives tests a real PostgreSQL.
package pgtest

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// Password is that of every private cluster.
const Password = "correct-horse-battery"

// Cluster is a PostgreSQL server that lasts as long as its test.
type Cluster struct {
	// URL names its administrative database.
	URL string

	tb       testing.TB
	programs string
	dir      string
	port     string
	owner    *syscall.SysProcAttr
	running  *exec.Cmd
}

// Any returns the server that MINESWEEPER_TEST_POSTGRES names, or else a private one.
func Any(tb testing.TB) *Cluster {
	if url := os.Getenv("MINESWEEPER_TEST_POSTGRES"); url != "" {
		return &Cluster{URL: url}
	}
	return Private(tb)
}

// Private starts a server that the test may stop and reconfigure. Without initdb
// it skips the test, or fails it if MINESWEEPER_TEST_NO_SKIP is set.
func Private(tb testing.TB) *Cluster {
	c := prepare(tb)
	c.initialize()
	c.Start()
	return c
}

// fresh is an archive of what initdb makes, which takes it far longer than to unpack that.
var fresh struct {
	sync.Mutex
	archive []byte
}

func (c *Cluster) initialize() {
	fresh.Lock()
	defer fresh.Unlock()
	tar := func(mode string) *exec.Cmd {
		cmd := exec.Command("tar", mode, "-", "data")
		cmd.Dir, cmd.SysProcAttr = c.dir, c.owner
		return cmd
	}
	if fresh.archive != nil {
		unpack := tar("-xf")
		unpack.Stdin = bytes.NewReader(fresh.archive)
		servertest.Must(c.tb, unpack.Run())
		return
	}
	passwordFile := filepath.Join(c.dir, "password")
	servertest.Must(c.tb, os.WriteFile(passwordFile, []byte(Password), 0o644))
	c.run("initdb", "--pgdata=data", "--username=postgres", "--auth=scram-sha-256", "--pwfile="+passwordFile, "--no-sync", "--no-locale", "--encoding=UTF8")
	archive, err := tar("-cf").Output()
	servertest.Must(c.tb, err)
	fresh.archive = archive
}

func prepare(tb testing.TB) *Cluster {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); err == nil && len(found) == 0 {
		found = append(found, path)
	}
	if len(found) == 0 {
		servertest.Skip(tb, "install PostgreSQL, with initdb on PATH, to run this test")
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1])
	servertest.Must(tb, err)
	c := &Cluster{tb: tb, programs: filepath.Dir(initdb)}
	_, c.port, _ = net.SplitHostPort(servertest.FreeAddress(tb))
	c.URL = fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%s/postgres?sslmode=disable", Password, c.port)

	c.dir, err = os.MkdirTemp("", "pgtest") //nolint:usetesting // another user must be able to enter it
	servertest.Must(tb, err)
	tb.Cleanup(func() {
		c.Crash()
		servertest.Must(tb, os.RemoveAll(c.dir))
	})
	c.owner = chooseOwner(tb, c.dir)
	return c
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(c.programs, program), args...)
	cmd.Dir, cmd.SysProcAttr = c.dir, c.owner
	return cmd
}

func (c *Cluster) run(program string, args ...string) {
	if output, err := c.command(program, args...).CombinedOutput(); err != nil {
		c.tb.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// Start starts a private server, and waits until it answers.
func (c *Cluster) Start() {
	c.running = c.command("postgres", "-D", "data", "-p", c.port, "-h", "127.0.0.1", "-k", "")
	servertest.Must(c.tb, c.running.Start())
	servertest.Eventually(c.tb, "PostgreSQL answers", func() bool {
		conn, err := pgx.Connect(context.Background(), c.URL)
		return err == nil && conn.Close(context.Background()) == nil
	})
}

// Crash stops a private server without a checkpoint or a word to its clients.
func (c *Cluster) Crash() {
	if c.running != nil {
		_ = c.running.Process.Signal(syscall.SIGQUIT)
		_ = c.running.Wait()
		c.running = nil
	}
}

// Standby starts a streaming copy of a private server, which from then on commits
// only what the copy has.
func (c *Cluster) Standby() *Cluster {
	standby := prepare(c.tb)
	standby.run("pg_basebackup", "--pgdata=data", "--dbname="+c.URL, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	standby.Start()
	c.Set("synchronous_standby_names", "*")
	servertest.Eventually(c.tb, "the standby is synchronous", func() bool {
		return Count(c.tb, c.URL, `SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'sync'`) == 1
	})
	return standby
}

// Set changes a setting of a private server.
func (c *Cluster) Set(name, value string) {
	Exec(c.tb, c.URL, fmt.Sprintf(`ALTER SYSTEM SET %s = '%s'`, name, value))
	Exec(c.tb, c.URL, `SELECT pg_reload_conf()`)
}

// Database returns the URL of a new, empty database that lasts as long as tb.
func (c *Cluster) Database(tb testing.TB) string {
	name := "minesweeper_test_" + strings.ToLower(rand.Text())
	Exec(tb, c.URL, `CREATE DATABASE `+name)
	if c.dir == "" {
		tb.Cleanup(func() { Exec(tb, c.URL, `DROP DATABASE `+name+` WITH (FORCE)`) })
	}
	address, err := url.Parse(c.URL)
	servertest.Must(tb, err)
	address.Path = name
	return address.String()
}

// Connect returns a connection that lasts until the caller closes it.
func Connect(tb testing.TB, url string) (conn *pgx.Conn, closeConn func()) {
	tb.Helper()
	conn, err := pgx.Connect(context.Background(), url)
	servertest.Must(tb, err)
	return conn, func() { _ = conn.Close(context.Background()) }
}

// Exec runs SQL on a connection of its own.
func Exec(tb testing.TB, url, sql string) {
	tb.Helper()
	conn, closeConn := Connect(tb, url)
	defer closeConn()
	_, err := conn.Exec(context.Background(), sql)
	servertest.Must(tb, err)
}

// Count returns the one number that a query gives.
func Count(tb testing.TB, url, sql string) (count int) {
	tb.Helper()
	conn, closeConn := Connect(tb, url)
	defer closeConn()
	servertest.Must(tb, conn.QueryRow(context.Background(), sql).Scan(&count))
	return count
}

// WithoutNotifications returns another URL for a database, through which pg_notify
// sends nothing. It adds a row to the table dropped instead.
func WithoutNotifications(tb testing.TB, database string) string {
	Exec(tb, database, `CREATE TABLE dropped ();
		CREATE FUNCTION pg_notify(text, text) RETURNS void LANGUAGE sql AS 'INSERT INTO dropped DEFAULT VALUES'`)
	return With(tb, database, "search_path", "public,pg_catalog")
}

// With returns a database's URL with one more parameter.
func With(tb testing.TB, database, name, value string) string {
	address, err := url.Parse(database)
	servertest.Must(tb, err)
	query := address.Query()
	query.Set(name, value)
	address.RawQuery = query.Encode()
	return address.String()
}
