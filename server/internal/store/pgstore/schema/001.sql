-- A game's row is what appends and deletes lock. Few moves update it: check_at is only
-- a reminder, no later than the game expires, which the sweeper puts off if it is early.
CREATE TABLE minesweeper_games (
    key      uuid PRIMARY KEY,
    check_at timestamptz
);
CREATE INDEX minesweeper_games_check_at ON minesweeper_games (check_at) WHERE check_at IS NOT NULL;

-- The primary key is the compare-and-append.
CREATE TABLE minesweeper_log (
    key     uuid    NOT NULL,
    expires timestamptz,
    seq     integer NOT NULL,
    data    bytea   NOT NULL,
    PRIMARY KEY (key, seq)
);
