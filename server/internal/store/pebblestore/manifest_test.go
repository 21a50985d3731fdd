package pebblestore

import (
	"os"
	"strings"
	"testing"
)

func TestADamagedManifestNeverLosesGamesSilently(t *testing.T) {
	t.Parallel()
	const games = 3
	var log testLog
	options := Options{Dir: t.TempDir(), Log: log.logger()}
	s := open(t, options)
	for game := range games {
		check(t, add(s, game, 0, 10), nil)
		check(t, s.flush(t.Context()), nil)
	}
	check(t, s.Close(), nil)
	path, whole := s.readManifest()

	lastRecord := readableLength(whole[:len(whole)-1])
	for offset := range lastRecord {
		flipBit(t, path, offset)
		if _, err := Open(options); err == nil || !strings.Contains(err.Error(), "the list of its tables, is damaged") {
			t.Fatalf("with byte %d damaged: got %v, want a refusal", offset, err)
		}
		flipBit(t, path, offset)
	}

	// A crash cuts a further record short.
	check(t, os.WriteFile(path, append(whole, whole[lastRecord:len(whole)-1]...), 0o600), nil)
	s = open(t, options)
	wantGames(t, s, games, map[int]int{1: games})
	log.wantOnly(t, "the unreadable last change")
	check(t, s.Close(), nil)
}
