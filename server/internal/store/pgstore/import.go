package pgstore

import (
	"context"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

const importSQL = `WITH ` + inputSQL + `,
	made AS (INSERT INTO minesweeper_games (key, check_at) SELECT key, expires FROM input WHERE seq = 0)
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
