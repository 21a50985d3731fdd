package main

import (
	"fmt"
	"strings"
)

// A progressMeter reports on a long run of games: on a terminal as one line that is
// rewritten, and elsewhere as a line for each tenth.
type progressMeter struct {
	console *console
	total   int
	inPlace bool
	shown   int // the length of the line that is on the terminal
}

func newProgressMeter(c *console, total int) *progressMeter {
	return &progressMeter{console: c, total: total, inPlace: isTerminal(c.err)}
}

func (p *progressMeter) show(played, won int) {
	line := fmt.Sprintf("played %d of %d, won %d", played, p.total, won)
	switch {
	case p.inPlace:
		fmt.Fprint(p.console.err, line+"\r")
		p.shown = len(line)
	case played*10/p.total > (played-1)*10/p.total:
		p.console.note(line)
	}
}

func (p *progressMeter) clear() {
	if p.shown > 0 {
		fmt.Fprint(p.console.err, strings.Repeat(" ", p.shown)+"\r")
		p.shown = 0
	}
}
