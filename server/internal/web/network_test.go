package web_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// behindProxy returns the site as it is reached under a path prefix, on plain HTTP at a name
// that is not localhost. Calls of one method go through intercept, which may pass them to next.
func (s site) behindProxy(t *testing.T, method string, intercept func(w http.ResponseWriter, request *http.Request, next http.Handler)) site {
	target, err := url.Parse(s.url)
	must(t, err)
	next := httputil.NewSingleHostReverseProxy(target)
	next.ErrorLog = log.New(io.Discard, "", 0) // of streams that a closing tab cuts off
	next.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(http.StripPrefix("/games/mines", http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if path.Base(request.URL.Path) == method {
			intercept(w, request, next)
		} else {
			next.ServeHTTP(w, request)
		}
	})))
	t.Cleanup(proxy.Close)
	s.url = strings.Replace(proxy.URL, "127.0.0.1", homeName, 1) + "/games/mines/"
	return s
}

// readBody returns a request's body, and leaves it to be read again.
func readBody(request *http.Request) string {
	body, _ := io.ReadAll(request.Body) // a body that is cut short fails the test's comparison
	request.Body = io.NopCloser(bytes.NewReader(body))
	return string(body)
}

// history returns the moves of a finished game, such as "FLAG 1,1; CHORD 0,2".
func (s site) history(t *testing.T, id string) string {
	stream, _ := s.Follow(id, new(int32(0)))
	messages, err := servertest.Drain(stream)
	must(t, err)
	var moves []string
	for _, message := range messages {
		move := message.GetUpdate().GetMove()
		moves = append(moves, fmt.Sprintf("%s %d,%d", strings.TrimPrefix(move.GetAction().String(), "ACTION_"), move.GetRow(), move.GetCol()))
	}
	return strings.Join(moves, "; ")
}

func TestClicksDuringAnOutageArePlayedInOrder(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	game := s.deal(layout, nil)
	p := open(t, s.link(game.GameId))
	p.click(cell(0, 3))
	p.click(cell(3, 0))
	p.wantBoard(bothOpen)
	p.want("", "waiting.textContent") // the replies have come too

	s.Kill()
	p.wantText("#away", "The server is away")
	p.rightClick(cell(0, 1)) // a chord that overtook this flag's removal would explode
	p.rightClick(cell(0, 1))
	p.rightClick(cell(1, 1))
	p.click(cell(0, 2))
	p.click(cell(2, 0))
	p.click(cell(0, 0))
	p.wantText("#away", "6 moves will be sent")
	p.wantBoard("_E1B/EF1B/1121/BB1E")

	s.Restart()
	p.wantText("#result", "You won!")
	p.wantHidden("#away")
	want := "REVEAL 0,3; REVEAL 3,0; FLAG 0,1; UNMARK 0,1; FLAG 1,1; CHORD 0,2; CHORD 2,0; REVEAL 0,0"
	if got := s.history(t, game.GameId); got != want {
		t.Errorf("the moves were %s, want %s", got, want)
	}
}

func TestARequestIsRepeatedAsItWasBeforeTheNextIsSent(t *testing.T) {
	t.Parallel()
	var (
		mu       sync.Mutex
		requests []string
	)
	sent := func() int {
		mu.Lock()
		defer mu.Unlock()
		return len(requests)
	}
	s := startSite(t).behindProxy(t, "Play", func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		mu.Lock()
		requests = append(requests, readBody(request))
		try := len(requests)
		mu.Unlock()
		switch try {
		case 1: // it hangs
			<-request.Context().Done()
		case 2: // it is played, and its reply is lost
			next.ServeHTTP(httptest.NewRecorder(), request)
			http.Error(w, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
		default:
			next.ServeHTTP(w, request)
		}
	})
	game := s.deal(layout, nil)
	p := newTab(t)
	p.stopTimers(5 * time.Second)
	p.visit(s.link(game.GameId))
	p.want("undefined", "crypto.randomUUID")

	p.rightClick(cell(0, 0))
	p.rightClick(cell(0, 0)) // before the first has been answered
	p.click(cell(0, 3))
	servertest.Eventually(t, "the first request hangs", func() bool { return sent() == 1 })
	p.advance(10 * time.Second)
	p.wantBoard(topOpen)

	mu.Lock()
	defer mu.Unlock()
	if len(requests) != 4 || requests[1] != requests[0] || requests[2] != requests[0] {
		t.Errorf("want one request three times, and then another; got:\n%s", strings.Join(requests, "\n"))
	}
	if version := s.Get(game.GameId).Progress.GetVersion(); version != 3 {
		t.Errorf("three moves made %d versions", version)
	}
}

func TestARefusedMoveIsTakenBackAndExplained(t *testing.T) {
	t.Parallel()
	var refused atomic.Bool
	s := startSite(t).behindProxy(t, "Play", func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if refused.Swap(true) {
			next.ServeHTTP(w, request)
		} else {
			http.Error(w, "<h1>Forbidden</h1>", http.StatusForbidden)
		}
	})
	p := open(t, s.link(s.deal(layout, nil).GameId))
	p.rightClick(cell(0, 0))
	p.wantText("#problem", "That move was refused", "403")
	p.wantBoard(untouched)
	p.click(cell(0, 3))
	p.wantBoard(topOpen)
	p.want("", "problem.textContent")
}

// A silencer drops what is written to it, once it is told to.
type silencer struct {
	http.ResponseWriter
	silent *atomic.Bool
}

func (s silencer) Write(data []byte) (int, error) {
	if s.silent.Load() {
		return len(data), nil
	}
	return s.ResponseWriter.Write(data)
}

func (s silencer) Unwrap() http.ResponseWriter { return s.ResponseWriter }

func TestASilentStreamAndAHungReconnectionAreTriedAgain(t *testing.T) {
	t.Parallel()
	var (
		streams atomic.Int32
		silent  atomic.Bool
	)
	s := startSite(t).behindProxy(t, "Watch", func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		readBody(request)
		switch streams.Add(1) {
		case 1:
			next.ServeHTTP(silencer{w, &silent}, request)
		case 2:
			<-request.Context().Done()
		default:
			next.ServeHTTP(w, request)
		}
	})
	game := s.deal(layout, nil)
	p := newTab(t)
	p.stopTimers(5 * time.Second)
	p.visit(s.link(game.GameId))

	// A stream that is heard from as often as the heartbeat comes is kept.
	for _, cell := range []string{"0,0", "0,1", "1,0"} {
		s.Move(game.GameId, "flag "+cell)
		p.wantText("#activity", "flagged "+cell)
		p.advance(16 * time.Second)
	}
	if streams.Load() != 1 {
		t.Fatal("the page gave up a live stream")
	}

	silent.Store(true)
	p.click(cell(0, 3))
	p.wantBoard("FF1B/FE1B/EE21/EEEE") // from the reply
	s.Move(game.GameId, "reveal 3,0")
	p.advance(10 * time.Second)
	p.wantShown("#away")
	servertest.Eventually(t, "the page reconnects", func() bool { return streams.Load() == 2 })
	p.advance(10 * time.Second)
	p.wantBoard("FF1B/FE1B/1121/BB1E")
	p.wantHidden("#away")
}

func TestHiddenTabsLetGoOfTheirStreams(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	const secret = "a secret of sixteen bytes or more"
	game := s.New(&pb.NewGameRequest{Layout: strings.Split(layout, "/"), OwnerSecret: secret})
	window := newTab(t)
	var tabs []tab
	for i := range 7 { // one more than HTTP/1.1 has connections
		ctx, closeTab := chromedp.NewContext(window.ctx, chromedp.WithNewWindow(false))
		t.Cleanup(closeTab)
		p := attach(ctx, t)
		p.visit(s.link(game.GameId))
		s.Move(game.GameId, []string{"flag 0,0", "unmark 0,0"}[i%2])
		p.wantText("#mines-left", []string{"1", "2"}[i%2]) // so it has a stream
		tabs = append(tabs, p)
	}
	tabs[6].click(cell(0, 3))
	tabs[6].wantBoard("FE1B/EE1B/EE21/EEEE")

	tabs[0].want("true", "document.hidden")
	call(tabs[0], page.BringToFront, struct{}{})
	tabs[0].wantBoard("FE1B/EE1B/EE21/EEEE")

	// Another game may have come to have the ID while a tab was hidden.
	_, err := s.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: game.OwnerId})
	must(t, err)
	s.New(&pb.NewGameRequest{Layout: []string{"EM"}, OwnerSecret: secret})
	call(tabs[1], page.BringToFront, struct{}{})
	tabs[1].wantBoard("EE")
}

// The proxy stands in for a fair game whose solver gives up: on the reveal of 3,3, and after the flag on 0,1.
func TestAMoveThatIsTooHardTakesNoOtherWithIt(t *testing.T) {
	t.Parallel()
	clicked := make(chan struct{})
	s := startSite(t).behindProxy(t, "Play", func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		var play pb.PlayRequest
		if err := protojson.Unmarshal([]byte(readBody(request)), &play); err != nil {
			t.Error(err)
		}
		select {
		case <-clicked:
		case <-request.Context().Done():
		}
		index := func(move string) int {
			return slices.IndexFunc(play.Moves, func(m *pb.Move) bool { return proto.Equal(m, servertest.Moves(move)[0]) })
		}
		switch last := index("flag 0,1"); {
		case last >= 0:
			skipped := strings.Repeat(`,"OUTCOME_SKIPPED"`, len(play.Moves)-last-1)
			play.Moves = play.Moves[:last+1]
			body := protojson.Format(&play)
			request.Body, request.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
			request.Header.Del("Accept-Encoding")
			reply := httptest.NewRecorder()
			next.ServeHTTP(reply, request)
			fmt.Fprint(w, strings.Replace(reply.Body.String(), `"OUTCOME_APPLIED"]`, `"OUTCOME_APPLIED"`+skipped+"]", 1))
		case index("reveal 3,3") >= 0:
			w.Header().Set("Trailer-Minesweeper-Reason", "TOO_HARD")
			http.Error(w, `{"code": "resource_exhausted", "message": "too hard"}`, http.StatusTooManyRequests)
		default:
			next.ServeHTTP(w, request)
		}
	})
	game := s.deal(layout, nil)
	p := open(t, s.link(game.GameId))
	p.click(cell(0, 3)) // the others queue behind it
	p.rightClick(cell(0, 1))
	p.rightClick(cell(0, 1))
	p.click(cell(3, 3))
	p.click(cell(3, 0))
	close(clicked)
	p.wantText("#problem", "too hard")
	p.wantBoard(bothOpen)
	s.Move(game.GameId, "resign")
	if got, want := s.history(t, game.GameId), "REVEAL 0,3; FLAG 0,1; UNMARK 0,1; REVEAL 3,0; RESIGN 0,0"; got != want {
		t.Errorf("the moves were %s, want %s", got, want)
	}
}

func TestARestoredGameIsReadAnew(t *testing.T) {
	t.Parallel()
	var unreachable atomic.Bool
	data, backup := t.TempDir(), t.TempDir()
	s := startSite(t, "--store", data).behindProxy(t, "Watch", func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		if unreachable.Load() {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			next.ServeHTTP(w, request)
		}
	})
	game := s.deal(layout, nil)
	s.Kill()
	must(t, os.CopyFS(backup, os.DirFS(data)))
	s.Restart()
	restore := func() {
		s.Kill()
		must(t, os.RemoveAll(data))
		must(t, os.CopyFS(data, os.DirFS(backup)))
		s.Restart()
		_, err := s.GetGame(t.Context(), &pb.GetGameRequest{GameId: game.GameId}, grpc.WaitForReady(true))
		must(t, err)
	}
	p := open(t, s.link(game.GameId))
	p.click(cell(0, 3))
	p.wantBoard(topOpen)
	p.want("", "waiting.textContent") // or the move would be sent again

	// The page's version has come to stand for another move.
	unreachable.Store(true)
	restore()
	s.Move(game.GameId, "flag 0,0")
	unreachable.Store(false)
	p.wantBoard("FEEE/EEEE/EEEE/EEEE")
	p.wantText("#problem", "the board has changed")

	// A reply has brought the page past its stream, to a version that is then lost.
	unreachable.Store(true)
	restore()
	s.Move(game.GameId, "flag 0,0")
	p.click(cell(0, 3))
	p.wantBoard("FE1B/EE1B/EE21/EEEE")
	restore()
	s.Move(game.GameId, "flag 0,0")
	unreachable.Store(false)
	p.wantBoard("FEEE/EEEE/EEEE/EEEE")
}

func TestAnUndoThatWaitsForAMoveLeavesTheNextGameAlone(t *testing.T) {
	t.Parallel()
	var hold sync.Mutex
	s := startSite(t).behindProxy(t, "Play", func(w http.ResponseWriter, request *http.Request, next http.Handler) {
		hold.Lock()
		defer hold.Unlock()
		next.ServeHTTP(w, request)
	})
	other := s.deal(layout, nil)
	s.Move(other.GameId, "reveal 0,3; reveal 3,0; resign")
	p := open(t, s.url)
	first := p.gameID()
	p.click(cell(4, 4))
	p.want("false", "undo.disabled")

	hold.Lock()
	release := sync.OnceFunc(hold.Unlock)
	defer release()
	p.rightClick("[data-symbol=E]")
	p.press("u")
	p.visit(s.link(other.GameId))
	p.wantText("#result", "Resigned")
	release()
	servertest.Eventually(t, "the flag is set", func() bool { return s.Get(first).Progress.GetVersion() == 2 })
	p.press("u")
	p.wantBoard(bothOpen)
	p.rightClick(cell(0, 0))
	p.want("", "waiting.textContent")
	p.wantBoard("FE1B/EE1B/1121/BB1E")
}
