package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/minesweeper/minesweeper/client/internal/draw"
)

// serverFlags returns the flags by which another shell, in any folder and with none
// of our variables, reaches the same server. Each is escaped for a terminal.
func (f globalFlags) serverFlags() []string {
	var flags []string
	if f.Addr != defaultAddr || os.Getenv("MINESWEEPER_ADDR") != "" {
		flags = append(flags, shellFlag("--addr", f.Addr))
	}
	if f.TLS {
		flags = append(flags, "--tls")
	}
	if f.Plaintext {
		flags = append(flags, "--plaintext")
	}
	addFile := func(name, path string) {
		if path == "" {
			return
		}
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
		flags = append(flags, shellFlag(name, path))
	}
	addFile("--tls-ca", f.TLSCA)
	addFile("--tls-cert", f.TLSCert)
	addFile("--tls-key", f.TLSKey)
	addFile("--token-file", f.TokenFile)
	return flags
}

// command writes a command on a game, for another shell.
func (f globalFlags) command(name, id string) string {
	return strings.Join(append([]string{"minesweeper", name, shellFlag("--game", id)}, f.serverFlags()...), " ")
}

// resumeCommand returns the command that goes on with a game, as the same player.
func (f globalFlags) resumeCommand(id string) string {
	if f.Player == "" {
		return f.command("play", id)
	}
	return f.command("play", id) + " " + shellFlag("--player", f.Player)
}

var needsNoQuotes = regexp.MustCompile(`^[\w/][\w./:@-]*$`)

// shellFlag writes a flag so that a shell and the parser give back its value.
func shellFlag(name, value string) string {
	if needsNoQuotes.MatchString(value) {
		return name + " " + value
	}
	return fmt.Sprintf("%s='%s'", name, strings.ReplaceAll(draw.Escape(value), "'", `'\''`))
}
