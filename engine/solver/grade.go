package solver

import "strconv"

// A Difficulty is the least logic that clears a board from its start.
type Difficulty uint8

// The values are those of the service's contract, and are stored with games.
const (
	// AnyDifficulty asks for a board that needs no guess, whatever its grade.
	AnyDifficulty Difficulty = iota
	// Easy needs one number at a time: it has all its mines, or needs all its
	// hidden neighbours. Once every mine is found, the rest is safe.
	Easy
	// Medium needs, somewhere, what two numbers prove together.
	Medium
	// Hard needs, somewhere, what only three or more numbers, or the mine
	// total, prove.
	Hard
)

// String returns "any", "easy", "medium" or "hard".
func (d Difficulty) String() string {
	if d > Hard {
		return "Difficulty(" + strconv.Itoa(int(d)) + ")"
	}
	return [...]string{AnyDifficulty: "any", Easy: "easy", Medium: "medium", Hard: "hard"}[d]
}
