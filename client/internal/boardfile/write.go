package boardfile

import (
	"fmt"
	"strings"

	"github.com/minesweeper/minesweeper/engine"
)

// Convert returns all the file's boards in another format. Several boards, and a series
// of one in the kata format, each get a heading: "Field #1:" and on.
func (f *File) Convert(format Format) (string, error) {
	several := len(f.fields) > 1
	if format == MBF && several {
		return "", fmt.Errorf("mbf holds one board, and there are %d; choose another format", len(f.fields))
	}
	boards := make([]string, len(f.fields))
	for i, field := range f.fields {
		layout, err := field.layout()
		if err != nil {
			return "", err
		}
		boards[i], err = Encode(layout, format)
		if err != nil {
			return "", err
		}
		if several || f.numbered && format == Kata {
			boards[i] = fmt.Sprintf("Field #%d:\n%s", i+1, boards[i])
		}
	}
	return strings.Join(boards, "\n"), nil
}

// Encode writes a layout so that Read gets the same mines back. One that is not sound is refused.
func Encode(layout []string, format Format) (string, error) {
	game, err := engine.FromLayout(layout)
	if err != nil {
		return "", err
	}
	solution := game.Solution()
	switch format {
	case Layout:
		return strings.Join(layout, "\n") + "\n", nil
	case LeetCode:
		return `[["` + join(layout, `","`, `"],["`) + `"]]` + "\n", nil
	case Grid:
		return " " + starred(join(solution, "  ", " \n "), "x") + " \n", nil
	case Kata:
		return starred(strings.Join(solution, "\n"), "0") + "\n", nil
	case Exercism:
		return "[\n  \"" + starred(strings.Join(solution, "\",\n  \""), " ") + "\"\n]\n", nil
	case Link:
		return encodeLink(layout), nil
	case MBF:
		return encodeMBF(layout)
	}
	return "", fmt.Errorf("the %s format cannot be written", format)
}

func join(board []string, betweenCells, betweenRows string) string {
	rows := make([]string, len(board))
	for i, row := range board {
		rows[i] = strings.Join(strings.Split(row, ""), betweenCells)
	}
	return strings.Join(rows, betweenRows)
}

// starred writes a solution's mines as *, and its blanks as given.
func starred(solution, blank string) string {
	return strings.NewReplacer("M", "*", "B", blank).Replace(solution)
}
