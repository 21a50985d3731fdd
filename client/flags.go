package main

import (
	"errors"
	"os"
	"strings"

	"github.com/alecthomas/kong"
)

const defaultAddr = "127.0.0.1:50051"

// globalFlags may stand before or after any command.
type globalFlags struct {
	Addr    string           `env:"MINESWEEPER_ADDR" default:"${addr}" help:"The server."`
	Game    nonEmpty         `env:"MINESWEEPER_GAME" placeholder:"ID" help:"The game; by default the last one made on that server."`
	Player  string           `env:"MINESWEEPER_PLAYER" placeholder:"NAME" help:"Your name, as shown to watchers."`
	JSON    bool             `env:"MINESWEEPER_JSON" help:"Print each reply as one line of JSON."`
	Version kong.VersionFlag `help:"Print the version."`

	TLS       bool   `group:"Secured servers" env:"MINESWEEPER_TLS" help:"Use TLS; implied by the next three."`
	TLSCA     string `group:"Secured servers" env:"MINESWEEPER_TLS_CA" name:"tls-ca" placeholder:"FILE" completion-predictor:"file" help:"Trust these authorities, not the system's."`
	TLSCert   string `group:"Secured servers" env:"MINESWEEPER_TLS_CERT" placeholder:"FILE" completion-predictor:"file" help:"Your certificate, for mutual TLS."`
	TLSKey    string `group:"Secured servers" env:"MINESWEEPER_TLS_KEY" placeholder:"FILE" completion-predictor:"file" help:"Its private key."`
	TokenFile string `group:"Secured servers" env:"MINESWEEPER_TOKEN_FILE" placeholder:"FILE" completion-predictor:"file" help:"Send the bearer token in this file."`
	Plaintext bool   `group:"Secured servers" env:"MINESWEEPER_PLAINTEXT" help:"Send the token without TLS, even to another machine."`
}

// nonEmpty is an argument whose absence has a meaning. An unset shell variable,
// as in delete --game "$ID", must not quietly mean the remembered game.
type nonEmpty string

func (n *nonEmpty) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		return errors.New("the value is empty")
	}
	*n = nonEmpty(text)
	return nil
}

// dropEmptyVariables makes MINESWEEPER_JSON= mean unset, as it does in a shell.
func dropEmptyVariables() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value == "" && strings.HasPrefix(name, "MINESWEEPER_") {
			_ = os.Unsetenv(name) // if it stays, the parser reports it
		}
	}
}
