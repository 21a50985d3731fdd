package draw

import (
	"fmt"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// judge tells apart the four kinds of move that the open cells did not prove safe. It
// returns the kind's mark, and its name with the risk and what would have been better.
func (t Theme) judge(guess *pb.Guess) (mark, words string) {
	const rounding = 1e-9 // equal chances that were summed in another order
	risk, lowest := guess.GetMineProbability(), guess.GetLowestProbability()
	better := "the lowest was " + percent(lowest)
	if safe := guess.GetSafeCell(); safe != nil {
		better = CellName(safe) + " was safe"
	}
	switch {
	case risk == 1 && guess.GetMove().GetAction() == pb.Action_ACTION_CHORD:
		return t.Paint(Bad, "@"), fmt.Sprintf("a chord that was sure to hit a mine (risk 100 %%; %s)", better)
	case risk == 1:
		return t.Paint(Bad, "@"), fmt.Sprintf("a click on a proved mine (risk 100 %%; %s)", better)
	case lowest == 0:
		return t.Paint(Bad, "!"), fmt.Sprintf("a needless guess (risk %s; %s)", percent(risk), better)
	case risk > lowest+rounding:
		return t.Paint(Notable, "^"), fmt.Sprintf("a forced guess, riskier than it had to be (risk %s; %s)", percent(risk), better)
	}
	return t.Paint(Good, "~"), fmt.Sprintf("a forced guess, as safe as any (risk %s)", percent(risk))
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
func (t Theme) FatalMove(guess *pb.Guess, rules *pb.Rules) string {
	_, words := t.judge(guess)
	sentence := fmt.Sprintf("the fatal move, at %s, was %s", CellName(guess.GetMove()), words)
	if rules.GetPunishNeedlessGuesses() && guess.GetSafeCell() != nil && guess.GetMineProbability() < 1 {
		return "punished: " + sentence
	}
	return sentence
}
