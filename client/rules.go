package main

import (
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// solverRules are the rules that the solver can play by, too.
type solverRules struct {
	Lives   *int32 `placeholder:"N" help:"Lose only when this many mines have exploded."`
	Forgive bool   `help:"While no cell is proved safe, a guess that could be safe is safe."`
	Punish  bool   `help:"While some cell is proved safe, a guess hits a mine."`
	Fair    bool   `help:"Both --forgive and --punish, so that skill alone decides."`
}

// Validate refuses 0, which reads as "no limit" but which the server takes for 1.
func (f solverRules) Validate() error {
	if f.Lives != nil && *f.Lives < 1 {
		return fmt.Errorf("--lives must be at least 1, not %d", *f.Lives)
	}
	return nil
}

// rulesFlags are departures from the classic rules. The server judges their limits.
type rulesFlags struct {
	solverRules
	TimeLimit *time.Duration `placeholder:"D" help:"Lose when the clock reaches this, such as 90s or 5m."`
}

// rules returns nil for a classic game.
func (f rulesFlags) rules() *pb.Rules {
	if f == (rulesFlags{}) {
		return nil
	}
	rules := &pb.Rules{ForgiveForcedGuesses: f.Forgive || f.Fair, PunishNeedlessGuesses: f.Punish || f.Fair}
	if f.Lives != nil {
		rules.Lives = *f.Lives
	}
	if f.TimeLimit != nil {
		rules.TimeLimit = durationpb.New(*f.TimeLimit)
	}
	return rules
}

// withClockAtFirstMove returns a copy of the rules, under which the clock waits for the player.
func withClockAtFirstMove(rules *pb.Rules) *pb.Rules {
	waiting := &pb.Rules{StartClockAtFirstMove: true}
	proto.Merge(waiting, rules)
	return waiting
}
