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
