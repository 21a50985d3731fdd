package draw

import (
	"fmt"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// GuessKind judges a move that the open cells did not prove safe.
type GuessKind int

// The kinds of guess, from the worst to the best.
const (
	ProvedMine GuessKind = iota // it was sure to hit a mine
	Needless                    // another cell was proved safe
	Riskier                     // no cell was safe, but another was safer
	Safest                      // no cell was safer
)

// KindOf tells the kinds apart.
func KindOf(guess *pb.Guess) GuessKind {
	const rounding = 1e-9 // equal chances that were summed in another order
	switch risk, lowest := guess.GetMineProbability(), guess.GetLowestProbability(); {
	case risk == 1:
		return ProvedMine
	case lowest == 0:
		return Needless
	case risk > lowest+rounding:
		return Riskier
	}
	return Safest
}

func (t Theme) guessMark(guess *pb.Guess) string {
	switch KindOf(guess) {
	case ProvedMine:
		return t.Paint(Bad, "@")
	case Needless:
		return t.Paint(Bad, "!")
	case Riskier:
		return t.Paint(Notable, "^")
	}
	return t.Paint(Good, "~")
}

// judge names a guess's kind, with its risk and what would have been better.
func judge(guess *pb.Guess) string {
	risk := percent(guess.GetMineProbability())
	better := "the lowest was " + percent(guess.GetLowestProbability())
	if safe := guess.GetSafeCell(); safe != nil {
		better = CellName(safe) + " was safe"
	}
	switch KindOf(guess) {
	case ProvedMine:
		return fmt.Sprintf("a click on a proved mine (risk 100 %%; %s)", better)
	case Needless:
		return fmt.Sprintf("a needless guess (risk %s; %s)", risk, better)
	case Riskier:
		return fmt.Sprintf("a forced guess, riskier than it had to be (risk %s; %s)", risk, better)
	}
	return fmt.Sprintf("a forced guess, as safe as any (risk %s)", risk)
}

// outcome says what came of a guess.
func outcome(guess *pb.Guess) string {
	switch {
	case guess.GetExploded() && guess.GetMinesMoved():
		return "punished"
	case guess.GetExploded():
		return "exploded"
	case guess.GetMinesMoved():
		return "forgiven"
	}
	return "survived"
}

// FatalMove judges the guess that lost a game. Rules that punish needless guesses
// make one fatal whether or not they had to move a mine for it.
func FatalMove(guess *pb.Guess, rules *pb.Rules) string {
	sentence := fmt.Sprintf("the fatal move, at %s, was %s", CellName(guess.GetMove()), judge(guess))
	if rules.GetPunishNeedlessGuesses() && KindOf(guess) == Needless {
		return "punished: " + sentence
	}
	return sentence
}
