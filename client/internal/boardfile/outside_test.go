package boardfile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// outsideFile returns a file that another program wrote.
func outsideFile(t *testing.T, name string) []byte {
	t.Helper()
	dir := os.Getenv("MINESWEEPER_TESTDATA")
	if dir == "" {
		t.Skip("set MINESWEEPER_TESTDATA to test against other programs' files")
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestExercismCases(t *testing.T) {
	for name, key := range map[string]string{"exercism-minesweeper.json": "minefield", "exercism-flower-field.json": "garden"} {
		var suite struct {
			Cases []struct {
				Description string
				Input       map[string]json.RawMessage
				Expected    []string
			}
		}
		if err := json.Unmarshal(outsideFile(t, "files/"+name), &suite); err != nil || len(suite.Cases) == 0 {
			t.Fatalf("%s: %d cases, %v", name, len(suite.Cases), err)
		}
		for _, test := range suite.Cases {
			t.Run(key+"/"+test.Description, func(t *testing.T) {
				checkAnnotation(t, string(test.Input[key]), test.Expected)
			})
		}
	}
}

func checkAnnotation(t *testing.T, input string, want []string) {
	if strings.Join(want, "") == "" {
		if _, err := Read(strings.NewReader(input), Auto); err == nil || !strings.Contains(err.Error(), "empty") {
			t.Errorf("got %v, want the board refused as empty", err)
		}
		return
	}
	written, err := convert(input, Exercism)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	if err := json.Unmarshal([]byte(written), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMBFFiles(t *testing.T) {
	var expected map[string]struct{ Layout []string }
	if err := json.Unmarshal(outsideFile(t, "files/mbf-expected.json"), &expected); err != nil || len(expected) == 0 {
		t.Fatalf("%d files, %v", len(expected), err)
	}
	for name, want := range expected {
		got := mustRead(t, string(outsideFile(t, "files/"+name)), Auto)
		if diff := cmp.Diff(flat(want.Layout), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestMineFile(t *testing.T) {
	text := string(outsideFile(t, "files/jsm-expert.mine"))
	rows := strings.Fields(strings.NewReplacer("H", "E", "0", "B").Replace(text))[1:]
	if got, want := readPosition(text, Auto), flat(rows)+" with 99"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
