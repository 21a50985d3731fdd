// Command timer times one reveal with the board's text, for whichever release of
// the engine it is built with. It reads a layout, with / between its rows, and then
// cells. For each cell it prints the nanoseconds taken and a checksum of the text.
package main

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/minesweeper/minesweeper/engine"
)

func main() {
	// With the collector run only by hand, the heap keeps its pages, as a busy
	// server's does, and no round pays to have them back from the system.
	debug.SetGCPercent(-1)
	input := bufio.NewReader(os.Stdin)
	var layout string
	if _, err := fmt.Fscan(input, &layout); err != nil {
		log.Fatal(err)
	}
	hidden, err := engine.FromLayout(strings.Split(layout, "/"))
	if err != nil {
		log.Fatal(err)
	}
	for {
		var row, col int
		if _, err := fmt.Fscan(input, &row, &col); err != nil {
			return
		}
		game := hidden.Clone()
		runtime.GC()
		start := time.Now()
		if _, err := game.Reveal(row, col); err != nil {
			log.Fatal(err)
		}
		board := game.Board()
		took := time.Since(start)
		fmt.Println(took.Nanoseconds(), crc32.ChecksumIEEE([]byte(strings.Join(board, "/"))))
	}
}
