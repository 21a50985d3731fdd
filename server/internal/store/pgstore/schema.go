package pgstore

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Step N, in the order of the names, takes the schema from version N-1 to N. A
// released step never changes.
//
//go:embed schema/*.sql
var steps embed.FS

// migrate brings the schema up to date. Replicas that start together take turns.
func (s *Store) migrate(ctx context.Context, conn *pgx.Conn) error {
	names, err := fs.Glob(steps, "schema/*.sql")
	if err != nil {
		return err
	}
	return pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		version, err := lockSchema(ctx, tx)
		if err != nil {
			return err
		}
		if version > len(names) {
			return fmt.Errorf("%w: its schema is version %d, and this release knows up to version %d", store.ErrNewerFormat, version, len(names))
		}
		if err := s.logSchema(ctx, tx); err != nil {
			return err
		}
		if version == len(names) {
			return nil
		}
		for _, name := range names[version:] {
			step, err := steps.ReadFile(name)
			if err != nil {
				return err
			}
			if _, err := tx.Exec(ctx, string(step)); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		_, err = tx.Exec(ctx, `INSERT INTO minesweeper_schema VALUES ($1)`, len(names))
		return err
	})
}

// lockSchema returns the schema's version. Where that is current, the role needs
// no right to create tables.
//
// The tables belong in the first schema of search_path. Those further down the path
// are used only if they hold games, which an earlier release may have put there.
func lockSchema(ctx context.Context, tx pgx.Tx) (version int, err error) {
	_, err = tx.Exec(ctx, `
		SELECT pg_advisory_xact_lock(hashtext('minesweeper_schema'));
		DO $$ BEGIN
			IF to_regclass(quote_ident(current_schema()) || '.minesweeper_schema') IS NOT NULL THEN
				RETURN;
			END IF;
			IF to_regclass('minesweeper_games') IS NOT NULL THEN
				IF EXISTS (SELECT FROM minesweeper_games) THEN
					RETURN;
				END IF;
			END IF;
			CREATE TABLE minesweeper_schema (version integer PRIMARY KEY);
		END $$`)
	if err == nil {
		err = tx.QueryRow(ctx, `SELECT coalesce(max(version), 0) FROM minesweeper_schema`).Scan(&version)
	}
	return version, err
}

// logSchema says which schema holds the tables, and warns if search_path names another first.
func (s *Store) logSchema(ctx context.Context, tx pgx.Tx) error {
	var inUse, current, path string
	if err := tx.QueryRow(ctx, `SELECT nspname, current_schema(), current_setting('search_path')
		FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
		WHERE pg_class.oid = 'minesweeper_schema'::regclass`).Scan(&inUse, &current, &path); err != nil {
		return err
	}
	first, _, _ := strings.Cut(path, ",")
	first = strings.Trim(first, `" `)
	switch {
	case inUse != current:
		s.log.Warn("using the games found further down search_path; for a store of its own, name only one schema", "schema", inUse, "search_path", path)
	case first != "$user" && !strings.EqualFold(first, current):
		s.log.Warn("the first schema of search_path does not exist, or the role may not use it", "schema", inUse, "search_path", path)
	default:
		s.log.Info("using PostgreSQL", "schema", inUse)
	}
	return nil
}

// Row locks need UPDATE on any one column, and the sweeper on check_at.
const missingGrantsSQL = `SELECT string_agg(format('GRANT %s ON %s TO %I;', privilege, name, current_user), ' ')
	FROM (VALUES
		('SELECT', 'minesweeper_games'), ('INSERT', 'minesweeper_games'), ('DELETE', 'minesweeper_games'), ('UPDATE', 'minesweeper_games'),
		('SELECT', 'minesweeper_log'), ('INSERT', 'minesweeper_log'), ('DELETE', 'minesweeper_log')) AS needed (privilege, name)
	WHERE NOT CASE privilege WHEN 'UPDATE' THEN has_column_privilege(name, 'check_at', privilege) ELSE has_table_privilege(name, privilege) END`

// CheckPrivileges fails unless the role may do all that a server does, and names the
// missing grants. Copying games needs fewer.
func (s *Store) CheckPrivileges(ctx context.Context) error {
	var grants *string
	if err := s.pool.QueryRow(ctx, missingGrantsSQL).Scan(&grants); err != nil {
		return err
	}
	if grants != nil {
		return fmt.Errorf("its role lacks privileges; as the tables' owner, run: %s", *grants)
	}
	return nil
}
