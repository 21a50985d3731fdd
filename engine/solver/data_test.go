package solver_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/minesweeper/minesweeper/engine/solver"
)

// A recordedPosition has the odds on which JSMinesweeper and ms-toollib agree,
// and the time that each took.
type recordedPosition struct {
	Rows            []string    `json:"rows"`
	Mines           int         `json:"mines"`
	Probability     [][]float64 `json:"probability"`
	ToollibMS       float64     `json:"toollib_ms"`
	JSMinesweeperMS float64     `json:"jsminesweeper_ms"`
}

func recordedPositions(tb testing.TB) []recordedPosition {
	tb.Helper()
	return recorded[recordedPosition](tb, "probabilities.jsonl")
}

// A recordedZiNi is a layout that a person played, with ms-toollib's 8-way ZiNi.
type recordedZiNi struct {
	Layout []string `json:"layout"`
	ZiNi   int      `json:"zini"`
}

// recorded returns the lines of a file of test data.
func recorded[T recordedPosition | recordedZiNi](tb testing.TB, name string) []T {
	tb.Helper()
	dir := os.Getenv("MINESWEEPER_TESTDATA")
	if dir == "" {
		tb.Skip("set MINESWEEPER_TESTDATA to the folder that holds " + name)
	}
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = file.Close() })

	var records []T
	for lines := json.NewDecoder(file); lines.More(); {
		var record T
		if err := lines.Decode(&record); err != nil {
			tb.Fatal(err)
		}
		records = append(records, record)
	}
	if len(records) == 0 {
		tb.Fatalf("%s holds no record", file.Name())
	}
	return records
}

func TestOddsMatchOtherSolvers(t *testing.T) {
	positions := recordedPositions(t)
	for _, p := range positions {
		a, err := solver.Analyze(t.Context(), p.Rows, p.Mines)
		if err != nil {
			t.Fatalf("%v in\n%s", err, picture(p.Rows))
		}
		checkOdds(t, p.Rows, a, p.Probability, 1e-6)
	}
	t.Logf("%d positions match", len(positions))
}
