package engine_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minesweeper/minesweeper/engine"
)

const releasedCommit = "1abf1f5"

// BenchmarkAgainstReleased compares one reveal and the board's text, on 1000 x 1000
// cells, with the engine of the first release. It builds testdata/timer with each
// engine, runs the two programs in turn, and divides their median times.
func BenchmarkAgainstReleased(b *testing.B) {
	releasedProgram, currentProgram := buildTimer(b, releasedModule(b)), buildTimer(b, "..")
	for _, percent := range []float64{1, 9} {
		b.Run(fmt.Sprint(percent, "%mines"), func(b *testing.B) {
			layout := square(1000, percent/100)
			_, start := largeFlood(b, layout)
			released, current := startTimer(b, releasedProgram, layout), startTimer(b, currentProgram, layout)
			var releasedTimes, currentTimes []float64
			for range 101 * b.N {
				before, want := released.reveal(b, start)
				after, got := current.reveal(b, start)
				if got != want {
					b.Fatal("the two engines disagree")
				}
				releasedTimes, currentTimes = append(releasedTimes, before), append(currentTimes, after)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(currentTimes)/1e6, "ms")
			b.ReportMetric(median(releasedTimes)/median(currentTimes), "x-released")
		})
	}
}

// releasedModule returns a folder with the released engine and today's timer.
func releasedModule(b *testing.B) string {
	archive, err := exec.Command("git", "-C", "..", "archive", "--format=zip", releasedCommit, "go.mod", "engine").Output()
	if err != nil {
		b.Skip("needs the git history: ", err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	check(b, err)
	dir := b.TempDir()
	check(b, os.CopyFS(dir, files))
	check(b, os.CopyFS(filepath.Join(dir, "engine/testdata/timer"), os.DirFS("testdata/timer")))
	return dir
}

func buildTimer(b *testing.B, module string) string {
	program := filepath.Join(b.TempDir(), "timer")
	output, err := exec.Command("go", "build", "-C", module, "-o", program, "./engine/testdata/timer").CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return program
}

// A timer is a running testdata/timer.
type timer struct {
	input  io.Writer
	output io.Reader
}

func startTimer(b *testing.B, program string, layout []string) timer {
	cmd := exec.CommandContext(b.Context(), program)
	cmd.Stderr = os.Stderr
	input, err := cmd.StdinPipe()
	check(b, err)
	output, err := cmd.StdoutPipe()
	check(b, err)
	check(b, cmd.Start())
	b.Cleanup(func() { _ = cmd.Wait() }) // the end of the context has killed it
	fmt.Fprintln(input, strings.Join(layout, "/"))
	return timer{input: input, output: output}
}

func (t timer) reveal(b *testing.B, c engine.Cell) (ns float64, checksum uint32) {
	fmt.Fprintln(t.input, c.Row, c.Col)
	_, err := fmt.Fscanln(t.output, &ns, &checksum)
	check(b, err)
	return ns, checksum
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
