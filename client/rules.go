package main

import (
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// livesFlag is the one rule that the solver can play by, too.
type livesFlag struct {
	Lives *int32 `placeholder:"N" help:"Lose only when this many mines have exploded."`
}

// Validate refuses 0, which reads as "no limit" but which the server takes for 1.
func (f livesFlag) Validate() error {
	if f.Lives != nil && *f.Lives < 1 {
		return fmt.Errorf("--lives must be at least 1, not %d", *f.Lives)
	}
	return nil
}

// rulesFlags are departures from the classic rules. The server judges their limits.
type rulesFlags struct {
	livesFlag
	TimeLimit *time.Duration `placeholder:"D" help:"Lose when the clock reaches this, such as 90s or 5m."`
}

// rules returns nil for a classic game.
func (f rulesFlags) rules() *pb.Rules {
	if f == (rulesFlags{}) {
		return nil
	}
	rules := &pb.Rules{}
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
