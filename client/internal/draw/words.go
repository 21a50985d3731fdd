package draw

import (
	"fmt"
	"strings"
	"unicode"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// HistoryChanged introduces the snapshot that replaces a followed game.
const HistoryChanged = "the server has lost some moves, as after a restore; this is its board"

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

// Located is any message that has a row and a column.
type Located interface {
	GetRow() int32
	GetCol() int32
}

// CellName writes a cell as the service's sentences do, such as "3,4".
func CellName(cell Located) string { return fmt.Sprintf("%d,%d", cell.GetRow(), cell.GetCol()) }

// Move says who did what, such as "ann: flag 3,4", or that the time ran out.
func Move(update *pb.Update) string {
	move := update.GetMove()
	if move == nil {
		return "the time ran out"
	}
	line := enumWord(move.GetAction().String())
	if move.GetAction() != pb.Action_ACTION_RESIGN {
		line += " " + CellName(move)
	}
	if player := update.GetPlayer(); player != "" {
		return Escape(player) + ": " + line
	}
	return line
}

var noEffect = map[pb.Outcome]string{
	pb.Outcome_OUTCOME_ALREADY_OPEN: ": that cell is already open",
	pb.Outcome_OUTCOME_FLAGGED:      ": that cell is flagged; unmark it first",
	pb.Outcome_OUTCOME_SAME_MARK:    ": that cell is already marked that way",
	pb.Outcome_OUTCOME_NO_CHORD:     ": a chord needs a number with that many flags around it",
}

// NoEffect says why a move changed nothing, given the outcomes of the request that held
// only that move. It returns "" if the move was applied.
func NoEffect(outcomes ...pb.Outcome) string {
	if len(outcomes) == 0 || outcomes[0] == pb.Outcome_OUTCOME_APPLIED {
		return ""
	}
	return "nothing changed" + noEffect[outcomes[0]]
}

// enumWord turns the name of an enum value, such as STATE_WON, into "won".
func enumWord(name string) string {
	return strings.ToLower(name[strings.IndexByte(name, '_')+1:])
}
