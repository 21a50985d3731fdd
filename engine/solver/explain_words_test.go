package solver_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
)

func ExampleExplain() {
	board := []string{
		"1E2E",
		"112E",
		"BB1E",
	}
	steps, err := solver.Explain(context.Background(), board, 2, &engine.Cell{Row: 0, Col: 3})
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range steps {
		fmt.Println(step.Text)
	}
	// Output:
	// The 1 at 0,0 touches only one hidden cell, so 0,1 is a mine.
	// We know that 0,1 is a mine. The 1 at 2,2 has its mine in 1,3 or 2,3. That also satisfies the 2 at 1,2, so 0,3 is safe.
}

// wordings has a position for each way to word the last step of a proof.
var wordings = []struct {
	board string
	mines int
	cell  engine.Cell
	text  string
}{
	{"12E/EEX", 2, at(1, 2), "The mine at 1,2 has exploded."},
	// One number.
	{"F2E/1XE", 2, at(0, 0), "The 1 at 1,0 already touches a mine, at 1,1, so 0,0 is safe."},
	{"EFEB/EE1B", 2, at(0, 2), "The blank at 0,3 touches no mine, so 0,2 is safe."},
	{"EE11/EEF1", 2, at(1, 2), "The 1 at 0,3 touches only one hidden cell, so 1,2 is a mine."},
	{"EE311/EFEE1", 4, at(0, 1),
		"We know that 1,3 is a mine, and that 1,2 is safe. The 3 at 0,2 has only one cell left for its last mine, so 0,1 is a mine."},
	// Two numbers.
	{"12E/EEX", 2, at(0, 2), "The 1 at 0,0 has its mine in 1,0 or 1,1. That also satisfies the 2 at 0,1, so 0,2 is safe."},
	{"2EE1/EX3E", 3, at(0, 1), "The 1 at 0,3 has its mine in 0,2 or 1,3. That leaves the 3 at 1,2 one mine short, so 0,1 is a mine."},
	{"FE1/2EE", 2, at(0, 0),
		"The 1 at 0,2 allows only one mine among 0,1 and 1,1. That leaves the 2 at 1,0 one mine short, so 0,0 is a mine."},
	{"EE1/2EE", 2, at(1, 2),
		"The 2 at 1,0 needs two mines, and 0,0 can hold only one, so at least one is in 0,1 or 1,1. That also satisfies the 1 at 0,2, " +
			"so 1,2 is safe."},
	// Three or more.
	{"E1B/E21/EEE/EEE", 3, at(2, 0),
		"Suppose 2,0 is a mine. Then the 1 at 0,1 has its mine in 0,0 or 1,0. That also satisfies the 2 at 1,1, so 2,1 and 2,2 are " +
			"safe. But then the 1 at 1,2 has no cell left for its mine. So 2,0 is safe."},
	{"1EFE1/1E3EE", 3, at(0, 2),
		"Suppose 0,2 is safe. Then the 1 at 0,0 has its mine in 0,1 or 1,1. That leaves the 3 at 1,2 two mines short, so 0,3 and 1,3 " +
			"are mines. But then the 1 at 0,4 touches too many mines: 0,3 and 1,3. So 0,2 is a mine."},
	{"E1EE/E2E1/EE21/1EEE", 4, at(2, 0),
		"Suppose 2,0 is a mine. Then the 1 at 3,0 already touches a mine, at 2,0, so 2,1 and 3,1 are safe. But then the 2 at 2,2 has " +
			"its two mines among 1,2, 3,2 and 3,3. That is too many for the 1 at 2,3. So 2,0 is safe."},
	{"FE21/FEEF/EE3E/112F", 6, at(0, 1),
		"Suppose 0,1 is safe. Try a mine at 1,1. Then the 2 at 3,2 has its two mines among 2,1, 2,3 and 3,3. That also satisfies the 3 " +
			"at 2,2, so 1,2 and 1,3 are safe. But then the 2 at 0,2 has no cell left for its last mine. Try 1,1 safe instead. Then the 2 " +
			"at 0,2 has only two cells left for its two mines, so 1,2 and 1,3 are mines. But then the 2 at 3,2 has its two mines among " +
			"2,1, 2,3 and 3,3. That is too many for the 3 at 2,2. Neither works. So 0,1 is a mine."},
	{"1EEEEF/EEE3EF/E21F32/F22EEE/FEE1E1", 9, at(1, 0),
		"Suppose 1,0 is safe. But then no placing of mines fits the 2 at 2,1, the 1 at 2,2, the 2 at 3,1 and the 2 at 3,2 together. So " +
			"1,0 is a mine."},
	// The mine total.
	{"1EB/XEB/EEE", 1, at(2, 0),
		"Every mine is accounted for. That leaves none for the remaining five cells, so they are all safe, including 2,0."},
	{"EE", 0, at(0, 1), "Every mine is accounted for. That leaves none for the remaining two cells, so 0,0 and 0,1 are safe."},
	{"EEE/EEB/BBE", 1, at(0, 0), "The board has one mine in all. Only one cell is left, so 0,0 is a mine."},
	{"F22F/EEE1/EE2E", 4, at(2, 0),
		"We know that 1,1 is a mine, and that 1,2 is safe. Of the four mines, one is left to find. The 2 at 0,1 needs that one. That " +
			"leaves none for the cell that it does not touch, so 2,0 is safe."},
	{"EEF/1E1", 2, at(0, 2),
		"The board has two mines in all. The 1 at 1,0 can take only one. That leaves one for the cell that it does not touch, so 0,2 " +
			"is a mine."},
	{"E11E/E1EE", 1, at(1, 2),
		"The board has one mine in all. Suppose 1,2 is safe. But that takes at least two mines around the 1 at 0,1 and the 1 at 0,2. " +
			"So 1,2 is a mine."},
	{"E2F1/EE1E", 3, at(0, 2),
		"The board has three mines in all. Suppose 0,2 is a mine. Then the 1 at 0,3 already touches a mine, at 0,2, so 1,3 is safe. " +
			"But that leaves room for only two mines: one so far, plus one around the 2 at 0,1. So 0,2 is safe."},
	{"11EEEBE/EEE2EE1/EF3EE4X/35E4E4E/EFX53E1/2?3??EB", 13, at(4, 1),
		"Of the 13 mines, two are left to find. Suppose 4,1 is safe. Then the 3 at 3,0 has only two cells left for its last two " +
			"mines, so 2,0 and 4,0 are mines. Now the 2 at 5,0 has only one cell left for its last mine, so 5,1 is a mine. But that " +
			"already makes three mines, which is too many. So 4,1 is a mine."},
	{"BBB1EEB/BBB?EEE/EE?13EE/EEBBE?2/E1E1E1E/E1FEEEF", 5, at(5, 2),
		"We know that 3,4, 4,2, 4,4 and 5,4 are safe. Of the five mines, two are left to find. Suppose 5,2 is a mine. Then the 1 " +
			"at 4,1 already touches a mine, at 5,2, so 3,0, 3,1, 4,0 and 5,0 are safe. Now the 1 at 4,3 already touches a mine, at " +
			"5,2, so 5,3 is safe. But that makes only one mine, and no cell is left for more. So 5,2 is safe."},
	{"FE1/1EE/1E1/EEF", 2, at(3, 1),
		"The board has two mines in all. Suppose 3,1 is safe. But then no placing of exactly two mines fits the 1 at 1,0, the 1 at 2,0 " +
			"and the 1 at 2,2. So 3,1 is a mine."},
}

func TestWording(t *testing.T) {
	for _, test := range wordings {
		steps := mustExplain(t, rows(test.board), test.mines, &test.cell)
		if got := steps[len(steps)-1].Text; got != test.text {
			t.Errorf("%s at %v:\n got %s\nwant %s", test.board, test.cell, got, test.text)
		}
	}
}
