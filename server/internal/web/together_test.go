package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// links opens the Share dialog, and returns the links that it shows.
func (p tab) links() []string {
	p.click("#share")
	p.wantShown("#watch-link")
	return eval[[]string](p, `[...document.querySelectorAll("[id$=-link]")].filter(e => e.checkVisibility()).map(e => e.value)`)
}

func TestTwoPlayersAndASpectator(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	game := s.deal(layout, nil)

	ann := open(t, s.url+"?player=ann#"+game.GameId)
	links := ann.links()
	if want := s.link(game.GameId) + " " + s.link(game.Game.WatchId); strings.Join(links, " ") != want {
		t.Fatalf("the links are %v, want %s", links, want)
	}
	ann.click("#copy-play")
	ann.wantText("#copy-play", "Copied")
	ann.fill("#player", "<img src=x>Ann")
	ann.press(kb.Escape)

	bob := open(t, links[0])
	bob.click("#share")
	bob.fill("#player", "B"+strings.Repeat("💣", 20))
	bob.press(kb.Escape)
	bobsName := "B" + strings.Repeat("💣", 15) // 61 bytes; one more would pass 64

	spectator := open(t, links[1])
	spectator.wantText("#counters", "Watching")
	spectator.wantHidden("#flag-mode", "#undo")
	spectator.click(cell(1, 1))
	spectator.wantBoard(untouched)

	ann.click(cell(0, 3))
	bob.wantText("#activity", "<img src=x>Ann opened 0,3")
	bob.click(cell(3, 0))
	bob.rightClick(cell(1, 1))
	ann.wantText("#activity", bobsName+" flagged 1,1")
	ann.click(cell(0, 2))
	bob.wantBoard("E11B/EF1B/1121/BB1E")
	bob.click(cell(0, 1))
	ann.wantText("#result", "You won!")
	bob.wantText("#result", "You won!")
	bob.wantText("#activity", "Ann opened around 0,2") // and not his own last move

	spectator.wantText("#result", "The board is cleared")
	spectator.wantBoard(cleared)
	spectator.click("#open-review")
	spectator.wantText("#review-stats", "<img src=x>Ann", bobsName)
	if got := spectator.links(); len(got) != 1 || got[0] != links[1] {
		t.Errorf("a spectator is offered the links %v", got)
	}
}
