package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAShellGivesBackTheFlagsOfAResumeCommand(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	dir := t.TempDir()
	t.Chdir(dir)
	flags := globalFlags{Addr: "[::1]:7", Player: `-Ann O'Hare $HOME`, TLS: true, Plaintext: true, TLSCA: "my ca.pem", TLSCert: "/c.pem", TLSKey: "/c.key", TokenFile: "token"}
	words, err := exec.Command("sh", "-c", `printf '%s\n' `+flags.resumeCommand("g1")).Output()
	if err != nil {
		t.Fatal(err)
	}
	parsed := newCLI()
	if _, err := newParser(parsed).Parse(strings.Split(strings.TrimSpace(string(words)), "\n")[1:]); err != nil {
		t.Fatal(err)
	}
	want := flags
	want.Game, want.TLSCA, want.TokenFile = "g1", filepath.Join(dir, "my ca.pem"), filepath.Join(dir, "token")
	if parsed.globalFlags != want {
		t.Errorf("got %+v, want %+v", parsed.globalFlags, want)
	}
}
