package pebblestore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/v2"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// newest returns the path of a folder's newest file of a kind.
func newest(t *testing.T, dir, pattern string) string {
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	check(t, err, nil)
	return slices.Max(paths)
}

// flipBit damages a file. A negative offset counts from its end.
func flipBit(t *testing.T, path string, offset int) {
	data, err := os.ReadFile(path)
	check(t, err, nil)
	data[(offset+len(data))%len(data)] ^= 1
	check(t, os.WriteFile(path, data, 0o600), nil)
}

func TestADamagedTableCostsOnlyItsOwnGames(t *testing.T) {
	t.Parallel()
	const old, total = 40, 100
	// Each old game's header takes a block, and all moves share one in a newer table.
	for name, test := range map[string]struct{ moved, offset, wantDamaged int }{
		"a block":                     {offset: 100_000, wantDamaged: 1},
		"the block of the marker":     {offset: 10, wantDamaged: 1},
		"a block above all the games": {moved: 10, offset: 50, wantDamaged: 10},
		"the footer":                  {offset: -1, wantDamaged: old},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var log testLog
			options := Options{Dir: t.TempDir(), Log: log.logger()}
			s := open(t, options)
			addGames(t, s, 0, old, 0, 5000)
			check(t, s.db.Compact(t.Context(), []byte("a"), []byte("z"), false), nil)
			addGames(t, s, 0, test.moved, 1, 10)
			check(t, s.Close(), nil)
			flipBit(t, newest(t, options.Dir, "*.sst"), test.offset)

			s = open(t, options)
			want := countGames(t, s, old)
			if want[-1] != test.wantDamaged || want[1] != old-test.wantDamaged {
				t.Fatalf("games by length: got %v, want %d damaged and the others whole", want, test.wantDamaged)
			}
			// Pebble's default would stall at the twelfth flush.
			for first := old; first < total; first += 4 {
				addGames(t, s, first, first+4, 0, 10)
				addGames(t, s, first, first+4, 1, 10)
				check(t, s.flush(t.Context()), nil)
			}
			want[2] = total - old
			wantGames(t, s, total, want)
			if s.DamagedFiles() != 1 {
				t.Errorf("%d files are damaged, want one", s.DamagedFiles())
			}
			_, err := s.Sweep(t.Context(), expiry(-1))
			check(t, errors.Join(err, s.Ping(t.Context()), s.Close()), nil)
			log.wantOnly(t, "migrate-store")

			s = open(t, options)
			sound := open(t, Options{FS: vfs.NewMem()})
			tally, err := store.Copy(t.Context(), s, sound, func(store.Tally) {})
			if err != nil || tally.Copied != total-test.wantDamaged {
				t.Errorf("copied %d games, %v; want all but the %d damaged", tally.Copied, err, test.wantDamaged)
			}
			if got := countGames(t, sound, total); got[1] != want[1] || got[2] != want[2] {
				t.Errorf("copied games by length: got %v of %v", got, want)
			}
			deleteGames(t, s, total)
			wantGames(t, s, total, map[int]int{0: total})
			check(t, errors.Join(s.Close(), sound.Close()), nil)
		})
	}
}

func TestTheFilterRarelyMistakesAGame(t *testing.T) {
	const games, length = 2000, 50
	writer := gameFilter{}.NewWriter(pebble.TableFilter)
	for i := range games * length {
		writer.AddKey(logKey(key(i/length), i%length))
	}
	filter := writer.Finish(nil)
	mistaken := map[int]bool{}
	for i := range 2 * games * length {
		game := i / length
		if (gameFilter{}).MayContain(pebble.TableFilter, filter, logKey(key(game), i%length)) != (game < games) {
			mistaken[game] = true
			if game < games {
				t.Fatalf("an entry of game %d is missing", game)
			}
		}
	}
	t.Logf("%d of %d absent games have a false positive", len(mistaken), games)
	if len(mistaken) > games/500 {
		t.Error("that is too many")
	}
}

func TestKeysPassOverEachDamagedBlock(t *testing.T) {
	t.Parallel()
	const games = 40
	options := Options{Dir: t.TempDir()}
	s := open(t, options)
	addGames(t, s, 0, games, 0, 5000)
	check(t, s.Close(), nil)
	for _, offset := range []int{52_000, 57_000, 67_000} { // two neighbours, and the next but one
		flipBit(t, newest(t, options.Dir, "*.sst"), offset)
	}
	s = open(t, options)
	var keys []store.Key
	for after := (store.Key{}); ; after = keys[len(keys)-1] {
		page, err := s.Keys(t.Context(), after, 4)
		check(t, err, nil)
		if len(page) == 0 {
			break
		}
		keys = append(keys, page...)
	}
	if len(keys) != games-3 || !slices.IsSortedFunc(keys, store.Key.Compare) {
		t.Errorf("got %d keys, want %d in order: %x", len(keys), games-3, keys)
	}
	check(t, s.Close(), nil)
}

func TestACleanStopLeavesNothingOnlyInTheLog(t *testing.T) {
	t.Parallel()
	options := Options{Dir: t.TempDir()}
	s := open(t, options)
	addGames(t, s, 0, 200, 0, 100)
	check(t, s.Close(), nil)
	logs, err := filepath.Glob(filepath.Join(options.Dir, "*.log"))
	check(t, err, nil)
	for _, path := range logs {
		flipBit(t, path, 5)
	}
	s = open(t, options)
	wantGames(t, s, 200, map[int]int{1: 200})
	check(t, s.Close(), nil)
}

func TestLookupsFindTheEndOfALogOfAnyLength(t *testing.T) {
	s := open(t, Options{FS: vfs.NewMem()})
	for seq := range 70 {
		check(t, add(s, 1, seq, 10), nil)
		if last, err := s.lookUpLast(key(1)); last.Seq != seq || err != nil {
			t.Fatalf("got entry %d, %v; want %d", last.Seq, err, seq)
		}
	}
	check(t, s.Close(), nil)
}

// crashed returns the folder that a crash leaves after some games were made.
func crashed(t *testing.T, games int) string {
	dir, left := t.TempDir(), t.TempDir()
	check(t, open(t, Options{Dir: dir}).Close(), nil) // a new store's first log holds no proof of syncs
	s := open(t, Options{Dir: dir})
	addGames(t, s, 0, games, 0, 1000)
	check(t, errors.Join(os.CopyFS(left, os.DirFS(dir)), s.Close()), nil)
	return left
}

func TestADamagedLogIsReportedAfterACrash(t *testing.T) {
	t.Parallel()
	const inThirdGame = 2700
	reopen := func(dir string, games, wantKept int, wantLogged string) {
		t.Helper()
		var log testLog
		s := open(t, Options{Dir: dir, Log: log.logger()})
		if kept := countGames(t, s, games)[1]; kept != wantKept {
			t.Errorf("kept %d games, want %d", kept, wantKept)
		}
		log.wantOnly(t, wantLogged)
		check(t, s.Close(), nil)
	}
	reopen(crashed(t, 10), 10, 10, "")

	dir := crashed(t, 10)
	flipBit(t, newest(t, dir, "*.log"), inThirdGame)
	reopen(dir, 10, 2, "dropped the unreadable end")

	// Later blocks prove the damage, and so does a later log: 600 games fill the first memtable.
	for games, wantLogs := range map[int]int{100: 1, 600: 2} {
		dir = crashed(t, games)
		logs, err := filepath.Glob(filepath.Join(dir, "*.log"))
		if err != nil || len(logs) != wantLogs {
			t.Fatalf("%d games left the logs %v, %v; want %d", games, logs, err, wantLogs)
		}
		flipBit(t, logs[0], inThirdGame)
		_, refusal := Open(Options{Dir: dir, Log: quiet})

		// The test follows the error's advice.
		var offset int64
		_, err = fmt.Sscanf(fmt.Sprint(refusal), logs[0]+" is damaged at byte %d", &offset)
		if err != nil {
			t.Fatalf("got %v, want the place of the damage", refusal)
		}
		check(t, os.Truncate(logs[0], offset), nil)
		for _, later := range logs[1:] {
			check(t, os.Remove(later), nil)
		}
		reopen(dir, games, 2, "")
	}
}
