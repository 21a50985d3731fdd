package store

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"
)

// importEntries is the most entries that [Copy] writes at once.
const importEntries = 8192

// Tally counts the games that [Copy] has dealt with.
type Tally struct {
	Copied, AlreadyThere, Expired int
	// Failed tells why each of the other games cannot be copied.
	Failed map[Key]error
	// Entries counts the headers and records written, of whole games or not.
	Entries int
}

// Copy appends to one store the entries of another that it lacks, so it can go on after a
// break. It calls progress after each write, and after each page of games.
func Copy(ctx context.Context, from, to Store, progress func(Tally)) (Tally, error) {
	c := copier{from: from, to: to, progress: progress, tally: Tally{Failed: map[Key]error{}}}
	var after Key
	for {
		keys, err := from.Keys(ctx, after, maxBatchEntries)
		if err != nil || len(keys) == 0 {
			return c.tally, err
		}
		if err := c.copyGames(ctx, keys); err != nil {
			return c.tally, err
		}
		after = keys[len(keys)-1]
	}
}

type copier struct {
	from, to Store
	progress func(Tally)
	tally    Tally

	// The next write: its entries, their size, and the games that it completes.
	pending                    []Entry
	pendingBytes, pendingGames int
}

func (c *copier) copyGames(ctx context.Context, keys []Key) error {
	for _, key := range keys {
		entries, err := c.missing(ctx, key)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if len(c.pending) == importEntries || c.pendingBytes >= maxBatchBytes {
				if err := c.write(ctx); err != nil {
					return err
				}
			}
			c.pending = append(c.pending, entry)
			c.pendingBytes += len(entry.Data)
		}
		if len(entries) > 0 {
			c.pendingGames++
		}
	}
	return c.write(ctx)
}

func (c *copier) write(ctx context.Context) error {
	if err := c.to.Import(c.pending); err != nil {
		return err
	}
	c.tally.Entries += len(c.pending)
	c.tally.Copied += c.pendingGames
	c.pending = c.pending[:0]
	c.pendingBytes, c.pendingGames = 0, 0
	c.progress(c.tally)
	return ctx.Err()
}

// missing returns the entries of a game that the target lacks. If there are none to
// copy, it counts the reason.
func (c *copier) missing(ctx context.Context, key Key) ([]Entry, error) {
	source, sourceErr := ReadAll(ctx, c.from, key)
	target, targetErr := ReadAll(ctx, c.to, key)
	shared := min(len(source), len(target))
	err := errors.Join(sourceErr, targetErr, ctx.Err())
	switch {
	case errors.Is(err, ErrCorrupt):
		c.tally.Failed[key] = err
	case err != nil:
		return nil, err
	case len(source) == 0: // it was removed, though Keys listed it
	case source[len(source)-1].Expired(time.Now()):
		c.tally.Expired++
	case !slices.EqualFunc(source[:shared], target[:shared], func(a, b Entry) bool { return bytes.Equal(a.Data, b.Data) }):
		c.tally.Failed[key] = errors.New("it has other moves in the other store")
	case shared == len(source):
		c.tally.AlreadyThere++
	default:
		return source[shared:], nil
	}
	return nil, nil
}
