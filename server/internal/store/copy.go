package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// Tally counts the games that [Copy] has dealt with.
type Tally struct {
	Copied, AlreadyThere, Expired int
	Failed                        []Failure
}

// Failure is a game that cannot be copied, and why.
type Failure struct {
	Key Key
	Err error
}

var errDiverged = errors.New("it has other moves in the other store")

// Copy appends to one store the entries of another that it lacks, so it can go on after a
// break. It calls progress after each group of games.
func Copy(ctx context.Context, from, to Store, progress func(Tally)) (Tally, error) {
	var tally Tally
	for after := (Key{}); ; progress(tally) {
		keys, err := from.Keys(ctx, after, maxBatchEntries)
		if err != nil || len(keys) == 0 {
			return tally, err
		}
		var logs [][]Entry
		for size := 0; len(keys) > 0 && size < 8*maxBatchBytes; keys = keys[1:] {
			after = keys[0]
			log, err := tally.missing(ctx, from, to, after)
			if err != nil {
				return tally, err
			}
			for _, entry := range log {
				size += len(entry.Data)
			}
			if len(log) > 0 {
				logs = append(logs, log)
			}
		}
		if err := tally.appendAll(ctx, to, logs); err != nil {
			return tally, err
		}
	}
}

// missing returns the entries of a game that to lacks. If there are none to copy,
// it counts the reason.
func (t *Tally) missing(ctx context.Context, from, to Store, key Key) ([]Entry, error) {
	source, sourceErr := readOrNothing(ctx, from, key)
	target, targetErr := readOrNothing(ctx, to, key)
	shared := min(len(source), len(target))
	switch err := errors.Join(sourceErr, targetErr, ctx.Err()); {
	case errors.Is(err, ErrCorrupt):
		t.Failed = append(t.Failed, Failure{key, err})
	case err != nil:
		return nil, err
	case len(source) == 0 || source[len(source)-1].expired():
		t.Expired++
	case !slices.EqualFunc(source[:shared], target[:shared], func(a, b Entry) bool { return bytes.Equal(a.Data, b.Data) }):
		t.Failed = append(t.Failed, Failure{key, errDiverged})
	case shared == len(source):
		t.AlreadyThere++
	default:
		return source[shared:], nil
	}
	return nil, nil
}

func readOrNothing(ctx context.Context, s Store, key Key) ([]Entry, error) {
	log, err := ReadAll(ctx, s, key)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return log, err
}

func (e *Entry) expired() bool { return !e.Expires.IsZero() && e.Expires.Before(time.Now()) }

// appendAll writes in rounds, each with the next entry of every log.
func (t *Tally) appendAll(ctx context.Context, to Store, logs [][]Entry) error {
	for len(logs) > 0 {
		round := make([]Entry, len(logs))
		for i, log := range logs {
			round[i], logs[i] = log[0], log[1:]
		}
		if err := cmp.Or(append(to.Append(round), ctx.Err())...); err != nil {
			return err
		}
		logs = slices.DeleteFunc(logs, func(log []Entry) bool { return len(log) == 0 })
		t.Copied += len(round) - len(logs)
	}
	return nil
}
