package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// The tests of this package drive the real page in one Chromium, against real servers.
func TestMain(m *testing.M) {
	defer func() { stopBrowser() }()
	servertest.Main(m)
}

var must = servertest.Must

// homeName is a name for 127.0.0.1 that the browser does not trust as it does localhost, so
// a page under it lacks what a page on a home network lacks.
const homeName = "home.test"

var stopBrowser = func() {}

var startBrowser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it does not start as root otherwise
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		// These save processes: one for each page, and some for an address bar that nobody sees.
		chromedp.Flag("process-per-site", true),
		chromedp.Flag("disable-site-isolation-trials", true),
		chromedp.Flag("disable-features", "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,Translate,BackForwardCache"),
		chromedp.Flag("host-resolver-rules", "MAP "+homeName+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	browser, stop := chromedp.NewContext(allocator)
	stopBrowser = func() {
		stop()
		stopAllocator()
	}
	return browser, chromedp.Do(browser)
})

// A site is a server with its page.
type site struct {
	*servertest.Server
	servertest.Client
	url string
}

func startSite(tb testing.TB, flags ...string) site {
	address := servertest.FreeAddress(tb)
	server := servertest.Start(tb, append([]string{"--http-listen", address}, flags...)...)
	return site{Server: server, Client: servertest.Connect(tb, server.Addr), url: "http://" + address + "/"}
}

func (s site) link(id string) string { return s.url + "#" + id }

// deal starts a game on a layout such as "EEM/EEE".
func (s site) deal(layout string, rules *pb.Rules) *pb.NewGameResponse {
	return s.New(&pb.NewGameRequest{Layout: strings.Split(layout, "/"), Rules: rules})
}

// A tab is a page in the browser. Its methods act as a player does, and end the test on an error.
type tab struct {
	tb  testing.TB
	ctx context.Context
}

// idleWindows holds the windows that tests have finished with.
var idleWindows = make(chan context.Context, 1000)

// newTab returns an empty window with storage of its own, as another player's browser has.
func newTab(tb testing.TB) tab {
	if _, err := exec.LookPath("chromium"); err != nil {
		servertest.Skip(tb, "put chromium on PATH to run the web page")
	}
	browser, err := startBrowser()
	must(tb, err)
	var window context.Context
	select {
	case window = <-idleWindows:
	default:
		window, _ = chromedp.NewContext(browser, chromedp.WithNewBrowserContext()) // it closes with the browser
	}
	tb.Cleanup(func() {
		if !tb.Failed() {
			idleWindows <- window
		}
	})
	p := attach(window, tb)
	tb.Cleanup(func() {
		eval[chromedp.Void](p, "try { localStorage.clear() } catch {}") // a later server may get the same port
		p.do(chromedp.Navigate("about:blank"))
	})
	p.do(chromedp.EmulateViewport(1280, 800))
	return p
}

// attach fails the test if a tab's page ever throws or breaks its security policy.
func attach(ctx context.Context, tb testing.TB) tab {
	must(tb, chromedp.Do(ctx))
	listening, stop := context.WithCancel(ctx)
	messages := chromedp.Console(listening)
	var reading sync.WaitGroup
	reading.Go(func() {
		for message, err := range messages {
			if err == nil && (message.IsException() || message.Source == "security") {
				tb.Errorf("the page logged: %v", message)
			}
		}
	})
	tb.Cleanup(func() {
		stop()
		reading.Wait()
	})
	return tab{tb: tb, ctx: ctx}
}

// open opens a window on an address, and waits for its board.
func open(tb testing.TB, url string) tab {
	tb.Helper()
	p := newTab(tb)
	p.visit(url)
	return p
}

// openOnPhone is [open] with a small screen and a finger. Its timers are stopped, so that a
// slow machine cannot turn a tap into a long press.
func openOnPhone(tb testing.TB, url string) tab {
	tb.Helper()
	p := newTab(tb)
	p.do(chromedp.EmulateViewport(390, 760, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.stopTimers(300 * time.Millisecond)
	p.visit(url)
	return p
}

func (p tab) visit(url string) {
	p.tb.Helper()
	p.do(chromedp.Navigate(url))
	p.wantShown("#board")
}

func (p tab) reload() {
	p.tb.Helper()
	p.do(chromedp.Reload())
	p.wantShown("#board")
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.tb.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, servertest.Patience)
	defer cancel()
	must(p.tb, chromedp.Do(ctx, actions...))
}

func call[Params, Result any](p tab, command cdp.Command[Params, Result], params Params) Result {
	p.tb.Helper()
	result, err := chromedp.Call(p.ctx, command, params)
	must(p.tb, err)
	return result
}

// eval returns the value of a script, which is a format for the arguments.
func eval[T any](p tab, script string, args ...any) T {
	p.tb.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, servertest.Patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise))
	must(p.tb, err)
	return value
}

// inject runs a script before those of each later page of the test.
func (p tab) inject(script string) {
	added := call(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	p.tb.Cleanup(func() {
		call(p, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added))
	})
}

// Reading the page.

// await waits until what read returns is as wanted.
func (p tab) await(what, want string, read func() string, matches func(got, want string) bool) {
	p.tb.Helper()
	for deadline, ticks := time.Now().Add(servertest.Patience), time.Tick(20*time.Millisecond); ; <-ticks {
		got := read()
		if matches(got, want) {
			return
		}
		if time.Now().After(deadline) {
			p.tb.Fatalf("%s: got %q, want %q; the messages are %q", what, got, want, p.text("#notice, #panels, #away"))
		}
	}
}

// want waits until a script's value, as text, is the given one.
func (p tab) want(want, script string, args ...any) {
	p.tb.Helper()
	script = fmt.Sprintf(script, args...)
	read := func() string { return eval[string](p, "String(%s)", script) }
	p.await(script, want, read, func(got, want string) bool { return got == want })
}

func (p tab) wantShown(selector string) {
	p.tb.Helper()
	p.want("true", "document.querySelector(%q).checkVisibility()", selector)
}

func (p tab) wantHidden(selectors ...string) {
	p.tb.Helper()
	for _, selector := range selectors {
		p.want("false", "document.querySelector(%q).checkVisibility()", selector)
	}
}

// text returns the text that an element shows.
func (p tab) text(selector string) string {
	return eval[string](p, "[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText).join()", selector)
}

func (p tab) wantText(selector string, parts ...string) {
	p.tb.Helper()
	for _, part := range parts {
		p.await(selector, part, func() string { return p.text(selector) }, strings.Contains)
	}
}

const boardScript = `[...document.querySelectorAll("[role=row]")].map(row => [...row.children].map(cell => cell.dataset.symbol).join("")).join("/")`

func (p tab) board() string { return eval[string](p, boardScript) }

func (p tab) wantBoard(want string) {
	p.tb.Helper()
	p.want(want, boardScript)
}

// wantMarked waits until just the given cells, such as "0,1 2,2", have a mark.
func (p tab) wantMarked(mark, cells string) {
	p.tb.Helper()
	p.want(cells, `[...document.querySelectorAll(".cell[data-mark='%s']")].map(cell => cell.ariaLabel.split(":")[0]).join(" ")`, mark)
}

func (p tab) gameID() string { return eval[string](p, "location.hash.slice(1)") }

// Acting on the page.

func cell(row, col int) string {
	return fmt.Sprintf("[aria-rowindex='%d'] > [aria-colindex='%d']", row+1, col+1)
}

// centre scrolls to an element, waits until a click on its middle would reach it, and returns that point.
func (p tab) centre(selector string) (x, y float64) {
	p.tb.Helper()
	p.want("true", `(element => {
		if (!element || element.disabled) return false;
		const reviewIsDue = document.querySelector("#open-review")?.disabled && !document.querySelector("#result-detail").textContent;
		if (element.closest("#result") && reviewIsDue) return false; // its verdict may move the buttons
		element.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = element.getBoundingClientRect();
		window.point = [box.x + box.width / 2, box.y + box.height / 2];
		return element.contains(document.elementFromPoint(...point));
	})(document.querySelector(%q))`, selector)
	point := eval[[2]float64](p, "point")
	return point[0], point[1]
}

func (p tab) click(selector string, options ...chromedp.MouseOption) {
	p.tb.Helper()
	x, y := p.centre(selector)
	p.do(chromedp.MouseClickXY(x, y, options...))
}

func (p tab) rightClick(selector string) {
	p.tb.Helper()
	p.click(selector, chromedp.ButtonRight)
}

// clickWithBoth presses the left button and then the right, and lets both go.
func (p tab) clickWithBoth(selector string) {
	p.tb.Helper()
	x, y := p.centre(selector)
	for _, event := range []input.DispatchMouseEventParams{
		{Type: chromedp.MousePressed, Button: "left", Buttons: 1},
		{Type: chromedp.MousePressed, Button: "right", Buttons: 3},
		{Type: chromedp.MouseReleased, Button: "left", Buttons: 2},
		{Type: chromedp.MouseReleased, Button: "right"},
	} {
		event.X, event.Y, event.ClickCount = x, y, 1
		call(p, input.DispatchMouseEvent, event)
	}
}

func (p tab) press(keys ...string) {
	p.tb.Helper()
	p.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// fill types over the text of a field.
func (p tab) fill(selector, text string) {
	p.tb.Helper()
	p.click(selector, chromedp.ClickCount(3))
	call(p, input.InsertText, input.InsertTextParams{Text: text})
}

// choose picks an option of a list, whose menu the browser draws outside the page.
func (p tab) choose(name, value string) {
	p.tb.Helper()
	p.want(value, "document.querySelector('[name=%s]').value = %q", name, value)
}

// touch puts a finger on an element, calls meanwhile, and lifts the finger. The two events say
// that so much time lay between them.
func (p tab) touch(selector string, duration time.Duration, meanwhile func()) {
	p.tb.Helper()
	x, y := p.centre(selector)
	start := input.TimeSinceEpoch(time.Now().UnixMilli()) / 1000
	end := start + input.TimeSinceEpoch(duration.Seconds())
	eval[chromedp.Void](p, "window.touched = false; addEventListener('pointerdown', () => touched = true, {once: true})")
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: x, Y: y}}, Timestamp: start})
	p.want("true", "touched")
	meanwhile()
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}, Timestamp: end})
}

func (p tab) tap(selector string) {
	p.tb.Helper()
	p.touch(selector, 0, func() {})
}

func (p tab) hold(selector string) {
	p.tb.Helper()
	p.touch(selector, 0, func() { p.advance(time.Second) })
}

// stopTimers makes the timers of later pages wait for [tab.advance], if they are at least so long.
func (p tab) stopTimers(shortest time.Duration) {
	p.inject(fmt.Sprintf(`{
		const [set, clear] = [setTimeout, clearTimeout], timers = new Map();
		let now = 0, id = 0;
		window.setTimeout = (fire, ms) => ms < %d ? set(fire, ms) : (timers.set(--id, {fire, at: now + ms}), id);
		window.clearTimeout = id => timers.delete(id) || clear(id);
		window.advance = ms => {
			now += ms;
			for (const [id, timer] of timers) if (timer.at <= now && timers.delete(id)) timer.fire();
		};
	}`, shortest.Milliseconds()))
}

func (p tab) advance(duration time.Duration) {
	eval[chromedp.Void](p, "advance(%d)", duration.Milliseconds())
}
