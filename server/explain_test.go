package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func explainRequest(board string, mines int32, of *pb.Cell) *pb.ExplainRequest {
	return &pb.ExplainRequest{Board: strings.Split(board, "/"), Mines: &mines, Cell: of}
}

func TestExplain(t *testing.T) {
	t.Parallel()
	server, httpAddress := startHTTP(t)
	mine := &pb.Deduction{Numbers: []*pb.Cell{cell(0, 0)}, Mines: []*pb.Cell{cell(0, 1)}}
	full := &pb.Deduction{Numbers: []*pb.Cell{cell(0, 2)}, Safe: []*pb.Cell{cell(0, 3)}}
	for _, c := range []servertest.Client{servertest.Connect(t, server.Addr), servertest.ConnectHTTP(t, httpAddress)} {
		for name, test := range map[string]struct {
			request *pb.ExplainRequest
			want    []*pb.Deduction
		}{
			"the easiest safe cell": {explainRequest("1E1EEE", 2, nil), []*pb.Deduction{mine, full}},
			"a mine":                {explainRequest("1E1EEE", 2, cell(0, 1)), []*pb.Deduction{mine}},
			"a cell in doubt":       {explainRequest("1E1EEE", 2, cell(0, 5)), nil},
			"no safe cell":          {explainRequest("E1E", 1, nil), nil},
			"beside a proved flag":  {explainRequest("1F1EEE", 2, nil), []*pb.Deduction{full}},
			"the mine total":        {explainRequest("1FE", 1, nil), []*pb.Deduction{{UsesMineTotal: true, Safe: []*pb.Cell{cell(0, 2)}}}},
		} {
			got, err := c.Explain(t.Context(), test.request)
			must(t, err)
			for _, step := range got.Steps {
				wantText(t, step.Text, " so 0,")
				step.Text = ""
			}
			wantSame(t, name, got, &pb.ExplainResponse{Steps: test.want})
		}
	}
}

func TestExplainRefuses(t *testing.T) {
	t.Parallel()
	c := servertest.Connect(t, servertest.Start(t).Addr)
	explain := func(request *pb.ExplainRequest) error { return errOf(c.Explain(t.Context(), request)) }
	refuses(t, &pb.ExplainRequest{}, explain, badPositions...)
	refuses(t, explainRequest("1EE", 1, nil), explain,
		bad(`cell {row: 0 col: 0}`, "cell", "is open"),
		bad(`cell {row: 1 col: 0}`, "cell.row", "1", "0 to 0"),
		bad(`cell {row: 0 col: 3}`, "cell.col", "3", "0 to 2"),
		bad(`cell {row: -1 col: 1}`, "cell.row", "-1"),
		bad(`cell {col: 1}`, "cell.row", "missing"),
		bad(`cell {row: 0}`, "cell.col", "missing"))
	wantVerdict(t, explain(explainRequest("2E", 1, nil)), "InvalidArgument IMPOSSIBLE_POSITION")
	wantVerdict(t, explain(explainRequest("1E", 0, cell(0, 1))), "InvalidArgument IMPOSSIBLE_POSITION")
}

// In a row of 1E1E..., each cell follows from the one before it.
func TestExplainSendsTheLongestChain(t *testing.T) {
	t.Parallel()
	c := servertest.Connect(t, servertest.Start(t).Addr)
	proof, err := c.Explain(t.Context(), explainRequest(strings.Repeat("1E", 32768), 16384, cell(0, 65535)))
	must(t, err)
	wantEqual(t, "steps", len(proof.Steps), 32768)
}

func TestExplainHasTheLimitsAndTokensOfAnalyze(t *testing.T) {
	t.Parallel()
	tokens := writeFile(t, filepath.Join(t.TempDir(), "tokens"), "secret")
	c := servertest.Connect(t, servertest.Start(t, "--token-file", tokens, "--public-play", "--max-cells", "500").Addr)
	request := explainRequest("1EE", 1, nil)
	wantVerdict(t, errOf(c.Explain(t.Context(), request)), "Unauthenticated BAD_TOKEN")
	wantVerdict(t, errOf(c.Explain(withToken(t, "secret"), request)), "OK")

	request.Board = slices.Repeat([]string{"EEE"}, 167)
	wantVerdict(t, errOf(c.Explain(withToken(t, "secret"), request)), "ResourceExhausted LIMIT_REACHED max_cells")
}
