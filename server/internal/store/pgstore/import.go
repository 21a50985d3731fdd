package pgstore

import (
	"context"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

const importSQL = `WITH ` + inputSQL + `,
	made AS (
		INSERT INTO minesweeper_games AS game (key, check_at) SELECT key, min(expires) FROM input GROUP BY key
		ON CONFLICT (key) DO UPDATE SET check_at = least(game.check_at, excluded.check_at))
	INSERT INTO minesweeper_log (key, seq, data, expires) SELECT key, seq, data, expires FROM input`

// Import implements [store.Store]. It writes all of the entries or none.
func (s *Store) Import(entries []store.Entry) error {
	var input columns
	for _, entry := range entries {
		input.add(entry)
	}
	batch := begin()
	input.queue(batch, importSQL)
	return s.write(context.Background(), queryTimeout, commit(batch))
}
