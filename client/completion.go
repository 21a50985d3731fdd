package main

import (
	"github.com/alecthomas/kong"
	kongcompletion "github.com/jotaen/kong-completion"
	"github.com/posener/complete"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return `To load it, put source <(minesweeper completion bash) in ~/.bashrc, the same with zsh in ~/.zshrc after compinit, or minesweeper completion fish | source in config.fish.

Example:

	minesweeper completion fish > ~/.config/fish/completions/minesweeper.fish`
}

func (c *completionCmd) Run(command *kong.Context) error {
	script := kongcompletion.Completion{Shell: c.Shell, Code: true}
	return script.Run(command)
}

// completeIfAsked prints the completions and exits, if it was a shell's completion
// script that ran the program.
func completeIfAsked(parser *kong.Kong) {
	kongcompletion.Register(parser, kongcompletion.WithPredictor("file", complete.PredictFiles("*")))
}
