package recent

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func TestEachAddressKeepsItsOwnGame(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	games := map[string]Keys{"a:1": {GameID: "g1", OwnerID: "o1"}, "a:2": {GameID: "g2", OwnerID: "o2"}, "unix:///../x": {GameID: "g3", OwnerID: "o3", ForkedFrom: []Position{{"o1", 4}}}}
	for addr, game := range games {
		if err := Save(addr, game); err != nil {
			t.Fatal(err)
		}
	}
	if err := Save("a:2", Keys{}); err != nil {
		t.Fatal(err)
	}
	games["a:2"] = Keys{}
	for addr, want := range games {
		if got, err := Load(addr); !reflect.DeepEqual(got, want) || err != nil {
			t.Errorf("Load(%q) = %v, %v; want %v", addr, got, err, want)
		}
	}
}

func TestADamagedFileIsNamedAndThenReplacedByAPrivateOne(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	name, err := path("a:1")
	if err != nil {
		t.Fatal(err)
	}
	if err := Save("a:1", Keys{}); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Load("a:1"); err == nil || !strings.Contains(err.Error(), name) {
		t.Errorf("got %v, want an error that names %s", err, name)
	}
	if err := Save("a:1", Keys{GameID: "g", OwnerID: "o"}); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(name)
	if err != nil {
		t.Fatal(err)
	}
	if mode := info.Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("mode %o, want 600", mode)
	}
}

func TestARelativeStateFolderIsIgnored(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", "state")
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	want := filepath.Join(home, ".local", "state", "minesweeper", "a.json")
	if got, err := path("a"); got != want {
		t.Errorf("got %q, %v; want %s", got, err, want)
	}
}
