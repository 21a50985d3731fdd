package gamelog

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/engine"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

func TestRequestsAndRetries(t *testing.T) {
	newTable(t, layout(t, "EEMEE", engine.Rules{})).run(`
		1s reveal 0,0 #a                -> [applied] v0-1 playing 0,0:B1
		2s reveal 0,0 #b                -> [already open] v1-1 playing 0,0:
		3s flag 0,2 flag 0,3 unmark 0,3 -> [applied applied applied] v1-4 playing 0,2:F
		4s reveal 0,4 flag 0,9          -> moves[1].col: 9 is not in the range 0 to 4
		5s reveal 0,4 resign #b         -> [applied skipped] v4-5 won 0,3:1B
		6s reveal 0,0 #a                -> [applied] v0-1 playing 0,0:B1
		7s reveal 0,4 resign #b         -> [applied skipped] v4-5 won 0,3:1B
		8s reveal 0,1 #a                -> ` + ErrRequestIDReused.Error() + `
		9s resign                       -> the game is over: it was won at version 5`)
}

func TestRetentionCountsFromTheDeadlineWhileTheClockRuns(t *testing.T) {
	header := layout(t, "EEMEE", engine.Rules{TimeLimit: time.Hour})
	header.Retention = time.Minute
	newTable(t, header).run(`
		1s flag 0,2   -> [applied] v0-1 playing 0,2:F
		1s status     -> started never, deadline never, expires 1m1s
		2s reveal 0,0 -> [applied] v1-2 playing 0,0:B1
		2s status     -> started 2s, deadline 1h0m2s, expires 1h1m2s
		3s reveal 0,4 -> [applied] v2-3 won 0,3:1B
		3s status     -> started 2s, deadline never, expires 1m3s`)
	newTable(t, header).run(`
		2s reveal 0,0 -> [applied] v0-1 playing 0,0:B1
		2h time-out   -> lost after 1h0m0s
		2h status     -> started 2s, deadline never, expires 1h1m2s
		2h resign     -> the game is over: its time ran out at version 2`)
}

func TestTheClockOfAGameWithOpenCells(t *testing.T) {
	newTable(t, layout(t, "B1MEE", engine.Rules{})).run(`
		0s status   -> started 0s, deadline never, expires never`)
	newTable(t, layout(t, "B1MEE", engine.Rules{StartClockAtFirstMove: true})).run(`
		0s status   -> started never, deadline never, expires never
		5s flag 0,2 -> [applied] v0-1 playing 0,2:F
		5s status   -> started 5s, deadline never, expires never`)
}

func TestTimeNeverRunsBackwards(t *testing.T) {
	newTable(t, layout(t, "EEMEE", engine.Rules{})).run(`
		5s flag 0,2   -> [applied] v0-1 playing 0,2:F
		1s reveal 0,0 -> [applied] v1-2 playing 0,0:B1
		1s status     -> started 5s, deadline never, expires never`)
}

func toggles(count int) *Request {
	request := &Request{}
	for i := range count {
		request.Moves = append(request.Moves, engine.Move{Action: [...]engine.Action{engine.Flag, engine.Unmark}[i%2]})
	}
	return request
}

// Were the chord played, the flag would be refused only where 0,0 is a mine, at no cost.
func TestARefusalForTooManyMarksSaysNothingOfTheMines(t *testing.T) {
	for _, rows := range []string{"MEEE", "EEEM"} {
		g := newTable(t, layout(t, rows, engine.Rules{Lives: 2}))
		for _, count := range []int{10_000, 12} {
			if _, err := g.play(toggles(count), created); err != nil {
				t.Fatal(err)
			}
		}
		const refusal = "the game takes no flag or question mark past version 10012, and "
		g.run(`
			1s reveal 0,0 chord 0,0 flag 0,1 -> ` + refusal + `moves[2] could make version 10015
			1s flag 0,1                      -> ` + refusal + `moves[0] could make version 10013
			1s unmark 0,1                    -> [same mark] v10012-10012 playing 0,0:`)
	}
}

func TestAnOverturnedMoveIsStoredWithItsMines(t *testing.T) {
	g := newTable(t, layout(t, "M1E", engine.Rules{ForgiveForcedGuesses: true}))
	g.run(`
		1s flag 0,2 reveal 0,0 #a -> [applied applied] v0-2 won 0,0:B1F
		2s flag 0,2 reveal 0,0 #a -> [applied applied] v0-2 won 0,0:B1F`)
	if log := g.reload().log; log.MinesMoved(0) || !log.MinesMoved(1) {
		t.Errorf("got %v and %v, want only the reveal to have moved the mines", log.MinesMoved(0), log.MinesMoved(1))
	}
}

// The game is dealt late, and is long enough for its checkpoints to be thinned out.
func TestEveryVersionOfALongGameIsAsItWas(t *testing.T) {
	const side = 200
	random := rand.New(rand.NewPCG(1, 1))
	spec := engine.Spec{Rows: side, Cols: side, Mines: side * side / 5, Seed: "long"}
	g := newTable(t, Header{Spec: spec, Rules: engine.Rules{Lives: 1_000_000}})
	views := map[int]*pb.Game{}
	var early Log
	for i := range 500 {
		request := &Request{Player: fmt.Sprint(i % 20)}
		for range 400 {
			action := engine.Flag + engine.Action(random.IntN(3))
			if i >= 20 && random.IntN(50) == 0 {
				action = engine.Reveal
			}
			request.Moves = append(request.Moves, engine.Move{Action: action, Cell: engine.Cell{Row: random.IntN(side), Col: random.IntN(side)}})
		}
		if _, err := g.play(request, created.Add(time.Duration(i)*time.Second)); err != nil {
			t.Fatal(err)
		}
		if i%7 == 0 {
			views[g.position.version] = g.position.Snapshot()
		}
		if i == 200 {
			early = g.log
		}
	}

	list, last := g.log.checkpoints.list, g.log.Status().Version
	if len(list) != maxCheckpoints {
		t.Fatalf("%d versions have %d checkpoints, want %d", last, len(list), maxCheckpoints)
	}
	for i := 1; i < len(list); i++ {
		if gap := list[i].version - list[i-1].version; gap > 3*last/maxCheckpoints {
			t.Errorf("%d of %d versions lie between two checkpoints", gap, last)
		}
	}
	for name, log := range map[string]Log{"the live log": g.log, "a loaded one": g.reload().log, "an earlier value": early} {
		for version, want := range views {
			if version <= log.Status().Version && !proto.Equal(want, log.At(version).Snapshot()) {
				t.Errorf("%s differs at version %d", name, version)
			}
		}
	}
}

func TestARecordThatDoesNotFitIsRefused(t *testing.T) {
	for want, record := range map[string]Record{
		"the move after version 0 does not apply":              {Moves: []engine.Move{{Action: engine.Unmark}}},
		"the record after version 0 has no move":               {},
		"layout: a bitmap of 2 bytes does not fit 1 x 2 cells": {Mines: []byte{1, 0}},
	} {
		if _, err := newTable(t, layout(t, "EM", engine.Rules{})).position.Replay(record, &EventBuffer{}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
