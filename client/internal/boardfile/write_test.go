package boardfile

import (
	"flag"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/minesweeper/minesweeper/engine"
)

var textFormats = []Format{Layout, LeetCode, Grid, Kata, Exercism, Link}

func TestMain(m *testing.M) {
	// A fixed seed makes runs repeat; -rapid.seed on the command line still wins.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestConvert(t *testing.T) {
	const one, series, two = "EEM\nB1E\n", "1 2\n*.\n0 0\n", "2\n1 2\n*.\n1 1\n.\n"
	for _, test := range []struct {
		text   string
		format Format
		want   string
	}{
		{one, Layout, "EEM\nB1E\n"},
		{one, LeetCode, `[["E","E","M"],["B","1","E"]]` + "\n"},
		{one, Grid, " x  1  * \n x  1  1 \n"},
		{one, Kata, "01*\n011\n"},
		{one, Exercism, "[\n  \" 1*\",\n  \" 11\"\n]\n"},
		{one, MBF, "\x03\x02\x00\x01\x02\x00"},
		{one, Link, linkPage + "?b=32&m=40\n"},
		{series, Kata, "Field #1:\n*1\n"},
		{series, Layout, "ME\n"},
		{two, Kata, "Field #1:\n*1\n\nField #2:\n0\n"},
	} {
		if got, err := convert(test.text, test.format); err != nil || got != test.want {
			t.Errorf("%q as %s = %q, %v; want %q", test.text, test.format, got, err, test.want)
		}
	}
}

func TestLinkSizes(t *testing.T) {
	for _, test := range []struct {
		cols, rows int
		want       string
	}{
		{9, 9, "1"}, {16, 16, "2"}, {30, 16, "3"}, {16, 30, "1630"}, {12, 5, "1205"}, {5, 12, "512"}, {100, 7, "100007"}, {5, 100, "05100"},
	} {
		layout := slices.Repeat([]string{strings.Repeat("E", test.cols-1) + "M"}, test.rows)
		link, err := Encode(layout, Link)
		if err != nil || !strings.Contains(link, "?b="+test.want+"&") {
			t.Errorf("%d wide and %d high: got %q, %v; want b=%s", test.cols, test.rows, link, err, test.want)
		}
		if got := mustRead(t, link, Auto); got != flat(layout) {
			t.Errorf("%s read back as %s", link, got)
		}
	}
}

func TestMBFRefusesWhatItCannotHold(t *testing.T) {
	for text, want := range map[string]string{strings.Repeat("E", 256): "sides up to 255", "1 1\n.\n1 1\n*\n": "holds one board"} {
		if _, err := convert(text, MBF); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// drawLayout favours tiny boards, on which the formats look most alike.
func drawLayout(t *rapid.T) []string {
	side := rapid.OneOf(rapid.IntRange(1, 3), rapid.IntRange(1, 12))
	rows, cols := side.Draw(t, "rows"), side.Draw(t, "cols")
	cells := rapid.SliceOfN(rapid.SampledFrom([]byte("EME")), rows*cols, rows*cols).Draw(t, "cells")
	game, err := engine.FromLayout(layoutField(cells, cols).board())
	if err != nil {
		t.Fatal(err)
	}
	solution := game.Solution()
	for i, shown := range []byte(strings.Join(solution, "")) {
		if rapid.Bool().Draw(t, "open") {
			cells[i] = shown
		}
	}
	return layoutField(cells, cols).board()
}

// checkReadsBack writes the layouts in each text format, saves the text, and reads it again.
func checkReadsBack(t rapid.TB, layouts [][]string, save func(string) string) {
	var file File
	for _, layout := range layouts {
		cells := []byte(strings.Join(layout, ""))
		file.fields = append(file.fields, &field{cells: cells, width: len(layout[0]), notation: layoutNotation})
	}
	for _, format := range textFormats {
		want := flat(layouts...)
		if format != Layout && format != LeetCode {
			want = flat(hide([]string{want}, openCells))
		}
		text, err := file.Convert(format)
		if err != nil {
			t.Fatalf("writing %v as %s: %v", layouts, format, err)
		}
		back, err := readLayouts(save(text), Auto)
		if err != nil || flat(back...) != want {
			t.Fatalf("%s %q read back as %s, %v; want %s", format, save(text), flat(back...), err, want)
		}
	}
}

func unchanged(text string) string { return text }

func TestWrittenFilesReadBack(t *testing.T) {
	forms := slices.Sorted(maps.Keys(savedForms))
	rapid.Check(t, func(t *rapid.T) {
		layouts := rapid.SliceOfN(rapid.Custom(drawLayout), 1, 2).Draw(t, "layouts")
		checkReadsBack(t, layouts, unchanged)
		checkReadsBack(t, layouts, savedForms[rapid.SampledFrom(forms).Draw(t, "saved form")])

		mbf, err := Encode(layouts[0], MBF)
		if err != nil {
			t.Fatal(err)
		}
		if back, err := readLayouts(mbf, Auto); err != nil || flat(back...) != flat(hide(layouts[0], openCells)) {
			t.Fatalf("mbf %q read back as %v, %v", mbf, back, err)
		}
	})
}

// Wrong characters must never cost a row or a column in silence.
func TestTyposAreRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layout := drawLayout(t)
		typo := rapid.SampledFrom([]byte("QoWl-_+@#")).Draw(t, "typo")
		for _, format := range []Format{Layout, LeetCode, Grid, Kata, Exercism} {
			text, err := Encode(layout, format)
			if err != nil {
				t.Fatal(err)
			}
			places := cellPattern.FindAllStringIndex(text, -1)
			if len(places) == 0 {
				continue
			}
			data := []byte(text)
			data[rapid.SampledFrom(places).Draw(t, "place")[0]] = typo
			if got, err := readLayouts(string(data), Auto); err == nil {
				t.Fatalf("%q was read as %v", data, got)
			}
		}
	})
}

var cellPattern = regexp.MustCompile(`[\w*]`)

// BenchmarkReadIsLinear reports the time per cell at 2000 x 2000 over that at
// 500 x 500. Linear reading gives about 1, and quadratic reading 16.
func BenchmarkReadIsLinear(b *testing.B) {
	for _, format := range textFormats {
		b.Run(string(format), func(b *testing.B) {
			smallFile, largeFile := randomFile(b, 500, format), randomFile(b, 2000, format)
			var small, large time.Duration
			for b.Loop() {
				for range 16 {
					small += timeRead(b, smallFile)
				}
				large += timeRead(b, largeFile)
			}
			ratio := float64(large) / float64(small)
			if ratio > 4 {
				b.Errorf("a cell of the large file takes %.1f times as long; want about 1", ratio)
			}
			b.ReportMetric(ratio, "large/small")
			b.ReportMetric(large.Seconds()/float64(b.N), "s/large")
		})
	}
}

func randomFile(b *testing.B, side int, format Format) string {
	random := rand.New(rand.NewPCG(1, 2))
	cells := make([]byte, side*side)
	for i := range cells {
		cells[i] = "MEEEE"[random.IntN(5)]
	}
	data, err := Encode(layoutField(cells, side).board(), format)
	if err != nil {
		b.Fatal(err)
	}
	return data
}

func timeRead(b *testing.B, data string) time.Duration {
	start := time.Now()
	if _, err := readLayouts(data, Auto); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}
