package draw

import (
	"cmp"
	"fmt"
	"strings"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Review draws a finished game's board with its guesses marked, and lists its
// statistics, its guesses and its players.
func (t Theme) Review(game *pb.Game, review *pb.ReviewGameResponse) string {
	marks := map[place]string{}
	for _, guess := range review.GetGuesses() {
		marks[place{guess.GetMove().GetRow(), guess.GetMove().GetCol()}] = t.guessMark(guess)
	}
	board := t.ruled(game.GetBoard(), 2, func(row, col int, c byte) string {
		return cmp.Or(marks[place{int32(row), int32(col)}], " ") + t.Cell(c)
	})
	return board + t.ending(game.GetProgress()) + "\n" +
		statistics(review.GetBoard(), game.GetProgress().GetSummary()) +
		"\n" + t.guesses(review) +
		t.players(review.GetPlayers())
}

func isNeedless(guess *pb.Guess) bool { return guess.GetLowestProbability() == 0 }

func (t Theme) guessMark(guess *pb.Guess) string {
	if isNeedless(guess) {
		return t.Paint(Bad, "!")
	}
	return t.Paint(Notable, "~")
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
	return fmt.Sprintf("%s, %s, %s\n", line, Count(board.GetOpenings(), "opening"), Count(board.GetIslands(), "island"))
}

func (t Theme) guesses(review *pb.ReviewGameResponse) string {
	var out strings.Builder
	fmt.Fprintf(&out, "guesses: %d", len(review.GetGuesses()))
	if review.GetGuessesIncomplete() {
		out.WriteString(", and perhaps more that the server could not work out")
	}
	out.WriteString("\n")
	for _, guess := range review.GetGuesses() {
		move := Move(&pb.Update{Move: guess.GetMove(), Player: guess.GetPlayer()})
		outcome := "survived"
		if guess.GetExploded() {
			outcome = "exploded"
		}
		fmt.Fprintf(&out, "%s version %d, %s, %s: %s\n", t.guessMark(guess), guess.GetVersion(), move, outcome, judgeGuess(guess))
	}
	return out.String()
}

// judgeGuess says whether a guess was needed, with its risk.
func judgeGuess(guess *pb.Guess) string {
	risk := percent(guess.GetMineProbability())
	if guess.GetMineProbability() == 1 {
		risk = "100 %"
	}
	if isNeedless(guess) {
		return fmt.Sprintf("a needless guess (risk %s; another cell was safe)", risk)
	}
	return fmt.Sprintf("a forced guess (risk %s; the lowest was %s)", risk, percent(guess.GetLowestProbability()))
}

// FatalMove says whether the move that lost a game was a needless guess. It
// returns "" if the review does not hold that move.
func FatalMove(game *pb.Game, review *pb.ReviewGameResponse) string {
	for _, guess := range review.GetGuesses() {
		if guess.GetExploded() && guess.GetVersion() == game.GetProgress().GetVersion() {
			return "the fatal move was " + judgeGuess(guess)
		}
	}
	return ""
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
