package boardfile

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/minesweeper/minesweeper/engine"
)

// A link holds a whole board in its query, b=SIZE&m=DATA, so nothing is fetched. Each
// base-32 digit of DATA is five cells in reading order, high bit first, with 1 for a mine.
const linkPage = "https://llamasweeper.com/#/game/board-editor"

var (
	linkQuery = regexp.MustCompile(`(?i)\b[bm]=\w*(&\w+=[\w%.+-]*)*&[bm]=\w*`)
	// The presets' sizes have a code of their own.
	presetSizes = map[string]string{"1": "99", "2": "1616", "3": "3016"}
	presetCodes = map[string]string{"99": "1", "1616": "2", "3016": "3"}
)

func hasLink(l line) bool { return strings.Contains(l.text, "&") && linkQuery.MatchString(l.text) }

func decodeLink(query string) (*field, error) {
	values, _ := url.ParseQuery(strings.ToLower(query)) // a bad escape is in neither b nor m
	code, data := values.Get("b"), values.Get("m")
	size := cmp.Or(presetSizes[code], code)
	cols, _ := strconv.Atoi(size[:len(size)/2]) // what is no number gives 0
	rows, _ := strconv.Atoi(size[len(size)/2:])
	if min(rows, cols) < 1 || max(rows, cols) > engine.MaxSide {
		return nil, fmt.Errorf("the link's b=%.20s is not 1, 2, 3, or a width and a height from 1 to %d", code, engine.MaxSide)
	}
	if want := (rows*cols + 4) / 5; len(data) != want {
		return nil, fmt.Errorf("the link's %d x %d board needs an m= of length %d, not %d", rows, cols, want, len(data))
	}
	var bits []byte
	for _, digit := range data {
		n, err := strconv.ParseInt(string(digit), 32, 0)
		if err != nil {
			return nil, fmt.Errorf("the link has %q after m=, where only 0-9 and a-v may stand", digit)
		}
		bits = fmt.Appendf(bits, "%05b", n)
	}
	cells := strings.NewReplacer("0", "E", "1", "M").Replace(string(bits))
	if strings.Contains(cells[rows*cols:], "M") {
		return nil, fmt.Errorf("the link has a mine past the end of its %d x %d board", rows, cols)
	}
	return layoutField([]byte(cells[:rows*cols]), cols), nil
}

func encodeLink(layout []string) string {
	width, height := strconv.Itoa(len(layout[0])), strconv.Itoa(len(layout))
	// SIZE is split at half its length, so a much taller board needs its width padded too.
	size := fmt.Sprintf("%0*s%0*s", len(height)-1, width, len(width), height)
	bits := strings.NewReplacer("E", "0", "M", "1").Replace(strings.Join(hide(layout, openCells), "")) + "0000"
	var data []byte
	for ; len(bits) >= 5; bits = bits[5:] {
		n, _ := strconv.ParseInt(bits[:5], 2, 0) // the layout is sound
		data = strconv.AppendInt(data, n, 32)
	}
	return linkPage + "?b=" + cmp.Or(presetCodes[size], size) + "&m=" + string(data) + "\n"
}
