package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestPackagesKeepToTheirLayers(t *testing.T) {
	t.Parallel()
	for name, forbidden := range map[string][]string{
		"gamelog": {"store", "admission", "solver", "sync", "atomic", "context"},
		"games":   {"admission"},
		"api":     {"store"},
		"store":   {"solver"},
	} {
		imports, err := exec.Command("go", "list", "-f", `{{join .Imports " "}}`, "./internal/"+name).Output()
		must(t, err)
		for _, imported := range strings.Fields(string(imports)) {
			if slices.Contains(forbidden, path.Base(imported)) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}
