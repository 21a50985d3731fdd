// Package recent remembers the game that was last made on each server, so that
// commands need no ID.
package recent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
)

// path gives each address a file of its own, so that writers never have to merge.
func path(addr string) (string, error) {
	dir := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(dir) { // the XDG specification says to ignore a relative path
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w, and $XDG_STATE_HOME is not an absolute path", err)
		}
		dir = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(dir, "minesweeper", url.QueryEscape(addr)+".json"), nil
}

// Load returns the game that was last saved for addr, if any.
func Load(addr string) (Keys, error) {
	name, err := path(addr)
	if err != nil {
		return Keys{}, err
	}
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return Keys{}, nil
	}
	if err != nil {
		return Keys{}, err
	}
	var game Keys
	if err := json.Unmarshal(data, &game); err != nil {
		return Keys{}, fmt.Errorf("%s is damaged", name)
	}
	return game, nil
}

// Save replaces the game for addr in one step, in a file that only its owner can read.
func Save(addr string, game Keys) error {
	name, err := path(addr)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), "new-*") // mode 0600
	if err != nil {
		return err
	}
	err = errors.Join(json.NewEncoder(temp).Encode(game), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first error is the one to report
	}
	return err
}
