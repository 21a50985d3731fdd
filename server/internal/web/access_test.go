package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"google.golang.org/grpc/metadata"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// startWithTokens starts a site that needs a token, and makes a game as its backend would.
func startWithTokens(t *testing.T, flags ...string) (site, *pb.NewGameResponse) {
	tokens := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(tokens, []byte("a-backend-token-of-some-length"), 0o600))
	s := startSite(t, append(flags, "--token-file", tokens)...)
	ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer a-backend-token-of-some-length")
	game, err := s.NewGame(ctx, &pb.NewGameRequest{Layout: strings.Split(layout, "/")})
	must(t, err)
	return s, game
}

func TestAPublicServerOffersOnlyWhatItAllows(t *testing.T) {
	t.Parallel()
	s, game := startWithTokens(t, "--public-play")
	p := newTab(t)
	p.do(chromedp.Navigate(s.url))
	p.wantText("#notice", "Open a link to a game")
	p.wantHidden("#notice-new", "#new-game")

	p.visit(s.link(game.GameId))
	p.click(cell(0, 3))
	p.click(cell(3, 0))
	p.click(cell(1, 1))
	p.wantText("#result", "Game over", "a proved mine")
	p.wantHidden("#new-game", "#ask-hint", "#show-odds", "#undo", "#again", "#result-undo")
	p.press("nhoua", "r", "[")
	p.wantText("#review", "2 of 2")
	p.wantBoard(bothOpen)
	p.wantHidden("#review-retry", "#new-dialog")

	p.visit(s.link(game.Game.WatchId))
	p.wantText("#counters", "Watching")
	p.want("1", "performance.getEntriesByType('resource').filter(call => /(Analyze|Explain|NewGame)$/.test(call.name)).length") // the probe
}

func TestATokensOnlyServerSaysWhyThePageCannotPlay(t *testing.T) {
	t.Parallel()
	s, game := startWithTokens(t)
	p := newTab(t)
	p.do(chromedp.Navigate(s.link(game.GameId)))
	p.wantText("#notice", "This server needs a token", "--public-play")
	p.wantHidden("#board", "#new-game", "#notice-new")
}

// The example of docs/web.md runs in a page of another origin, with a copy of api.js beside it.
func TestTheDocsExampleCallsFromAnotherOrigin(t *testing.T) {
	t.Parallel()
	docs, err := os.ReadFile("../../../docs/web.md")
	must(t, err)
	_, example, _ := strings.Cut(string(docs), "```js\n")
	example, _, _ = strings.Cut(example, "```")

	pages := http.NewServeMux()
	other := httptest.NewServer(pages)
	t.Cleanup(other.Close)
	s := startSite(t, "--cors-origin", other.URL)
	pages.Handle("/api.js", http.FileServer(http.Dir("page")))
	pages.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><body><script type="module">console.log = line => document.body.append(line + ";"); %s</script>`,
			strings.ReplaceAll(example, "http://127.0.0.1:8080/", s.url))
	})

	p := newTab(t)
	p.do(chromedp.Navigate(other.URL))
	p.wantText("body", "STATE_WON")
	const refusal = `import("./api.js").then(({Client}) => new Client(%q).call("GetGame", {gameId: "x"})).catch(error => error.reason)`
	if reason := eval[string](p, refusal, s.url); reason != "GAME_NOT_FOUND" {
		t.Errorf("the other origin reads the reason %q", reason)
	}

	// The same page under a name that --cors-origin does not give cannot move, even blindly.
	game := s.deal(layout, nil)
	p.do(chromedp.Navigate(strings.Replace(other.URL, "127.0.0.1", homeName, 1) + "/api.js"))
	const blindMove = `fetch("%sminesweeper.v1.MinesweeperService/Reveal", {method: "POST", headers: {"content-type": "application/json"},
		body: JSON.stringify({gameId: %q, row: 0, col: 0})}).then(() => "answered", () => "refused")`
	if got := eval[string](p, blindMove, s.url, game.GameId); got != "refused" || s.Get(game.GameId).Progress.GetVersion() != 0 {
		t.Errorf("a call from an origin that was not named was %s", got)
	}
}

func TestWhatIsServed(t *testing.T) {
	t.Parallel()
	get := func(url string) (int, http.Header) {
		response, err := http.Get(url)
		must(t, err)
		must(t, response.Body.Close())
		return response.StatusCode, response.Header
	}
	s := startSite(t)
	if !strings.Contains(s.Log(), "url="+s.url) {
		t.Errorf("the log lacks the page's address:\n%s", s.Log())
	}
	status, header := get(s.url)
	policy := header.Get("Content-Security-Policy")
	if status != http.StatusOK || !strings.Contains(policy, "default-src 'none'; script-src 'self';") || strings.Contains(policy, "unsafe") {
		t.Errorf("the page has status %d and the policy %q", status, policy)
	}
	for _, url := range []string{s.url + "web.go", s.url + "..%2fweb.go", startSite(t, "--no-page").url} {
		if status, _ := get(url); status == http.StatusOK {
			t.Errorf("%s is served", url)
		}
	}
}
