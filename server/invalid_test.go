package main

import (
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// A badRequest is a request in text format, the field at fault, and what the message
// says of its value and of what is allowed.
type badRequest struct {
	text, field string
	says        []string
}

func bad(text, field string, says ...string) badRequest {
	return badRequest{text: text, field: field, says: says}
}

var badSpecs = []badRequest{
	bad(`spec {rows: 0 cols: 5 mines: 1}`, "spec.rows", "0", "10000"),
	bad(`spec {rows: 5 cols: -1 mines: 1}`, "spec.cols", "-1", "10000"),
	bad(`spec {rows: 65536 cols: 65536 mines: 1}`, "spec.rows", "65536", "10000"),
	bad(`spec {rows: 2147483647 cols: 2147483647 mines: 1}`, "spec.rows", "2147483647"),
	bad(`spec {rows: 10000 cols: 10000 mines: 1}`, "spec", "100000000", "000000 are allowed"),
	bad(`spec {rows: 5 cols: 5}`, "spec.mines", "missing"),
	bad(`spec {rows: 5 cols: 5 mines: 25}`, "spec.mines", "25", "24"),
	bad(`spec {rows: 5 cols: 5 mines: -1}`, "spec.mines", "-1"),
	bad(`spec {rows: 5 cols: 5 mines: 17 first_reveal: FIRST_REVEAL_OPENING}`, "spec.mines", "17", "16"),
	bad(`spec {preset: 9}`, "spec.preset", "9", "PRESET_EXPERT"),
	bad(`spec {preset: PRESET_EXPERT mines: 5}`, "spec.preset", "together"),
	bad(`spec {first_reveal: -1}`, "spec.first_reveal", "-1", "FIRST_REVEAL_SAFE"),
	bad(`spec {start {row: 1}}`, "spec.start.col", "missing"),
	bad(`spec {start {row: 10 col: 0}}`, "spec.start.row", "10", "9"),
	bad(`spec {start {row: 10 col: 0} no_guess: true}`, "spec.start.row", "10", "9"),
	bad(`spec {start {row: 0 col: 0} first_reveal: FIRST_REVEAL_UNPROTECTED}`, "spec.first_reveal", "start"),
	bad(`spec {no_guess: true first_reveal: FIRST_REVEAL_SAFE}`, "spec.first_reveal", "no_guess"),
	bad(`spec {no_guess: true rows: 257 cols: 256 mines: 1}`, "spec", "65792", "65536"),
	bad(`spec {difficulty: 4}`, "spec.difficulty", "4", "DIFFICULTY_HARD"),
	bad(`spec {difficulty: 257}`, "spec.difficulty", "257"),
	bad(`spec {difficulty: DIFFICULTY_EASY first_reveal: FIRST_REVEAL_SAFE}`, "spec.first_reveal", "difficulty"),
	bad(`spec {difficulty: DIFFICULTY_HARD rows: 257 cols: 256 mines: 1}`, "spec", "65792", "65536"),
	bad(`spec {seed: "`+strings.Repeat("s", 257)+`"}`, "spec.seed", "257", "256"),
}

var badLayouts = []badRequest{
	bad(`spec {} layout: "EM"`, "layout", "together"),
	bad(`layout: ""`, "layout"),
	bad(`layout: ["EM", "E"]`, "layout", "row 1"),
	bad(`layout: ["EME", "Eé"]`, "layout", "row 1", `\u00e9`),
	bad(`layout: ["EM", "E2"]`, "layout", "row 1"),
	bad(strings.Repeat(`layout: "" `, 50_000), "layout", "50000 items", "10000"),
	bad(`layout: "EX"`, "layout", "X"),
}

var badOptions = []badRequest{
	bad(`rules {lives: -1}`, "rules.lives", "-1", "1000000"),
	bad(`rules {lives: 1000001}`, "rules.lives", "1000001", "1000000"),
	bad(`rules {time_limit {}}`, "rules.time_limit", "0s", "unset"),
	bad(`rules {time_limit {seconds: -5}}`, "rules.time_limit", "-5s"),
	bad(`rules {time_limit {nanos: 99999999}}`, "rules.time_limit", "99.999999ms", "0.1 seconds"),
	bad(`rules {time_limit {seconds: 31536000 nanos: 1}}`, "rules.time_limit", "365 days"),
	bad(`rules {time_limit {seconds: 315576000000}}`, "rules.time_limit", "365 days"),
	bad(`rules {time_limit {seconds: 5 nanos: -1}}`, "rules.time_limit", "no valid duration"),
	bad(`owner_secret: "fifteen letters"`, "owner_secret", "15", "16 to 256"),
	bad(`owner_secret: "`+strings.Repeat("s", 257)+`"`, "owner_secret", "257", "16 to 256"),
	bad(`spec {rows: 257 cols: 256 mines: 1} rules {forgive_forced_guesses: true}`, "rules.forgive_forced_guesses", "65792", "65536"),
	bad(`spec {rows: 257 cols: 256 mines: 1} rules {punish_needless_guesses: true}`, "rules.punish_needless_guesses", "65792", "65536"),
	bad(`fork {}`, "fork.game_id", "empty"),
	bad(`fork {game_id: "g" version: -1}`, "fork.version", "-1"),
	bad(`fork {game_id: "g"} spec {}`, "fork", "together"),
	bad(`fork {game_id: "g"} layout: "EM"`, "fork", "together"),
	bad(`retention {}`, "retention", "0s", "unset"),
	bad(`retention {nanos: 999999999}`, "retention", "999.999999ms", "1s"),
	bad(`retention {seconds: 2592001}`, "retention", "720h0m1s", "--retention of 720h"),
	bad(`retention {seconds: 9223372036854775807}`, "retention", "no valid duration"),
}

var badPlays = []badRequest{
	bad(``, "moves", "0", "10000"),
	bad(strings.Repeat(`moves {action: ACTION_RESIGN} `, 10_001), "moves", "10001", "10000"),
	bad(strings.Repeat(`moves {} `, 50_000), "moves", "50000 items", "10000"),
	bad(`moves {row: 0 col: 0}`, "moves[0].action", "ACTION_UNSPECIFIED", "ACTION_REVEAL"),
	bad(`moves {action: 7 row: 0 col: 0}`, "moves[0].action", "7"),
	bad(`moves [{action: ACTION_FLAG row: 0 col: 0}, {action: ACTION_FLAG col: 0}]`, "moves[1].row", "missing"),
	bad(`moves [{action: ACTION_RESIGN}, {action: ACTION_FLAG row: 0 col: 3}]`, "moves[1].col", "3", "2"),
	bad(`moves {action: ACTION_RESIGN} player: "`+strings.Repeat("é", 33)+`"`, "player", "66", "64"),
	bad(`moves {action: ACTION_RESIGN} request_id: "`+strings.Repeat("r", 65)+`"`, "request_id", "65", "64"),
	bad(`moves {action: ACTION_RESIGN} expected_version: -1`, "expected_version", "-1"),
}

var badReveals = []badRequest{
	bad(`col: 0`, "row", "missing"),
	bad(`row: 0 col: -2147483648`, "col", "-2147483648"),
	bad(`row: 2147483647 col: 0`, "row", "2147483647", "1"),
}

var badPositions = []badRequest{
	bad(`board: "1E"`, "mines", "missing"),
	bad(`mines: 1`, "board"),
	bad(`board: ["1E", "E"] mines: 1`, "board", "row 1"),
	bad(`board: "1E" mines: -1`, "mines", "-1"),
	bad(strings.Repeat(`board: "`+strings.Repeat("E", 257)+`" `, 256)+`mines: 1`, "board", "65792", "65536"),
}

func refuses[Request proto.Message](t *testing.T, base Request, call func(Request) error, requests ...badRequest) {
	t.Helper()
	for _, test := range requests {
		request := base.ProtoReflect().New().Interface().(Request)
		must(t, prototext.Unmarshal([]byte(test.text), request))
		proto.Merge(request, base)
		err := call(request)
		wantVerdict(t, err, "InvalidArgument INVALID_FIELD "+test.field)
		wantText(t, status.Convert(err).Message(), append(test.says, test.field)...)
	}
}

func badRequests(t *testing.T, c servertest.Client) {
	ctx, made := t.Context(), c.NewLayout("EEE/EEM")
	noID := bad(``, "game_id", "empty")
	refuses(t, &pb.NewGameRequest{}, func(r *pb.NewGameRequest) error { return errOf(c.NewGame(ctx, r)) }, slices.Concat(badSpecs, badLayouts, badOptions)...)
	refuses(t, &pb.GenerateBoardRequest{}, func(r *pb.GenerateBoardRequest) error { return errOf(c.GenerateBoard(ctx, r)) },
		append(badSpecs, bad(`spec {rows: 2000 cols: 1001 mines: 1}`, "spec", "2002000", "2000000"))...)
	refuses(t, &pb.PlayRequest{GameId: made.GameId}, func(r *pb.PlayRequest) error { return errOf(c.Play(ctx, r)) }, badPlays...)
	refuses(t, &pb.RevealRequest{GameId: made.GameId}, func(r *pb.RevealRequest) error { return errOf(c.Reveal(ctx, r)) }, badReveals...)
	refuses(t, &pb.AnalyzeRequest{}, func(r *pb.AnalyzeRequest) error { return errOf(c.Analyze(ctx, r)) }, badPositions...)
	refuses(t, &pb.GetGameRequest{}, func(r *pb.GetGameRequest) error { return errOf(c.GetGame(ctx, r)) }, noID,
		bad(`owner_secret: "fifteen letters"`, "owner_secret", "15", "16 to 256"), bad(`game_id: "g" owner_secret: "sixteen letters!"`, "owner_secret", "together"))
	refuses(t, &pb.DeleteGameRequest{}, func(r *pb.DeleteGameRequest) error { return errOf(c.DeleteGame(ctx, r)) }, bad(``, "owner_id", "empty"))
	refuses(t, &pb.WatchRequest{}, func(r *pb.WatchRequest) error { return watchError(t, c, r) }, noID, bad(`game_id: "g" from_version: -1`, "from_version", "-1"))
	wantVerdict(t, watchError(t, c, &pb.WatchRequest{GameId: made.GameId, FromVersion: new(int32(math.MaxInt32))}), "OutOfRange FUTURE_VERSION")
	wantSame(t, "the game", c.Get(made.GameId), made.Game)
}
