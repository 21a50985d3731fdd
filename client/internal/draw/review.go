package draw

import (
	"cmp"
	"fmt"
	"strings"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Review draws a finished game's board with its guesses marked, and lists its
// statistics, its guesses and its players. The proofs are those of the guesses'
// safe cells, by version.
func (t Theme) Review(game *pb.Game, review *pb.ReviewGameResponse, proofs map[int32][]*pb.Deduction) string {
	marks := map[place]string{}
	for _, guess := range review.GetGuesses() {
		marks[place{guess.GetMove().GetRow(), guess.GetMove().GetCol()}], _ = t.judge(guess)
	}
	board := t.ruled(game.GetBoard(), 2, func(row, col int, c byte) string {
		return cmp.Or(marks[place{int32(row), int32(col)}], " ") + t.Cell(c)
	})
	return board + t.ending(game.GetProgress()) + "\n" +
		statistics(review.GetBoard(), game.GetProgress().GetSummary()) +
		"\n" + t.guesses(review, proofs) +
		t.players(review.GetPlayers())
}

// statistics leaves what was open at the start out of the rate, since no player opened it.
func statistics(board *pb.BoardStats, summary *pb.Summary) string {
	if board == nil {
		return "no statistics: the board was never dealt, or its mines are kept hidden\n"
	}
	line := fmt.Sprintf("3BV %d, solved %d", board.GetBbbv(), board.GetBbbvSolved())
	if board.GetBbbvAtStart() > 0 {
		line += fmt.Sprintf(" (%d at the start)", board.GetBbbvAtStart())
	}
	line += rate(board.GetBbbvSolved()-board.GetBbbvAtStart(), summary)
	line += fmt.Sprintf(", %s, %s", Count(board.GetOpenings(), "opening"), Count(board.GetIslands(), "island"))
	if board.Zini != nil {
		line += fmt.Sprintf(", ZiNi %d", board.GetZini())
	}
	return line + "\n"
}

func (t Theme) guesses(review *pb.ReviewGameResponse, proofs map[int32][]*pb.Deduction) string {
	var out strings.Builder
	fmt.Fprintf(&out, "guesses: %d", len(review.GetGuesses()))
	if review.GetGuessesIncomplete() {
		out.WriteString(", and perhaps more that the server could not work out")
	}
	out.WriteString("\n")
	for _, guess := range review.GetGuesses() {
		mark, words := t.judge(guess)
		move := Move(&pb.Update{Move: guess.GetMove(), Player: guess.GetPlayer()})
		fmt.Fprintf(&out, "%s version %d, %s, %s: %s\n", mark, guess.GetVersion(), move, outcome(guess), words)
		if proof := proofs[guess.GetVersion()]; len(proof) > 0 {
			out.WriteString("    " + shortProof(proof) + "\n")
		}
	}
	return out.String()
}

// players draws a table. The names come last, so that their widths do not matter.
func (t Theme) players(players []*pb.PlayerStats) string {
	if len(players) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\n" + t.Paint(Faint, "reveals   chords    marks   opened exploded  player") + "\n")
	for _, p := range players {
		fmt.Fprintf(&out, "%7d %8d %8d %8d %8d  %s\n",
			p.GetReveals(), p.GetChords(), p.GetMarks(), p.GetCellsOpened(), p.GetMinesExploded(), cmp.Or(Escape(p.GetPlayer()), "(no name)"))
	}
	return out.String()
}
