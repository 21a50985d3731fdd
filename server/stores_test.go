package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func glob(t *testing.T, dir, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	must(t, err)
	return paths
}

func TestABackupTakenUnderLoadRestores(t *testing.T) {
	t.Parallel()
	backups := t.TempDir()
	server := servertest.Start(t, "--backup-dir", backups, "--backup-interval", "20ms", "--metrics-listen", "127.0.0.1:0")
	c := servertest.Connect(t, server.Addr)
	var (
		ids      [8]string
		versions [8]atomic.Int32
		players  sync.WaitGroup
	)
	for i := range ids {
		ids[i] = c.NewLayout("EM").GameId
		players.Go(func() {
			request := &pb.PlayRequest{GameId: ids[i], Moves: servertest.Moves("flag 0,0; unmark 0,0")}
			for errOf(c.Play(t.Context(), request)) == nil {
				versions[i].Add(2)
			}
		})
	}
	awaitBackups := func(more int) {
		before := strings.Count(server.Log(), "backed up")
		eventually(t, "there are more backups", func() bool { return strings.Count(server.Log(), "backed up") >= before+more })
	}
	awaitBackups(3)
	var acknowledged [8]int32
	for i := range ids {
		acknowledged[i] = versions[i].Load()
	}
	awaitBackups(3) // the first of these may have begun earlier
	wantEqual(t, "the metric has a backup", server.Metric("minesweeper_store_last_backup_timestamp_seconds") > 0, true)
	server.Stop(syscall.SIGTERM)
	players.Wait()

	kept := glob(t, backups, "*")
	wantEqual(t, "backups", len(kept), 2)
	for _, backup := range kept {
		restored := servertest.Connect(t, servertest.Start(t, "--store", copyOf(t, backup)).Addr)
		for i, id := range ids {
			if version := restored.Get(id).Progress.GetVersion(); version < acknowledged[i] || version%2 != 0 {
				t.Errorf("game %d is at version %d, want whole requests up to %d or more", i, version, acknowledged[i])
			}
			restored.Move(id, "resign")
		}
	}
}

func TestMigrateStoreRepairsADamagedStore(t *testing.T) {
	t.Parallel()
	dir, repaired := t.TempDir(), filepath.Join(t.TempDir(), "repaired")
	server := servertest.Start(t, "--store", dir, "--metrics-listen", "127.0.0.1:0")
	var ids []string
	makeGames := func(c servertest.Client, count int) {
		for range count {
			ids = append(ids, c.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT, NoGuess: true}}).OwnerId)
		}
	}
	makeGames(servertest.Connect(t, server.Addr), 150)
	server.Stop(syscall.SIGTERM)
	backup := copyOf(t, dir)
	table := slices.Max(glob(t, dir, "*.sst"))
	data, err := os.ReadFile(table)
	must(t, err)
	data[len(data)/3] ^= 1
	must(t, os.WriteFile(table, data, 0o600))

	unreadable := func(c servertest.Client) []string {
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			return errOf(c.GetGame(t.Context(), &pb.GetGameRequest{GameId: id})) == nil
		})
	}
	server.Restart()
	c := servertest.Connect(t, server.Addr)
	damaged := unreadable(c)
	if len(damaged) == 0 || len(damaged) > len(ids)/3 {
		t.Fatalf("%d games are damaged, want those of one block", len(damaged))
	}
	makeGames(c, 50)
	must(t, errOf(c.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: damaged[0]})))
	wantVerdict(t, errOf(c.GetGame(t.Context(), &pb.GetGameRequest{GameId: damaged[0]})), notFound)
	wantEqual(t, "damaged files", server.Metric("minesweeper_store_damaged_files"), 1)
	wantEqual(t, "lines of advice", strings.Count(server.Log(), "migrate-store"), 1)
	server.Stop(syscall.SIGTERM)

	migrate := func(from string, wantStatus int, says string, wantLost []string) {
		t.Helper()
		output, status := run(t, "migrate-store", from, repaired)
		wantEqual(t, "the status", status, wantStatus)
		wantText(t, output, says)
		sound := servertest.Start(t, "--store", repaired)
		wantEqual(t, "only the damaged games are lost", slices.Equal(unreadable(servertest.Connect(t, sound.Addr)), wantLost), true)
		wantEqual(t, "the log speaks of damage", strings.Contains(sound.Log(), "damaged"), false)
		sound.Stop(syscall.SIGTERM)
	}
	migrate(dir, 1, "all its sound games were copied", damaged)
	migrate(backup, 0, "done", nil)
}

func TestTheDocumentedGrantsAreNeededAndEnough(t *testing.T) {
	t.Parallel()
	owner := pgtest.Private(t).URL
	servertest.Start(t, "--store", owner).Stop(syscall.SIGTERM)
	pgtest.Exec(t, owner, `CREATE ROLE minesweeper; `+examples(t, "docs/scaling.md", "sql")[0])
	limited := pgtest.With(t, owner, "role", "minesweeper")
	c := servertest.Connect(t, servertest.Start(t, "--store", limited).Addr)
	c.Move(c.NewLayout("EM").GameId, "flag 0,0")

	pgtest.Exec(t, owner, `REVOKE UPDATE ON minesweeper_games FROM minesweeper`)
	output, status := run(t, "--listen", "127.0.0.1:0", "--store", limited)
	wantEqual(t, "the status", status, 1)
	wantText(t, output, "run: GRANT UPDATE ON minesweeper_games TO minesweeper;\n")
	output, _ = run(t, "migrate-store", limited, t.TempDir())
	wantText(t, output, "done copied=1 ")
}
