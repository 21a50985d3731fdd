package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTokenFilesAsEditorsSaveThem(t *testing.T) {
	read := func(content string) (string, error) {
		flags := globalFlags{TokenFile: filepath.Join(t.TempDir(), "token")}
		if err := os.WriteFile(flags.TokenFile, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return flags.token()
	}
	for _, content := range []string{
		"ab",
		"\ufeff# caf\xe9\r\n\r\n ab \r\ncd\r\n",
		"\xff\xfea\x00b\x00\r\x00\n\x00",
		"\xfe\xff\x00a\x00b\x00\n",
	} {
		if token, err := read(content); token != "ab" {
			t.Errorf("%q gives %q, %v; want ab", content, token, err)
		}
	}
	if _, err := read("a\x00b\x00"); err == nil || !strings.Contains(err.Error(), "save the file as UTF-8") {
		t.Errorf("UTF-16 with no mark gives %v, want advice to save it as UTF-8", err)
	}
}

// A client connects only at its first call, so this reaches nothing.
func TestATokenLeavesTheMachineInTheClearOnlyWithPlaintext(t *testing.T) {
	file := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(file, []byte("secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	connect := func(flags ...string) error {
		parsed := newCLI()
		if _, err := newParser(parsed).Parse(append(flags, "show", "--addr", "games.invalid:1", "--token-file", file)); err != nil {
			t.Fatal(err)
		}
		_, err := newSession(parsed.globalFlags)
		return err
	}
	if err := connect(); err == nil || !strings.Contains(err.Error(), "--plaintext") {
		t.Errorf("got %v, want a refusal that names --plaintext", err)
	}
	for _, flag := range []string{"--plaintext", "--tls"} {
		if err := connect(flag); err != nil {
			t.Errorf("with %s: %v", flag, err)
		}
	}
}
