package web_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

func places(cells []*pb.Cell) string {
	var words []string
	for _, cell := range cells {
		words = append(words, fmt.Sprintf("%d,%d", cell.GetRow(), cell.GetCol()))
	}
	return strings.Join(words, " ")
}

func TestHintsAndOdds(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	game := s.deal(layout, nil)
	s.Move(game.GameId, "reveal 0,3; reveal 3,0")
	proof, err := s.Explain(t.Context(), &pb.ExplainRequest{Board: strings.Split(bothOpen, "/"), Mines: game.Game.Mines})
	must(t, err)
	if len(proof.Steps) < 2 {
		t.Fatalf("the test needs a longer proof than %v", proof)
	}
	p := open(t, s.link(game.GameId))

	for i, step := range proof.Steps {
		p.click("#ask-hint")
		p.wantText("#hint", fmt.Sprintf("step %d of %d", i+1, len(proof.Steps)), step.Text)
		p.wantMarked("clue", places(step.Numbers))
		named := regexp.MustCompile(`\d+,\d+`).FindAllString(step.Text, -1)
		p.want(strings.Join(named, " "), `[...document.querySelectorAll("#hint .place")].map(chip => chip.textContent).join(" ")`)
	}
	p.rightClick(cell(1, 1))
	safe := proof.Steps[len(proof.Steps)-1].Safe
	p.wantMarked("proved safe", places(safe)) // a flag leaves the hint, and a reveal ends it
	p.click(cell(int(safe[0].GetRow()), int(safe[0].GetCol())))
	p.wantHidden("#hint")
	p.wantMarked("clue", "")

	const odds = `[...document.querySelectorAll("[data-odds]")].map(cell => cell.ariaLabel).join("; ")`
	p.visit(s.link(s.deal("1MEM/EEEE", nil).GameId))
	p.wantBoard("1EEE/EEEE")
	p.click("#show-odds")
	p.want("0,1: hidden, 33% risk; 1,0: hidden, 33% risk; 1,1: hidden, 33% risk", odds)
	p.wantText("#odds-legend", "25%")
	p.click(cell(1, 0))
	p.want("0,1: hidden, 50% risk; 1,1: hidden, 50% risk", odds)
	p.click("#show-odds")
	p.want("", odds)
	p.click("#ask-hint")
	p.wantText("#hint", "A guess is needed", "with a risk of")
}

func TestAReviewShowsEachGuessOnItsBoard(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	game := s.deal(layout, nil)
	s.Move(game.GameId, "reveal 0,3; reveal 3,2; reveal 3,0; reveal 1,1")
	p := open(t, s.link(game.GameId))
	p.wantText("#result", "Game over", "That was a proved mine", "0,1 was proved safe")
	p.wantMarked("proved safe", "0,1")
	end := p.board()

	p.click("#open-review")
	p.wantText("#review", "1 of 3: A forced guess, as safe as any", "The move at 0,3", "13%", "3BV", "ZiNi")
	p.wantBoard(untouched)
	p.wantMarked("guess", "0,3")
	p.click("#review-next")
	p.wantText("#review", "2 of 3: A needless guess")
	p.wantBoard(topOpen)
	p.press("]")
	p.wantText("#review", "3 of 3: A proved mine", "hit a mine")
	p.wantBoard(bothOpen)
	p.wantText("#review-reason", "safe")
	p.press(kb.Escape)
	p.wantBoard(end)

	p.press("r")
	p.wantBoard(bothOpen)
	p.click("#review-retry")
	p.wantHidden("#review")
	p.click(cell(0, 1))
	p.wantBoard("E11B/EE1B/1121/BB1E")
}

func TestUndoGoesBackAcrossForks(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	game := s.deal(layout, nil)
	s.Move(game.GameId, "reveal 0,3; reveal 3,0")
	p := open(t, s.link(game.GameId))
	p.want("true", "undo.disabled") // only its owner may fork a game that goes on

	p.click(cell(1, 1))
	p.click("#result-undo")
	p.wantBoard(bothOpen)
	p.rightClick(cell(3, 3))
	p.click(cell(0, 0))
	p.wantBoard("1E1B/EE1B/1121/BB1F")
	p.reload()
	p.press("uuu")
	p.wantBoard(topOpen)
	p.press("u")
	p.wantBoard(untouched)
	p.want("true", "undo.disabled")
}

func TestAPunishedGuessShowsTheSafeCell(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	game := s.deal(layout, &pb.Rules{ForgiveForcedGuesses: true, PunishNeedlessGuesses: true})
	s.Move(game.GameId, "reveal 0,3")
	p := open(t, s.link(game.GameId))
	p.click(cell(3, 2)) // safe as dealt, but not proved so
	p.wantText("#result", "a needless guess", "50%", "The rules punished it")
	review, err := s.ReviewGame(t.Context(), &pb.ReviewGameRequest{GameId: game.GameId})
	must(t, err)
	safe := places([]*pb.Cell{review.Guesses[len(review.Guesses)-1].SafeCell})
	p.wantText("#result", safe+" was proved safe")
	p.wantMarked("proved safe", safe)

	p.click("#new-game")
	p.click("[value=fair]")
	p.click("#start")
	p.wantText("#title", "Beginner · Fair")
}

func TestAMakersLinksHoldNoOwnerID(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	p := newTab(t)
	p.inject(`Object.defineProperty(window, "localStorage", {get() { throw new Error("blocked") }})`)
	p.visit(s.url)
	id := p.gameID()
	if got := p.links()[0]; got != s.link(id) || !strings.HasPrefix(id, "g") {
		t.Errorf("the link to play is %s, and the address holds %s", got, id)
	}

	// The page still has the owner_id, also without storage: undo needs it.
	p.press(kb.Escape)
	p.click(cell(4, 4))
	p.click("#undo")
	p.want("true", "location.hash !== %q && location.hash.startsWith('#g')", "#"+id)
}
