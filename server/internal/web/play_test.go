package web_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Most tests play this board:
//
//	1 1 1 B
//	1 M 1 B
//	1 1 2 1
//	B B 1 M
const (
	layout    = "EEEE/EMEE/EEEE/EEEM"
	untouched = "EEEE/EEEE/EEEE/EEEE"
	topOpen   = "EE1B/EE1B/EE21/EEEE" // after a reveal of 0,3
	bothOpen  = "EE1B/EE1B/1121/BB1E" // and of 3,0
	cleared   = "111B/1F1B/1121/BB1M"
)

func TestAGameByMouse(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	game := s.deal(layout, nil)
	p := open(t, s.link(game.GameId))

	p.click(cell(0, 3))
	p.click(cell(3, 0))
	p.rightClick(cell(1, 1))
	p.wantBoard("EE1B/EF1B/1121/BB1E")
	p.wantText("#mines-left", "1")
	p.clickWithBoth(cell(0, 0)) // a chord on a hidden cell neither opens nor flags it
	p.clickWithBoth(cell(0, 2))
	p.wantBoard("E11B/EF1B/1121/BB1E")
	p.reload()
	p.wantBoard("E11B/EF1B/1121/BB1E")
	p.click(cell(2, 0), chromedp.ButtonMiddle)
	p.wantBoard("E11B/1F1B/1121/BB1E")
	p.click(cell(0, 1))
	p.wantText("#result", "You won!")
	p.wantBoard(cleared)

	p.click("#again")
	p.wantBoard(untouched)
	p.wantHidden("#result")
	if next := s.Get(p.gameID()); next.WatchId == game.Game.WatchId || next.GetMines() != 2 {
		t.Errorf("Play again led to %v", next)
	}
	eval[chromedp.Void](p, "history.back()")
	p.wantBoard(cleared)
}

func TestAGameByTouch(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	p := openOnPhone(t, s.link(s.deal(layout, nil).GameId))

	p.tap(cell(0, 3))
	p.wantBoard(topOpen)
	p.hold(cell(3, 3))
	p.wantBoard("EE1B/EE1B/EE21/EEEF")
	p.hold(cell(3, 3)) // lifting the finger must not then open the mine
	p.wantBoard(topOpen)
	p.tap("#flag-mode")
	p.hold(cell(3, 0))
	p.wantBoard(bothOpen)
	p.tap(cell(1, 1))
	p.tap(cell(0, 2))
	p.wantBoard("E11B/EF1B/1121/BB1E")
	p.tap(cell(0, 1))
	p.wantText("#result", "You won!")
	p.wantBoard(cleared)

	// An expert board keeps its cells large and scrolls, and a drag plays nothing.
	expert := s.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Preset: pb.Preset_PRESET_EXPERT}})
	p.visit(s.link(expert.GameId))
	p.wantText("#title", "Expert")
	p.tap("#flag-mode")
	p.want("40 true", "document.querySelector('.cell').offsetWidth + ' ' + (document.documentElement.scrollWidth <= 390)")
	x, y := p.centre(cell(8, 15))
	before := eval[float64](p, "document.getElementById('viewport').scrollLeft")
	for _, event := range []input.DispatchTouchEventParams{
		{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: x, Y: y}}},
		{Type: "touchMove", TouchPoints: []*input.TouchPoint{{X: x - 50, Y: y}}},
		{Type: "touchMove", TouchPoints: []*input.TouchPoint{{X: x - 100, Y: y}}},
	} {
		call(p, input.DispatchTouchEvent, event)
	}
	p.want("true", "document.getElementById('viewport').scrollLeft > %f", before)
	p.advance(time.Second)
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchCancel", TouchPoints: []*input.TouchPoint{}})
	p.touch(cell(15, 29), 500*time.Millisecond, func() {}) // a page too busy for its timer
	p.want("15,29: flagged", `[...document.querySelectorAll(".cell:not([data-symbol=E])")].map(cell => cell.ariaLabel)`)
}

func TestAGameByKeys(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	p := open(t, s.link(s.deal(layout, nil).GameId))

	p.press(kb.Tab, kb.Tab, kb.Tab, kb.Tab) // past the header's buttons
	p.want("2,2: hidden", "document.activeElement.ariaLabel")
	p.want("solid 3px", "(style => style.outlineStyle + ' ' + style.outlineWidth)(getComputedStyle(document.activeElement))")
	p.press(kb.PageUp, kb.End, " ")
	p.wantText("#announcer", "empty. 6 cells opened, 8 to go.")
	p.press(kb.PageDown, kb.Home, kb.Enter)
	p.wantBoard(bothOpen)
	p.press(kb.ArrowUp, kb.ArrowUp, kb.ArrowRight, "f", kb.ArrowUp, kb.ArrowRight, " ")
	p.wantBoard("E11B/EF1B/1121/BB1E")
	p.press(kb.ArrowLeft, " ")
	p.wantText("#result [role=alert]", "You won!")

	var heard []string
	for _, node := range call(p, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if !node.Ignored && node.Name != nil {
			heard = append(heard, string(node.Role.Value)+" "+string(node.Name.Value))
		}
	}
	for _, want := range []string{
		`"grid" "Board of 4 rows and 4 columns"`, `"gridcell" "1,1: flagged"`, `"gridcell" "2,2: 2 mines around"`,
		`"heading" "You won!"`, `"button" "Play again"`,
	} {
		if !slices.Contains(heard, want) {
			t.Errorf("a screen reader is not given %s, but %v", want, heard)
		}
	}

	p.press("a")
	p.wantBoard(untouched)
	p.want("2,2: hidden", "document.activeElement.ariaLabel")
	p.press("n", kb.ArrowDown, kb.Enter)
	p.wantText("#title", "Intermediate")
	p.want("8,8: hidden", "document.activeElement.ariaLabel")
}

func TestChoosingAGame(t *testing.T) {
	t.Parallel()
	s := startSite(t, "--max-cells", "400")
	p := open(t, s.url)
	p.wantText("#title", "Beginner · Classic")

	p.click("#new-game")
	p.click("[value=Expert]")
	p.click("#start")
	p.wantText("#new-problem", "400")
	p.click("[value=Custom]")
	p.fill("[name=rows]", "8")
	p.fill("[name=cols]", "12")
	p.fill("[name=mines]", "15")
	p.click("[value=no-guess]")
	p.choose("grade", "DIFFICULTY_MEDIUM")
	p.fill("[name=lives]", "3")
	p.choose("seconds", "120")
	p.click("#start")
	p.wantText("#title", "8 × 12 · No guessing, medium")
	p.wantText("#counters", "15", "2:00", "3")
	game := s.Get(p.gameID())
	rules := &pb.Rules{Lives: 3, TimeLimit: durationpb.New(2 * time.Minute), StartClockAtFirstMove: true}
	if !proto.Equal(game.Rules, rules) {
		t.Errorf("the rules are %v, want %v", game.Rules, rules)
	}
	p.wantBoard(strings.Join(game.Board, "/"))

	p.visit(s.url) // a later visit starts the same kind of game
	p.wantText("#title", "8 × 12 · No guessing, medium")
}

func TestEachEndTellsItsCauseAlsoAfterAReload(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	p := newTab(t)
	for _, end := range []struct {
		rules       *pb.Rules
		moves, want string
	}{
		{nil, "reveal 0,3; reveal 3,3", "A mine exploded at 3,3, with 8 safe cells to go."},
		{&pb.Rules{Lives: 2}, "reveal 1,1; reveal 3,3", "A mine took the last life"},
		{&pb.Rules{TimeLimit: durationpb.New(100 * time.Millisecond)}, "reveal 0,3", "The limit of 0.1 seconds passed"},
		{nil, "resign", "A player gave up"},
	} {
		game := s.deal(layout, end.rules)
		p.visit(s.link(game.GameId)) // after the first, a link pasted into the same tab
		p.wantBoard(untouched)
		s.Move(game.GameId, end.moves)
		p.wantText("#result", end.want)
		p.reload()
		p.wantText("#result", end.want)
	}
}

func TestTheClockIsTheServers(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	game := s.deal(layout, nil)
	s.Move(game.GameId, "reveal 0,3")
	p := newTab(t)
	p.inject("{ const now = Date.now; Date.now = () => now() + 3_600_000 }")
	p.visit(s.link(game.GameId))
	p.want("true", "/^0:(?!00)[0-9]+$/.test(clock.textContent)")
}

func TestLinksThatShowNoGame(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	game := s.deal(layout, nil)
	huge := s.New(&pb.NewGameRequest{Spec: &pb.BoardSpec{Rows: new(int32(257)), Cols: new(int32(256)), Mines: new(int32(1))}})
	p := newTab(t)
	for _, link := range [][2]string{
		{huge.GameId, "It has 257 × 256 cells, and this page shows up to 65,536."},
		{game.GameId[:20], "There is no such game"},
		{game.OwnerId, "That is an owner’s ID"},
	} {
		p.do(chromedp.Navigate(s.link(link[0])))
		p.wantText("#notice", link[1])
		p.wantHidden("#board", "#share")
	}
	p.want(s.url, "location.href")

	p.visit(s.link(game.GameId))
	_, err := s.DeleteGame(t.Context(), &pb.DeleteGameRequest{OwnerId: game.OwnerId})
	must(t, err)
	p.wantText("#notice", "There is no such game")
}

func TestALargeBoard(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	row := strings.Repeat("EM", 100)
	game := s.deal(row+strings.Repeat("/"+row, 199), nil)
	p := open(t, s.link(game.GameId))
	p.want("true", "document.querySelectorAll('.cell').length < 3000")

	// A move touches only its cells.
	eval[chromedp.Void](p, `
		window.touched = new Set();
		new MutationObserver(changes => changes.forEach(change => touched.add(change.target)))
			.observe(board, {subtree: true, childList: true, attributes: true})`)
	s.Move(game.GameId, "reveal 0,0; reveal 96,90; flag 104,111")
	p.want("96,90: 6 mines around,104,111: flagged", "[...touched].map(element => element.ariaLabel)")

	// Scrolling and keys reach the cells that were out of sight, and the focus outlasts a scroll.
	p.press(kb.ArrowUp, kb.End, strings.Repeat(kb.PageDown, 11), "f")
	p.want("199,199: flagged", "document.activeElement.ariaLabel")
	eval[chromedp.Void](p, "document.getElementById('viewport').scrollTo(0, 0)")
	p.want("0,0: 2 mines around", "document.querySelector(%q)?.ariaLabel", cell(0, 0))
	p.want("199,199: flagged", "document.activeElement.ariaLabel")
	p.click(cell(19, 44))
	p.want("19,44: 6 mines around", "document.activeElement.ariaLabel")
}
