package draw

import (
	"fmt"
	"strings"
	"unicode"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Escape makes text from anyone safe for one line of a terminal. Control and
// formatting characters, which could start an escape code or reorder the line,
// are written out as Go escapes.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
	}
	return out.String()
}

// Count writes a number of things, such as "1 mine" or "2 mines".
func Count[N int | int32](n N, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// Status says in one line where a game stands.
func (t Theme) Status(p *pb.Progress) string {
	if p.GetState() == pb.State_STATE_PLAYING {
		return fmt.Sprintf("playing: %s and %s left, version %d",
			Count(p.GetMinesLeft(), "mine"), Count(p.GetSafeCellsLeft(), "safe cell"), p.GetVersion())
	}
	line := fmt.Sprintf("%s, version %d", t.Result(p), p.GetVersion())
	if seed := p.GetSummary().GetSeed(); seed != "" {
		line += ", seed " + Escape(seed)
	}
	return line
}

// Result says how a game ended, with its time and 3BV. The rate is given only
// for a win, since any other game did not do all the work that 3BV counts.
func (t Theme) Result(p *pb.Progress) string {
	won, summary := p.GetState() == pb.State_STATE_WON, p.GetSummary()
	tone := Bad
	if won {
		tone = Good
	}
	seconds := summary.GetDuration().AsDuration().Seconds()
	line := fmt.Sprintf("%s in %.2f s", t.Paint(tone, enumWord(p.GetState().String())), seconds)
	if summary != nil && summary.Bbbv != nil {
		line += fmt.Sprintf(", 3BV %d", summary.GetBbbv())
		if won && seconds > 0 {
			line += fmt.Sprintf(", %.2f 3BV/s", float64(summary.GetBbbv())/seconds)
		}
	}
	return line
}

// Move says who did what, such as "ann: flag 3,4".
func Move(update *pb.Update) string {
	move := update.GetMove()
	line := enumWord(move.GetAction().String())
	if move.GetAction() != pb.Action_ACTION_RESIGN {
		line += fmt.Sprintf(" %d,%d", move.GetRow(), move.GetCol())
	}
	if player := update.GetPlayer(); player != "" {
		return Escape(player) + ": " + line
	}
	return line
}

// NoEffect says why a move changed nothing, or returns "" if it did.
func NoEffect(outcome pb.Outcome) string {
	switch outcome {
	case pb.Outcome_OUTCOME_APPLIED:
		return ""
	case pb.Outcome_OUTCOME_ALREADY_OPEN:
		return "nothing changed: that cell is already open"
	case pb.Outcome_OUTCOME_FLAGGED:
		return "nothing changed: that cell is flagged; unmark it first"
	case pb.Outcome_OUTCOME_SAME_MARK:
		return "nothing changed: that cell is already marked that way"
	case pb.Outcome_OUTCOME_NO_CHORD:
		return "nothing changed: a chord needs a number with that many flags around it"
	}
	return "nothing changed"
}

// enumWord turns the name of an enum value, such as STATE_WON, into "won".
func enumWord(name string) string {
	return strings.ToLower(name[strings.IndexByte(name, '_')+1:])
}
