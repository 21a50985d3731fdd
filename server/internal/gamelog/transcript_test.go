package gamelog

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/minesweeper/minesweeper/engine"
	"github.com/minesweeper/minesweeper/engine/solver"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

var created = time.UnixMicro(1_700_000_000_000_000)

// A table is a game whose records are stored as soon as they are made.
type table struct {
	t        *testing.T
	log      Log
	position *Position
	records  []Record
}

func newTable(t *testing.T, header Header) *table {
	t.Helper()
	header.Created = created
	log, position, err := New("w", header)
	if err != nil {
		t.Fatal(err)
	}
	return &table{t: t, log: log, position: position}
}

// layout returns the header of a game on rows that slashes part.
func layout(t *testing.T, rows string, rules engine.Rules) Header {
	t.Helper()
	game, err := engine.FromLayout(strings.Split(rows, "/"))
	if err != nil {
		t.Fatal(err)
	}
	spec := engine.Spec{Rows: game.Rows(), Cols: game.Cols(), Mines: game.Mines(), FirstReveal: engine.FirstRevealUnprotected}
	return Header{Spec: spec, Board: game.Bitmaps(), Rules: rules}
}

func (g *table) store(draft *Draft) {
	if record := draft.Record(); record != nil {
		g.records = append(g.records, *record)
		g.log = g.log.Append(draft)
	}
}

func (g *table) play(request *Request, at time.Time) (*pb.PlayResponse, error) {
	if err := g.position.CheckMoves(request.Moves); err != nil {
		return nil, err
	}
	span, err := g.log.FindRetry(request.Hash())
	if err != nil {
		return nil, err
	}
	if span.To > 0 {
		return g.log.Repeat(request, span), nil
	}
	if err := g.position.Check(request); err != nil {
		return nil, err
	}
	attempt := g.position.Begin(request, request.Hash(), at, &EventBuffer{})
	attempt.PlayWhile(solver.Stands)
	for err == nil && attempt.MovesLeft() > 0 {
		err = attempt.PlayNext(func(game *engine.Game, move engine.Move) (engine.Change, bool, error) {
			return solver.Play(g.t.Context(), game, move)
		})
	}
	g.store(&attempt.Draft)
	return attempt.Reply(math.MaxInt), err
}

// reload returns the game that the stored records give.
func (g *table) reload() *table {
	g.t.Helper()
	loaded := newTable(g.t, *g.log.Header())
	for _, record := range g.records {
		draft, err := loaded.position.Replay(record, &EventBuffer{})
		if err != nil {
			g.t.Fatal(err)
		}
		loaded.store(&draft)
	}
	return loaded
}

// run follows a transcript. Each line is a time since the creation, a command and, after
// an arrow, its result. A command is "status", "time-out", or moves with an optional #ID.
func (g *table) run(transcript string) {
	g.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(transcript)) {
		input, want, _ := strings.Cut(line, "->")
		words := strings.Fields(input)
		since, err := time.ParseDuration(words[0])
		if err != nil {
			g.t.Fatal(err)
		}
		if got := g.do(words[1:], created.Add(since)); got != strings.TrimSpace(want) {
			g.t.Errorf("%s\n got: %s", strings.TrimSpace(line), got)
		}
	}
	if diff := cmp.Diff(g.position.Snapshot(), g.reload().position.Snapshot(), protocmp.Transform()); diff != "" {
		g.t.Errorf("the stored records give another game:\n%s", diff)
	}
}

func (g *table) do(words []string, at time.Time) string {
	switch words[0] {
	case "status":
		status := g.log.Status()
		return fmt.Sprintf("started %s, deadline %s, expires %s", offset(g.position.started), offset(status.Deadline), offset(status.Expires))
	case "time-out":
		draft, err := g.position.TimeOut(&EventBuffer{})
		if err != nil {
			return err.Error()
		}
		g.store(&draft)
		return fmt.Sprintf("%v after %v", g.position.game.State(), g.position.summary().Duration.AsDuration())
	}
	reply, err := g.play(parseRequest(words), at)
	if err != nil {
		return err.Error()
	}
	update, patch := reply.Update, reply.Update.Patch
	result := strings.NewReplacer("OUTCOME_", "", "STATE_", "", "_", " ").Replace(
		fmt.Sprintf("%v V%d-%d %v", reply.Outcomes, update.GetBaseVersion(), update.Progress.GetVersion(), update.Progress.State))
	return fmt.Sprintf("%s %d,%d:%s", strings.ToLower(result), patch.GetRow(), patch.GetCol(), strings.Join(patch.GetBoard(), "/"))
}

func offset(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Sub(created).String()
}

func parseRequest(words []string) *Request {
	request := &Request{}
	for _, word := range words {
		for action := engine.Reveal; action <= engine.Resign; action++ {
			if word == action.String() {
				request.Moves = append(request.Moves, engine.Move{Action: action})
			}
		}
		if id, isID := strings.CutPrefix(word, "#"); isID {
			request.ID = id
		} else if last := &request.Moves[len(request.Moves)-1]; strings.Contains(word, ",") {
			_, _ = fmt.Sscanf(word, "%d,%d", &last.Row, &last.Col)
		}
	}
	return request
}
