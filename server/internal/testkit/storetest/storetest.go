// Package storetest holds every back end to the contract of [store.Store].
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Run runs the suite. Each call of fresh makes an empty place for a store, and
// returns a way to open it, as often as needed. The suite closes what it opens.
func Run(t *testing.T, fresh func(t *testing.T) (open func() store.Store)) {
	for name, test := range map[string]func(*suite){
		"AppendIsConditional":            appendIsConditional,
		"ReadFromAnywhere":               readFromAnywhere,
		"LogsOutliveTheProcess":          logsOutliveTheProcess,
		"OneOfManyRacersWins":            oneOfManyRacersWins,
		"DeleteIsFinal":                  deleteIsFinal,
		"DeleteRacesWithAppends":         deleteRacesWithAppends,
		"SweepGoesByTheLastEntry":        sweepGoesByTheLastEntry,
		"SweepFollowsAnEarlierExpiry":    sweepFollowsAnEarlierExpiry,
		"SweepTakesAllThatExpired":       sweepTakesAllThatExpired,
		"SweepSparesWhatWasJustMoved":    sweepSparesWhatWasJustMoved,
		"LogsComeInPages":                logsComeInPages,
		"OnlyAnExpiredGameGivesUpItsKey": onlyAnExpiredGameGivesUpItsKey,
		"ALongGamesKeyIsFreeAtOnce":      aLongGamesKeyIsFreeAtOnce,
		"CopyGoesOnAfterABreak":          copyGoesOnAfterABreak,
		"KeysComeInPages":                keysComeInPages,
		"BatcherSharesCommits":           batcherSharesCommits,
	} {
		t.Run(name, func(t *testing.T) {
			s := &suite{T: t, open: fresh(t)}
			s.store = s.open()
			defer func() { s.want(s.store.Close(), nil) }()
			s.want(s.store.Ping(t.Context()), nil)
			test(s)
		})
	}
}

type suite struct {
	*testing.T
	open  func() store.Store
	store store.Store
}

var epoch = time.UnixMicro(2_000_000_000_000_001)

func hour(n int) time.Time { return epoch.Add(time.Duration(n) * time.Hour) }

func key(game int) store.Key { return store.Key{byte(game >> 8), byte(game), 15: 0xff} }

func entry(game, seq int) store.Entry { return expiring(game, seq, time.Time{}) }

func expiring(game, seq int, expires time.Time) store.Entry {
	return store.Entry{Key: key(game), Seq: seq, Data: fmt.Appendf(nil, "\x00\xff%d/%d", game, seq), Expires: expires}
}

func (s *suite) want(got, want error) {
	s.Helper()
	if !errors.Is(got, want) {
		s.Errorf("got %v, want %v", got, want)
	}
}

// try appends an entry, as soon as its game is not busy.
func (s *suite) try(e store.Entry) error {
	for {
		if err := s.store.Append([]store.Entry{e})[0]; !errors.Is(err, store.ErrBusy) {
			return err
		}
	}
}

func (s *suite) add(entries ...store.Entry) {
	s.Helper()
	for _, e := range entries {
		s.want(s.try(e), nil)
	}
}

func (s *suite) wantLog(game, from int, want ...store.Entry) {
	s.Helper()
	got, err := s.store.Read(s.Context(), key(game), from)
	if err != nil || !slices.EqualFunc(got, want, sameEntry) {
		s.Errorf("game %d from %d: %v (-want +got):\n%s", game, from, err, cmp.Diff(want, got))
	}
}

func sameEntry(a, b store.Entry) bool {
	return a.Key == b.Key && a.Seq == b.Seq && bytes.Equal(a.Data, b.Data) && a.Expires.Equal(b.Expires)
}

func (s *suite) wantReadError(game, from int, want error) {
	s.Helper()
	_, err := s.store.Read(s.Context(), key(game), from)
	s.want(err, want)
}

func (s *suite) wantSwept(now time.Time, want int) {
	s.Helper()
	if got, err := s.store.Sweep(s.Context(), now); got != want || err != nil {
		s.Errorf("swept %d, %v; want %d", got, err, want)
	}
}

func appendIsConditional(s *suite) {
	s.add(entry(1, 0), entry(2, 0), entry(3, 0), entry(3, 1), entry(4, 0))
	late := entry(3, 1)
	late.Data = []byte("late")
	results := s.store.Append([]store.Entry{entry(6, 0), entry(5, 1), entry(4, 2), late, entry(2, 1), entry(1, 0)})
	for i, want := range []error{nil, store.ErrNotFound, store.ErrConflict, store.ErrConflict, nil, store.ErrConflict} {
		s.want(results[i], want)
	}
	s.wantLog(2, 0, entry(2, 0), entry(2, 1))
	s.wantLog(3, 0, entry(3, 0), entry(3, 1))
	s.wantLog(4, 0, entry(4, 0))
	s.wantReadError(5, 0, store.ErrNotFound)
	s.wantLog(6, 0, entry(6, 0))
}

func readFromAnywhere(s *suite) {
	var log []store.Entry
	for seq := range 260 {
		log = append(log, expiring(1, seq, hour(seq)))
	}
	s.add(log...)
	for _, from := range []int{0, 1, 255, 259} {
		s.wantLog(1, from, log[from:]...)
	}
	s.wantReadError(1, 260, store.ErrNotFound)
	s.wantReadError(2, 1, store.ErrNotFound)
}

func logsOutliveTheProcess(s *suite) {
	large := entry(1, 1)
	large.Data = bytes.Repeat([]byte("mines"), 200_000)
	s.add(entry(1, 0), large, entry(2, 0))
	s.want(s.store.Delete(s.Context(), key(2)), nil)
	s.want(s.store.Close(), nil)
	s.store = s.open()
	s.want(s.try(entry(1, 1)), store.ErrConflict)
	s.add(entry(1, 2))
	if got, err := store.ReadAll(s.Context(), s.store, key(1)); err != nil || len(got) != 3 || !bytes.Equal(got[1].Data, large.Data) {
		s.Errorf("read %d entries, %v; want 3, whole", len(got), err)
	}
	s.wantReadError(2, 0, store.ErrNotFound)
}

// The racers name the same games in opposite orders, which invites a deadlock.
func oneOfManyRacersWins(s *suite) {
	const games = 40
	for seq := range 10 {
		var (
			wins   atomic.Int32
			racers sync.WaitGroup
		)
		for racer := range 4 {
			batch := make([]store.Entry, games)
			for game := range batch {
				batch[game] = entry(game, seq)
			}
			if racer%2 == 1 {
				slices.Reverse(batch)
			}
			racers.Go(func() {
				for _, err := range s.store.Append(batch) {
					if err == nil {
						wins.Add(1)
					} else {
						s.want(err, store.ErrConflict)
					}
				}
			})
		}
		racers.Wait()
		if wins.Load() != games {
			s.Fatalf("entry %d was appended %d times to %d games", seq, wins.Load(), games)
		}
	}
}

func deleteIsFinal(s *suite) {
	s.add(expiring(1, 0, hour(1)), expiring(1, 1, hour(1)), entry(2, 0))
	s.want(s.store.Delete(s.Context(), key(1)), nil)
	s.want(s.store.Delete(s.Context(), key(1)), store.ErrNotFound)
	s.want(s.try(entry(1, 2)), store.ErrNotFound)
	s.wantReadError(1, 0, store.ErrNotFound)
	s.wantLog(2, 0, entry(2, 0))
	s.wantSwept(hour(2), 0)
}

func deleteRacesWithAppends(s *suite) {
	for game := range 30 {
		s.add(entry(game, 0))
		var deleter sync.WaitGroup
		deleter.Go(func() { s.want(s.store.Delete(s.Context(), key(game)), nil) })
		var err error
		for seq := 1; err == nil && seq < 100; seq++ {
			err = s.try(entry(game, seq))
		}
		deleter.Wait()
		if err != nil {
			s.want(err, store.ErrNotFound)
		}
		// Whatever the delete left behind would show in a new log of the same key.
		s.add(entry(game, 0))
		s.wantLog(game, 0, entry(game, 0))
	}
}

func logsComeInPages(s *suite) {
	var log []store.Entry
	for seq := range 6 {
		log = append(log, store.Entry{Key: key(1), Seq: seq, Data: make([]byte, store.PageBytes/2)})
	}
	s.add(log...)
	s.wantLog(1, 0, log[:3]...)
	s.wantLog(1, 2, log[2:5]...)
	s.wantLog(1, 4, log[4:]...)
	if all, err := store.ReadAll(s.Context(), s.store, key(1)); len(all) != len(log) {
		s.Errorf("ReadAll gave %d entries, %v; want %d", len(all), err, len(log))
	}
}

func onlyAnExpiredGameGivesUpItsKey(s *suite) {
	s.add(expiring(1, 0, hour(1)), expiring(1, 1, hour(2)), entry(2, 0))
	for game := 1; game <= 3; game++ {
		s.want(s.store.DeleteExpired(s.Context(), key(game), hour(1)), nil)
	}
	s.wantLog(1, 1, expiring(1, 1, hour(2)))
	s.wantLog(2, 0, entry(2, 0))

	s.want(s.store.DeleteExpired(s.Context(), key(1), hour(2)), nil)
	s.add(expiring(1, 0, hour(4)))
	s.wantSwept(hour(3), 0)
	s.wantLog(1, 0, expiring(1, 0, hour(4)))
	s.wantSwept(hour(4), 1)
}

func sweepGoesByTheLastEntry(s *suite) {
	s.add(expiring(1, 0, hour(1)), expiring(2, 0, hour(1)), expiring(2, 1, hour(3)), entry(3, 0))
	s.wantSwept(hour(1).Add(-time.Microsecond), 0)
	s.wantSwept(hour(1), 1)
	s.wantReadError(1, 0, store.ErrNotFound)
	s.want(s.try(entry(1, 1)), store.ErrNotFound)
	s.wantSwept(hour(2), 0)
	s.wantLog(2, 1, expiring(2, 1, hour(3)))
	s.wantSwept(hour(1000), 1)
	s.wantLog(3, 0, entry(3, 0))
}

// A game with a running clock expires late, and sooner once it is over.
func sweepFollowsAnEarlierExpiry(s *suite) {
	s.add(expiring(1, 0, hour(9)), expiring(1, 1, hour(2)))
	s.add(entry(2, 0), expiring(2, 1, hour(2)))
	s.add(expiring(3, 0, hour(9)), expiring(3, 1, hour(1)), expiring(3, 2, hour(3)))
	s.add(expiring(4, 0, hour(1)), expiring(4, 1, hour(9)))
	s.add(expiring(5, 0, hour(2)), expiring(5, 1, hour(2).Add(-time.Minute)))
	s.add(expiring(6, 0, hour(9)))
	s.want(s.store.Import([]store.Entry{expiring(7, 0, hour(9)), expiring(7, 1, hour(2)), expiring(8, 0, hour(9))}), nil)
	s.want(s.store.Import([]store.Entry{expiring(8, 1, hour(2))}), nil)
	s.wantSwept(hour(1), 0) // this puts off the check on game 4

	s.want(s.store.Close(), nil)
	s.store = s.open()
	s.add(expiring(4, 2, hour(2)))
	s.want(s.try(expiring(6, 2, hour(1))), store.ErrConflict)
	s.wantSwept(hour(2), 6)
	s.wantLog(3, 2, expiring(3, 2, hour(3)))
	s.wantSwept(hour(3), 1)

	// What is left of a swept game does not take its key's next game away.
	s.add(expiring(1, 0, hour(10)))
	s.wantSwept(hour(9), 1)
	s.wantReadError(6, 0, store.ErrNotFound)
	s.wantSwept(hour(10), 1)
}

func sweepTakesAllThatExpired(s *suite) {
	batch := make([]store.Entry, 2500)
	for game := range batch {
		batch[game] = expiring(game, 0, hour(1))
	}
	s.want(errors.Join(s.store.Append(batch)...), nil)
	s.wantSwept(hour(1), len(batch))
}

func sweepSparesWhatWasJustMoved(s *suite) {
	for game := range 30 {
		s.add(expiring(game, 0, hour(1)))
		var sweeper sync.WaitGroup
		sweeper.Go(func() {
			_, err := s.store.Sweep(s.Context(), hour(2))
			s.want(err, nil)
		})
		move := expiring(game, 1, hour(3))
		err := s.try(move)
		sweeper.Wait()
		if err == nil {
			s.wantLog(game, 1, move)
		} else {
			s.want(err, store.ErrNotFound)
		}
	}
}

// longLog returns a log that the back ends treat as long.
func longLog(game int, expires time.Time) []store.Entry {
	log := make([]store.Entry, 12_000)
	for seq := range log {
		log[seq] = expiring(game, seq, expires)
	}
	return log
}

func aLongGamesKeyIsFreeAtOnce(s *suite) {
	s.want(s.store.Import(slices.Concat(longLog(1, hour(9)), longLog(2, hour(1)))), nil)
	s.add(expiring(3, 0, hour(1)), expiring(4, 0, hour(1)), expiring(4, 1, hour(9)))
	s.want(s.store.Delete(s.Context(), key(1)), nil)
	s.wantSwept(hour(1), 2)
	for game := 1; game <= 2; game++ {
		s.wantReadError(game, 5000, store.ErrNotFound)
		s.add(entry(game, 0), entry(game, 1))
	}
	s.want(s.store.Close(), nil)
	s.store = s.open()
	s.wantSwept(hour(9), 1)
	for game := 1; game <= 2; game++ {
		s.wantLog(game, 0, entry(game, 0), entry(game, 1))
	}
}

// oneLog is a store to copy from, with one game.
type oneLog struct {
	store.Store
	log []store.Entry
}

func (o oneLog) Keys(_ context.Context, after store.Key, _ int) ([]store.Key, error) {
	if after == o.log[0].Key {
		return nil, nil
	}
	return []store.Key{o.log[0].Key}, nil
}

func (o oneLog) Read(_ context.Context, _ store.Key, from int) ([]store.Entry, error) {
	return o.log[from:min(from+store.PageEntries, len(o.log))], nil
}

func copyGoesOnAfterABreak(s *suite) {
	source := oneLog{log: longLog(1, hour(1))}
	ctx, cancel := context.WithCancel(s.Context())
	defer cancel()
	first, err := store.Copy(ctx, source, s.store, func(store.Tally) { cancel() })
	s.want(err, context.Canceled)
	rest, err := store.Copy(s.Context(), source, s.store, func(store.Tally) {})
	s.want(err, nil)
	if first.Entries == 0 || first.Copied != 0 || rest.Copied != 1 || first.Entries+rest.Entries != len(source.log) {
		s.Errorf("copied %+v and then %+v, want one game in two parts", first, rest)
	}
	if log, err := store.ReadAll(s.Context(), s.store, key(1)); !slices.EqualFunc(log, source.log, sameEntry) {
		s.Errorf("read %d entries, %v; want the %d of the source", len(log), err, len(source.log))
	}
	s.wantSwept(hour(1), 1)
}

func keysComeInPages(s *suite) {
	s.add(entry(3, 0), entry(1, 0), entry(1, 1), entry(2, 0))
	var after store.Key
	for _, want := range [][]store.Key{{key(1), key(2)}, {key(3)}, nil} {
		got, err := s.store.Keys(s.Context(), after, 2)
		if err != nil || !slices.Equal(got, want) {
			s.Fatalf("after %x: got %x, %v; want %x", after, got, err, want)
		}
		if len(got) > 0 {
			after = got[len(got)-1]
		}
	}
}

func batcherSharesCommits(s *suite) {
	const writers, each = 50, 10
	var commits, entries atomic.Int32
	batcher := store.NewBatcher(s.store, func(n int, _ time.Duration) {
		commits.Add(1)
		entries.Add(int32(n))
	})
	var running sync.WaitGroup
	for game := range writers {
		running.Go(func() {
			for seq := range each - 1 {
				s.want(batcher.Append(entry(game, seq)), nil)
			}
			s.want(batcher.Append(entry(game, 0)), store.ErrConflict)
		})
	}
	running.Wait()
	batcher.Close()
	if entries.Load() != writers*each || commits.Load() == entries.Load() {
		s.Errorf("%d entries in %d commits, want %d in fewer", entries.Load(), commits.Load(), writers*each)
	}
}
