package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/minesweeper/minesweeper/server/internal/games"
	"github.com/minesweeper/minesweeper/server/internal/store"
	"github.com/minesweeper/minesweeper/server/internal/store/pebblestore"
)

type migrateCommand struct {
	From string `arg:"" help:"A folder or a postgres:// URL. Its games stay as they are."`
	To   string `arg:"" help:"A folder or a postgres:// URL."`
}

// Help is called by kong.
func (*migrateCommand) Help() string {
	return "Stop the servers of both stores first. After a break, run it again: it copies only what is missing."
}

// Run copies the games.
func (c *migrateCommand) Run(ctx context.Context, log *slog.Logger) (err error) {
	switch {
	case c.From == inMemory || c.To == inMemory:
		return errors.New("a memory store lives only inside its server; give a folder or a postgres:// URL")
	case c.From == c.To:
		return errors.New("FROM and TO are the same store")
	case !looksRemote.MatchString(c.From) && !pebblestore.Exists(c.From):
		return fmt.Errorf("there is no store at %q", c.From)
	}
	from, err := (&storeFlags{Store: c.From}).openStore(ctx, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	to, err := (&storeFlags{Store: c.To}).openStore(ctx, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, to.Close()) }()
	return copyGames(ctx, from, to, log)
}

func copyGames(ctx context.Context, from, to store.Store, log *slog.Logger) error {
	var reported time.Time
	report := func(message string, tally store.Tally) {
		log.Info(message, "copied", tally.Copied, "already_there", tally.AlreadyThere, "expired", tally.Expired,
			"failed", len(tally.Failed), "records", tally.Entries)
		reported = time.Now()
	}
	tally, err := store.Copy(ctx, from, to, func(tally store.Tally) {
		if time.Since(reported) > time.Second {
			report("copying games", tally)
		}
	})
	for key, cause := range tally.Failed {
		log.Error("left a game behind", "watch_id", games.WatchID(key), "error", cause)
	}
	if err != nil {
		return fmt.Errorf("stopped after %d games; run the same command to go on: %w", tally.Copied, err)
	}
	report("done", tally)
	if embedded, ok := from.(*pebblestore.Store); ok && embedded.DamagedFiles() > 0 {
		return errors.New("FROM is damaged; all its sound games were copied, but those in the damage are lost, and may be more than are named or counted above")
	}
	if len(tally.Failed) > 0 {
		return fmt.Errorf("%d of the games could not be copied; all others were", len(tally.Failed))
	}
	return nil
}
