package boardfile

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

// flat writes boards on one line, with / between rows and | between boards.
func flat(boards ...[]string) string {
	var parts []string
	for _, rows := range boards {
		parts = append(parts, strings.Join(rows, "/"))
	}
	return strings.Join(parts, "|")
}

// readLayouts returns the layout of each of a file's fields.
func readLayouts(text string, format Format) ([][]string, error) {
	file, err := Read(strings.NewReader(text), format)
	if err != nil {
		return nil, err
	}
	var layouts [][]string
	for _, f := range file.fields {
		layout, err := f.layout()
		if err != nil {
			return nil, err
		}
		layouts = append(layouts, layout)
	}
	return layouts, nil
}

// mustRead returns a file's layouts on one line.
func mustRead(t *testing.T, text string, format Format) string {
	t.Helper()
	layouts, err := readLayouts(text, format)
	if err != nil {
		t.Fatalf("reading %.200q: %v", text, err)
	}
	return flat(layouts...)
}

func convert(text string, format Format) (string, error) {
	file, err := Read(strings.NewReader(text), Auto)
	if err != nil {
		return "", err
	}
	return file.Convert(format)
}

func TestRead(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"layout", "EEM\nB1E\n", "EEM/B1E"},
		{"layout with spaces", "E E M\nB 1 E\n", "EEM/B1E"},
		{"layout with tabs", "E\tE\tM\nB\t1\tE\n", "EEM/B1E"},
		{"layout with commas", "E, E, M\n,,\nB,1,E\n", "EEM/B1E"},
		{"layout with a remark in an empty row", ",,# my board\nE,E,M\n", "EEM"},
		{"layout with a remark in a cell of its own", "E,M,# top\nE\tE\t# bottom\n", "EM/EE"},
		{"layout with a comment between its rows", "# top\nEM\n# bottom\nEE\n", "EM/EE"},
		{"grid of mines", "\n *  * \n \n *  * \n", "MM/MM"},
		{"layout from Excel", "sep=;\nE;E;E;M\n", "EEEM"},
		{"layout with semicolons and quotes", "\"E\";\"E\";\"M\"\n\"B\";\"1\";\"E\"\n", "EEM/B1E"},
		{"layout with a size", "2 3\nEEM\nEEE\n", "EEM/EEE"},
		{"layout that starts with two counts", "1 1\nM E\n", "11/ME"},
		{"layout with remarks", "EEM # the top\n#EEE\nEEE#bottom\n#######\n", "EEM/EEE"},
		{"layout with the length of an mbf file", strings.Repeat("EE\n", 1754), strings.Repeat("EE/", 1753) + "EE"},
		{"leetcode", `[["E","E","M"],["B","1","E"]]`, "EEM/B1E"},
		{"leetcode in Python", "[['E', 'M'],  # top\n ['1', 'E'],\n]", "EM/1E"},
		{"leetcode in Java", "char[][] board = new char[][]{{'E','M'},{'1','E'}};\nint[] click = {1, 1};", "EM/1E"},
		{"leetcode example", `Input: board = [["E","M"],["1","E"]], click = [1,1]`, "EM/1E"},
		{"leetcode test case", "[[\"E\",\"M\"]]\n[0,0]\n", "EM"},
		{"leetcode without quotes", "[[E, M], [1, E]]", "EM/1E"},
		{"leetcode with leading commas", "[\n[\"E\"]\n,\n[\"M\"]\n]", "E/M"},
		{"layout as a JSON array", `["EEM", "B1E"]`, "EEM/B1E"},
		{"grid", " x  1  * \n x  1  1 \n", "EEM/EEE"},
		{"grid of blanks", " x  x \n", "EE"},
		{"grid that starts like a size", " 2  2 \n *  * \n 2  2 \n", "EE/MM/EE"},
		{"kata", "..*\n...\n", "EEM/EEE"},
		{"kata with a size", "2 3\n..*\n...\n", "EEM/EEE"},
		{"kata with a size and spaces", "2 2\n* *\n. .\n", "MM/EE"},
		{"kata of one cell", "1 1\n*\n", "M"},
		{"kata with counts", "01*\n011\n", "EEM/EEE"},
		{"kata with an ellipsis", "…\n..*\n", "EEE/EEM"},
		{"UVa input", "1 2\n*.\n2 1\n.\n*\n0 0\n", "ME|E/M"},
		{"UVa answer", "Field #1:\n*1\n\nField #2:\n1\n*\n", "ME|E/M"},
		{"exercism", `["  *", "   "]`, "EEM/EEE"},
		{"exercism with counts", `[" 1*", " 11"]`, "EEM/EEE"},
		{"exercism of one column", `[" ", "*"]`, "E/M"},
		{"mbf", "\x03\x02\x00\x01\x02\x00", "EEM/EEE"},
		{"mbf without mines", "\x01\x02\x00\x00", "E/E"},
		{"mbf in hexadecimal, on two lines", "My board\n0B 01 00 02\n0a 00 01 00\nGood luck\n", "EMEEEEEEEEM"},
		{"matrix that would be sound as mbf in hexadecimal", "10\n01\n00\n00\n", "ME/EM/EE/EE"},
		{"title in Windows-1252", "Caf\xe9 noir\nEM\n", "EM"},
		{"full-width letters", "ＥＭ\nEE\n", "EM/EE"},
		{"comments as wide as a row", "# mine\n#note\nEEMEE\n", "EEMEE"},
		{"title that is shaped like a row, above a size", "Easy\n1 4\nEEME\n", "EEME"},
		{"title with a number in brackets", "Puzzle [#12]\nEEM\n", "EEM"},
		{"short title", "Q1\n01*1\n", "EEME"},

		{"count of cases", "2\n1 3\n..*\n2 1\n*\n.\n", "EEM|M/E"},
		{"count of one case", "1\n1 1\n*\n", "M"},
		{"count of squares", "3\n\n1\n*\n\n2\n.*\n..\n\n1\n.\n", "M|EM/EE|E"},
		{"count of matrices", "2\n2 2\n0 1\n0 0\n1 3\n1 0 0\n", "EM/EE|MEE"},
		{"side", "3\n*..\n...\n..*\n", "MEE/EEE/EEM"},
		{"side of one", "1\n.\n", "E"},
		{"side of a matrix", "2\n10\n01\n", "ME/EM"},
		{"sides up to a 0", "2\n*.\n..\n1\n*\n0\n", "ME/EE|M"},
		{"solution of one column", "1\n*\n1\n", "E/M/E"},
		{"solution that starts like a side", "111\n1*1\n111\n", "EEE/EME/EEE"},

		{"matrix", "0,1,0\n1,0,0\n", "EME/MEE"},
		{"matrix run together", "110\n001\n", "MME/EEM"},
		{"matrix of two columns", "1 1\n0 1\n", "MM/EM"},
		{"matrix of two columns with a size", "3 2\n0 1\n0 0\n1 0\n", "EM/EE/ME"},
		{"matrix of one column", "1\n0\n1\n", "M/E/M"},
		{"matrix with remarks", "# a test\n0 1 0 # top\n#\n1 0 0\n", "EME/MEE"},
		{"matrix of truth values", "Mines\nFALSE;TRUE;FALSE\ntrue;false;False\n", "EME/MEE"},
		{"matrix of floats", "0.0,1.0\n1.000e+00,0E+00\n", "EM/ME"},
		{"matrix with nines", "0 1 9\n0 1 1\n", "EEM/EEE"},
		{"matrix with nines that starts like a size", "2 2\n9 9\n2 2\n", "EE/MM/EE"},
		{"matrix in JSON", "[[0,1],[0,0]]", "EM/EE"},
		{"matrix in Java", "boolean[][] mines = {{false, true}, {true, false}};", "EM/ME"},
		{"NumPy's letters", "[['E' 'M']\n ['E' 'E']]", "EM/EE"},
		{"NumPy's truth values", "[[False  True]\n [ True False]]", "EM/ME"},
		{"NumPy's floats", "[[0. 1.]\n [0. 0.]]", "EM/EE"},
		{"NumPy's repr", "array([['E', 'M'],\n       ['E', 'E']], dtype='<U1')", "EM/EE"},
		{"leetcode with its output", "Example 1:\nInput: board = [[\"E\",\"M\"]], click = [0,1]\nOutput: [[\"E\",\"X\"]]\nExplanation: a mine", "EM"},
		{"leetcode in Markdown", "**Input:** board = [[\"E\",\"M\"]], click = [0,0]\n**Output:** [[\"1\",\"M\"]]\n", "EM"},
		{"leetcode in Chinese", "示例 1：\n输入：board = [[\"E\",\"M\"]]，click = [0,1]\n输出：[[\"E\",\"X\"]]\n解释：地雷。", "EM"},
		{"leetcode in Japanese", "入力 [[\"E\",\"M\"]]。出力 [[\"1\",\"M\"]]", "EM"},
		{"leetcode in Spanish", "Entrada: tablero = [[\"E\",\"M\"]], clic = [0,0]\nSalida: [[\"1\",\"M\"]]\n", "EM"},
		{"matrix and its counts in Russian", "Ввод: [[true,true],[false,false]]\nВывод: [[1,1],[2,2]]\n", "MM/EE"},
		{"list with a line for each cell", "[\n\t[\n\t\t\"E\",\n\t\t\"M\",\n\t],\n]", "EM"},
		{"list of spaces and mines", "[[' ' '*']\n ['*' ' ']]", "EM/ME"},
		{"NumPy's floats in one column", "[[0.]\n [1.]]", "E/M"},
		{"leetcode's console", "Input\nboard =\n[[\"E\",\"M\"]]\nclick =\n[0,0]\nOutput\n[[\"1\",\"M\"]]\n", "EM"},
		{"leetcode's older examples", "Input:\n[['E', 'M']]\nClick : [0,0]\nOutput:\n[['1', 'M']]\n", "EM"},

		{"link", "https://example.com/play?b=43&m=g20\n", "MEEE/EEEE/MEEE"},
		{"link from a web page's source", `<a href="https://example.com/?b=21&amp;m=8">`, "EM"},
		{"link after a #", "#b=21&m=8", "EM"},
		{"link with other parameters", "https://example.com/#/edit?x=1&m=8&lang=en-GB&b=21&y=2", "EM"},
		{"link in a sentence", "Hard one!\nTry [this](https://example.com/?b=21&m=8).\n", "EM"},
		{"link with a padded height", "b=1001&m=g1", "MEEEEEEEEM"},
		{"link taller than wide", "b=110&m=g1", "M/E/E/E/E/E/E/E/E/M"},
		{"link that spells true", "b=54&m=true", "MMMEM/MMEMM/MMMME/EMMME"},
		{"two links", "b=21&m=8\nb=11&m=g\n", "EM|M"},
		{"link as a title", "From https://example.com/?b=21&m=8\nMEE\n", "MEE"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := mustRead(t, test.text, Auto); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func inUTF16(text string, bigEndian bool) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if bigEndian {
			unit = unit<<8 | unit>>8
		}
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func around(before, after string) func(string) string {
	return func(s string) string { return before + s + after }
}

// savedForms are the things that happen to a text file on its way to us.
var savedForms = map[string]func(string) string{
	"CRLF":                 replacing("\n", "\r\n"),
	"CR":                   replacing("\n", "\r"),
	"byte-order mark":      around("\ufeff", ""),
	"UTF-16LE":             func(s string) string { return inUTF16("\ufeff"+s, false) },
	"UTF-16BE":             func(s string) string { return inUTF16("\ufeff"+s, true) },
	"colours":              func(s string) string { return "\x1b[1;32m" + strings.ReplaceAll(s, "\n", "\x1b[m\n") },
	"no last newline":      func(s string) string { return strings.TrimSuffix(s, "\n") },
	"blank lines":          func(s string) string { return "\n \n" + strings.ReplaceAll(s, "\n", "\n\n") },
	"indentation":          func(s string) string { return "\t " + strings.ReplaceAll(s, "\n", "\n\t ") },
	"trailing spaces":      replacing("\n", "  \n"),
	"non-breaking spaces":  replacing(" ", "\u00a0"),
	"curly quotes":         replacing(`["`, "[“", `"`, "”"),
	"lower case":           strings.ToLower,
	"upper case":           strings.ToUpper,
	"comments":             func(s string) string { return "# mine\n" + strings.ReplaceAll(s, "\n", "\n# [\"more\"]\n") },
	"Markdown fence":       around("```text\n", "```\n"),
	"Markdown page":        around("# Today\n\nTry this one:\n\n```\n", "```\n\nGood luck!\n"),
	"title":                around("Example 1:\n", ""),
	"title with underline": around("Board\n=====\n", ""),
}

func TestReadSavedForms(t *testing.T) {
	const board = "EEMEE/EEEEM"
	clean := map[Format]string{
		Layout:   "E E M E E\nE E E E M\n",
		LeetCode: "board = [[\"E\",\"E\",\"M\",\"E\",\"E\"],\n [\"E\",\"E\",\"E\",\"E\",\"M\"]], click = [1,0]\n",
		Grid:     " x  1  *  2  1 \n x  1  1  2  * \n",
		Kata:     "2 5\n..*..\n....*\n0 0\n",
		Exercism: "[\n\"  *  \",\n\"    *\"\n]\n",
		Matrix:   "0,0,1,0,0\n0,0,0,0,1\n",
		MBF:      "05 02 00 02 02 00 04 01\n",
		Link:     "https://example.com/?b=52&m=41\n",
	}
	for name, save := range savedForms {
		t.Run(name, func(t *testing.T) {
			for format, text := range clean {
				for _, told := range []Format{Auto, format} {
					if got := mustRead(t, save(text), told); got != board {
						t.Errorf("%s read as %s: got %s, want %s", format, told, got, board)
					}
				}
			}
		})
	}
}

func TestTitlesAreSkippedWithANote(t *testing.T) {
	titles := []string{
		"Game 1", "Example", "board", "EXPERT", "3x3, 2 mines", "My 1 x 5 board", "* My board *", "Board [easy]", "Поле", "Q3", "A true story", "Empty one",
	}
	for _, title := range titles {
		file, err := Read(strings.NewReader(title+"\nEEMEE\n"), Auto)
		if err != nil {
			t.Fatalf("title %q: %v", title, err)
		}
		if layout, err := file.Layout(); err != nil || flat(layout) != "EEMEE" {
			t.Errorf("title %q: got %v, %v", title, layout, err)
		}
		if diff := cmp.Diff([]string{`skipped line 1 as a title or remark: "` + title + `"`}, file.Notes); diff != "" {
			t.Errorf("title %q (-want +got):\n%s", title, diff)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"", "the file is empty"},
		{"# nothing\n", `line 1, column 1: no line is a row of cells or a link`},
		{",,# my board\n", "no line is a row of cells"},
		{"Dear diary\n", `the first is "Dear diary"`},
		{"https://example.com/?b=1\n", `or a link with b=SIZE&m=DATA; the first is "https://example.com/?b=1"`},
		{"EEQEE\nEEMEE\n", "line 1, column 3: 'Q' is not a cell of the layout format"},
		{"EQZEE\nEEMEE\n", "line 1, column 2: 'Q' is not a cell"},
		{"EEMEE top row\nEEEEE\n", "line 1, column 7: \"top\" is not a cell"},
		{"OOMOO\nEEMEE\n", "line 1, column 1: 'O' is not a cell"},
		{"Q\nE\nM\n", "line 1, column 1: 'Q' is not a cell"},
		{"-*-\n***\n", "line 1, column 1: '-' belongs to a position, which only hint reads"},
		{"EEM\n\u00a0EÉE\n", "line 2, column 3: 'É' is not a cell"},
		{"EEM\nE\x1bE\n", `line 2, column 2: '\x1b' is not a cell`},
		{"..*\n.e.\n", "line 2, column 2: 'e' is not a cell of the kata format"},
		{"..x\n...\n", "line 1, column 3: 'x' is not a cell of the kata format"},
		{"EEM\nEE\n", "line 2, column 1: this row is 2 wide, but the first is 3 wide"},
		{"E,,M\nE,,E\n", "line 1, column 3: this cell is empty"},
		{"E\t\tM\nE\tE\t\n", "line 1, column 3: this cell is empty"},
		{",E,M\nE,E,\n", "line 1, column 1: this cell is empty"},
		{"x,NaN,x\nx,x,x\n", "line 1, column 3: \"NaN\" is not a cell"},
		{"x,about 1,*\nx,1,1\n", "line 1, column 3: \"about\" is not a cell"},
		{"E E mine E\nE E E E\n", "line 1, column 5: \"mine\" is not a cell"},
		{"...\n###\n..*\n", "line 2, column 1: '#' belongs to a position, which only hint reads"},
		{"* *\n   \n* *\n", "line 1, column 1: it is unclear whether the gaps or empty rows are cells"},
		{"   \n * \n", "line 2, column 1: it is unclear whether the gaps or empty rows are cells"},
		{" * \n   ", "line 1, column 1: it is unclear whether the gaps or empty rows are cells"},
		{`["` + strings.Repeat("*", 10_001) + `"]`, "line 1, column 3: a side may be at most 10000 cells"},
		{strings.Repeat("[]", 1_000_000) + "x", "the board is empty"},
		{"B1x\nB1E\n", "line 1, column 3: 'x' is an exploded mine"},
		{`[["X"]]`, "line 1, column 4: 'X' is an exploded mine"},
		{"EEM\nE2E\n", "line 2, column 2: '2' disagrees with the mines around it, which number 1"},
		{" x  * \n", "line 1, column 2: 'x' disagrees with the mines around it, which number 1"},
		{"EFM\n", "line 1, column 2: 'F' belongs to a position, which only hint reads"},
		{"2x1x1\n1H\n", "line 2, column 2: 'H' belongs to a position, which only hint reads"},
		{"...\n#..\n...\n", "line 2, column 1: '#' belongs to a position, which only hint reads"},
		{"..#\n..#\n", "line 1, column 3: '#' belongs to a position, which only hint reads"},
		{"*  \n  *\n", "line 2, column 1: it is unclear whether the gaps or empty rows are cells"},
		{"3 2\n*.\n..\n", "line 1, column 1: this line promises 3 x 2 cells (rows x columns), but 2 x 2 follow"},
		{"1 2\n*.\n..\n", "line 3, column 1: the field above has all the rows"},
		{"1 2\n*.\n0 0\n..\n", "line 4, column 1: nothing may follow the closing size of 0"},
		{"Field #1:\n*1\nField #2:\n", "line 3, column 1: the board is empty"},
		{"[]", "line 1, column 1: the board is empty"},
		{`[""]`, "line 1, column 3: this cell is empty"},
		{`[["E"],[]]`, "line 1, column 9: this cell is empty"},
		{`[["E","M"]`, "line 1, column 1: this bracket is never closed"},
		{`[["E",,"M"]]`, "line 1, column 7: this cell is empty"},
		{`[["EM"]]`, `line 1, column 4: "EM" is not a cell`},
		{`["E]`, "line 1, column 2: expected a row between brackets or quotes"},
		{`["E","M"]`, "line 1, column 1: it is unclear whether this is one row or one column"},
		{`[["E"]], [["M"]]`, "line 1, column 10: this lies outside the list"},
		{`"EM", ["EE"]`, "line 1, column 7: '[' is not a cell"},
		{"EEM\n[\"EEE\"]", "line 1, column 1: this line looks like a row, but lies outside the board"},
		{"```\nEM\n```\nEE\n", "line 4, column 1: this line looks like a row, but lies outside the board"},
		{"```\nEM\n```\n```\nEE\n```\n", "line 4, column 1: a second Markdown block"},
		{strings.Repeat("E", 10_001), "line 1, column 1: a side may be at most 10000 cells"},
		{"\x03\x02\x00\x02\x02\x00", "the file has 2 mines and needs 8 bytes, but it has 6"},
		{"\x03\x02\x00\x01\x00\x02", "byte 4 puts a mine at 2,0, which is no free cell of the 2 x 3 board"},
		{"\x03\x02\x00\x02\x01\x00\x01\x00", "byte 6 puts a mine at 0,1, which is no free cell"},
		{"\x00\x02\x00\x00", "a width and a height above 0"},
		{strings.Repeat("E\n", 10_001), "line 10001, column 1: a side may be at most 10000 cells"},

		{"Mqwe\nEEEE\nEMEE\n", "line 1, column 2: 'q' is not a cell"},
		{"asd*\n....\n.*..\n", "line 1, column 1: 'a' is not a cell"},
		{"EEQEEE\nEEMEE\n", "line 1, column 3: 'Q' is not a cell"},
		{"EEqEoE\nEEMEE\n", "line 1, column 3: 'q' is not a cell"},
		{"EEMEE top row\nEEME\n", "line 1, column 7: \"top\" is not a cell"},
		{"OOOOO\nEEMEE\n", "line 1, column 1: 'O' is not a cell"},
		{"My board\nEqzE\nEEME\n", "line 2, column 2: 'q' is not a cell"},
		{"*..\n# o #\n...\n", "line 2, column 3: 'o' is not a cell"},
		{"*..*\n#..#\n....\n", "line 2, column 1: '#' belongs to a position"},
		{"x]x\n2 2\n* *\n", "line 1, column 2: ']' is not a cell"},
		{"0 0\n0\n0 1\n", "line 2, column 1: this row is 1 wide"},
		{"#_#\n*..\n", "line 1, column 2: '_' is not a cell"},
		{"E,E,M\n#,-,#\n", "line 2, column 1: '#' is not a cell"},
		{"aEEMs\nMEEEEE\n", "line 1, column 1: 'a' is not a cell"},
		{"r011\n*211*\n", "line 1, column 1: 'r' is not a cell"},
		{"*...\n#..\n....\n", "line 2, column 1: this row is 3 wide"},
		{"0,1,0\n0,2,0\n", "line 2, column 3: '2' is not a cell of the matrix format"},
		{`[["X","O"]]`, "line 1, column 8: 'O' is not a cell"},
		{"['E','M']\n['E','E']\n", "line 2, column 1: this lies outside the list"},
		{"....\n#qz.\n", "line 2, column 2: 'q' is not a cell"},
		{"0,1,0\n#N/A,0,1\n", "line 2, column 1: \"#N/A\" is not a cell"},

		{"3\n1 1\n*\n1 1\n.\n", "line 1, column 1: this line promises 3 cases, but the file has 2"},
		{"2\n*.\n..\nx.\n.x\n", "line 4, column 1: the field above has all the rows"},
		{"2\n*..\n...\n", "line 1, column 1: this line promises 2 x 2 cells (rows x columns), but 2 x 3 follow"},
		{"0 1 2\n0 1 9\n", "line 1, column 5: '2' disagrees with the mines around it"},
		{"1 -1\n-1 1\n", "line 1, column 3: \"-1\" is not a cell"},
		{"true,false\ntrue,null\n", "line 2, column 6: \"null\" is not a cell"},
		{"[[0 0 ... 0]]", `line 1, column 7: "..." is not a cell`},
		{"[[[0]]]", "line 1, column 7: this lies outside the list"},
		{`["0","1"]`, "it is unclear whether this is one row or one column"},
		{"Input: [[0,1]]\nOutput: 1\nInput: [[1,0]]\n", "line 3, column 8: this list is a second board"},
		{"||:one:||||:bomb:||\n", `line 1, column 1: no line is a row of cells`},
		{"💣⬜\n⬜⬜\n", "line 1, column 1: '💣' is not a cell"},

		{",E,M\n,E,E\n", "line 1, column 1: this cell is empty"},
		{"\t0\t1\n0\t0\t1\n", "line 1, column 1: this cell is empty"},
		{"\"\";\"M\"\n\"\";\"E\"\n", "line 1, column 1: this cell is empty"},
		{"0,1,\n0,0,\n", "line 1, column 5: this cell is empty"},
		{"0\t1\t\n0\t0\t\n", "line 1, column 5: this cell is empty"},
		{",M\n,E\n", "line 1, column 1: this cell is empty"},
		{"E,M,Notes\nE,E,done\n", `line 1, column 5: "Notes" is not a cell: cells that stand apart are one character each, and a remark`},
		{"Today\ntop;0;1\nlow;0;0\n", `line 2, column 1: "top" is not a cell`},
		{"E,M,\nE,E,not sure\n", `line 2, column 5: "not" is not a cell`},
		{"inf,0,1\n0,0,0\n", `line 1, column 1: "inf" is not a cell`},
		{"0,1,#N/A\n0,0,1\n", `line 1, column 5: "#N/A" is not a cell`},
		{"0,10\n0,0,1\n", `line 1, column 3: "10" is not a cell`},
		{"EEM,EEE\n", `line 1, column 1: "EEM" is not a cell`},
		{"First\nEEM\nEEE\n\nSecond\nMEE\n", "line 6, column 1: a second board starts here, under a heading"},
		{"Board 1\n* . .\nBoard 2\n. *\n", "line 4, column 1: a second board starts here, under a heading"},
		{"## One\nEEM\n\n## Two\nMEE\n", "line 5, column 1: a second board starts here, under a heading"},
		{"One:\n[[0,1]]\nTwo:\n[[1,0]]\n", "line 4, column 1: this list is a second board"},
		{"in: [[E,M]] out: [[1,M]]\nin: [[1,M]] out: [[1,X]]\n", "line 1, column 18: this list is a second board, or another follows it"},
		{"[[E,M]]\nEE\n", "line 2, column 1: this lies outside the list"},
		{"Board\n03 02 00 02 01 00\n", "line 2, column 1: read as mbf, the file has 2 mines and needs 8 bytes, but it has 6"},

		{"b=4&m=0", "the link's b=4 is not 1, 2, 3, or a width and a height"},
		{"b=9999999999&m=0", "a width and a height from 1 to 10000"},
		{"b=1&m=00", "the link's 9 x 9 board needs an m= of length 17, not 2"},
		{"b=21&m=w", "the link has 'w' after m="},
		{"b=21&m=9", "the link has a mine past the end of its 1 x 2 board"},

		{"[[\x93E\x94,\xa0\x93M\x94]]", "save it as UTF-8"},
		{"\x85\n..*\n", "save it as UTF-8"},
		{inUTF16("EM\n", false), "must be saved as UTF-8"},
	} {
		file, err := readLayouts(test.text, Auto)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("Read(%.40q) = %v, %v; want an error with %q", test.text, file, err, test.want)
		}
	}
}

func TestFormatOverridesContent(t *testing.T) {
	for _, test := range []struct {
		format     Format
		text, want string
	}{
		{Kata, "EEM\n", "'E' is not a cell of the kata format"},
		{Layout, " x  x \n", "'x' is an exploded mine"},
		{Grid, "1 1\n*\n", "this row is 1 wide"},
		{Exercism, `[["E"]]`, "'E' is not a cell of the exercism format"},
		{LeetCode, "EEM\n", "found no board in the leetcode format"},
		{Mine, "HH\n", "the mine format starts with WIDTHxHEIGHTxMINES"},
		{MBF, "EM\n", "found no board in the mbf format"},
		{Layout, "\x01\x01\x00\x00", "the file is binary, or text that must be saved as UTF-8; it reads as mbf"},
		{Link, "EM\n", "found no board in the link format"},
		{Matrix, "0*\n", "'*' is not a cell of the matrix format"},
		{Kata, "0 1\n", "'1' disagrees"},
	} {
		_, err := readLayouts(test.text, test.format)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("Read(%q, %s) = %v; want an error with %q", test.text, test.format, err, test.want)
		}
	}
}

// endless counts the bytes that are taken from it.
type endless struct{ taken int }

func (e *endless) Read(p []byte) (int, error) {
	e.taken += len(p)
	return len(p), nil
}

func TestEndlessInputIsRefusedAtTheLimit(t *testing.T) {
	var input endless
	_, err := Read(&input, Auto)
	if err == nil || !strings.Contains(err.Error(), "limit of 32 MiB") || input.taken != MaxSize+1 {
		t.Errorf("got %v after %d bytes; want the limit after %d", err, input.taken, MaxSize+1)
	}
}
