package boardfile

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
)

var fuzzSeeds = []string{
	"Title\n```\nE E M # top\nB 1 E\n```\n",
	`board = [["E","M"],["1","E"]], click = [1,1]`,
	"{{'E','M'}};",
	" x  1  * \r\n x  1  1 \r\n",
	"1 2\n*.\n2 1\n.\n*\n0 0\n",
	"Field #1:\n*1\n",
	`[" *", "  "]`,
	"3x2x1\n01F\n01H\n",
	"\x03\x02\x00\x01\x02\x00",
	"2\n1\n*\n1 2\ntrue,0.0\n",
	"array([[0 1]\n [9 1]], dtype=int8)\nOutput: 1",
	"#b=43&m=g20",
	"03 02 00 01 02 00\n",
	"输入：[['E',' ']], [0,0]\n输出：[['1','M']]",
	"One\n0,1,#\n\n# Two\n0\t1\t.\n",
	"# 1 .\n# # F\n",
	"   0 1\n0  1 #\n1  X #\nplaying: 0 mines and 2 safe cells left, version 2\n",
	"\xff\xfeE\x00M\x00",
}

func FuzzRead(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(checkAnyInput)
}

// TestSplicedFiles is a short fuzzing run that is the same every time.
func TestSplicedFiles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() (file []byte, from, to int) {
		file = []byte(fuzzSeeds[random.IntN(len(fuzzSeeds))])
		from = random.IntN(len(file) + 1)
		return file, from, min(from+random.IntN(4), len(file))
	}
	for range 10_000 {
		file, from, to := pick()
		donor, donorFrom, donorTo := pick()
		checkAnyInput(t, slices.Replace(file, from, to, donor[donorFrom:donorTo]...))
	}
}

// checkAnyInput checks that data is either refused in printable words, or read as
// boards that survive a trip through every text format.
func checkAnyInput(t *testing.T, data []byte) {
	file, err := Read(bytes.NewReader(data), Auto)
	if err != nil {
		checkPrintable(t, err.Error())
		return
	}
	if _, _, err := file.Position(nil); err != nil {
		checkPrintable(t, err.Error())
	}
	checkPrintable(t, strings.Join(file.Notes, " "))
	layouts, err := readLayouts(string(data), Auto)
	if err != nil {
		checkPrintable(t, err.Error())
		return
	}
	checkReadsBack(t, layouts, unchanged)
}

func checkPrintable(t *testing.T, message string) {
	t.Helper()
	if strings.ContainsFunc(message, unicode.IsControl) {
		t.Fatalf("%q holds a control character", message)
	}
}
