// Command server serves Minesweeper over gRPC. See docs/operations.md.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

const (
	program   = "minesweeper-server"
	envPrefix = "MINESWEEPER_SERVER"
)

type commandLine struct {
	Serve        serveCommand   `cmd:"" default:"withargs" help:"Serve games. This is the default."`
	MigrateStore migrateCommand `cmd:"" help:"Copy all games from one store to another."`

	LogLevel  slog.Level       `default:"info" help:"The least level to log: debug, info, warn or error."`
	LogFormat string           `default:"text" enum:"text,json" help:"The log's format: text or json."`
	Version   kong.VersionFlag `env:"-" help:"Print the version."`
}

func main() {
	unsetEmptyVariables()
	signal.Ignore(syscall.SIGHUP) // files are reloaded without being asked
	var line commandLine
	parser := kong.Must(&line,
		kong.Name(program),
		kong.Description("Minesweeper as a gRPC service."),
		kong.Help(helpWithServeFlags),
		kong.DefaultEnvars(envPrefix),
		kong.Vars{"version": program + " " + version()},
	)
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		exit(2, err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(line.logger()); err != nil {
		exit(1, err)
	}
}

// unsetEmptyVariables makes a flag's empty variable, as templates leave them, count as unset.
func unsetEmptyVariables() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value == "" && strings.HasPrefix(name, envPrefix+"_") {
			_ = os.Unsetenv(name) // it fails only for a malformed name
		}
	}
}

// helpWithServeFlags follows the list of commands with the default one's help.
func helpWithServeFlags(options kong.HelpOptions, command *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, command); err != nil || command.Selected() != nil {
		return err
	}
	serve, err := kong.Trace(command.Kong, []string{"serve"})
	if err != nil {
		return err
	}
	fmt.Fprintln(command.Stdout)
	return kong.DefaultHelpPrinter(options, serve)
}

// webAddress matches an argument that ends in a web page's address, with no place for a secret.
var webAddress = regexp.MustCompile(`(^|=)https?://[^@?]*$`)

// exit prints err as one line. A usage error may quote an argument, and a URL may
// hold a password.
func exit(status int, err error) {
	line := err.Error()
	for _, argument := range os.Args {
		_, rest, _ := strings.Cut(argument, "://")
		if rest != "" && !webAddress.MatchString(argument) {
			line = strings.ReplaceAll(line, "://"+rest, "://...")
		}
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", program, strings.Join(strings.Fields(line), " "))
	os.Exit(status)
}

func (line *commandLine) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: line.LogLevel}
	if line.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}
