package draw

import (
	"fmt"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// Status says in one line where a game stands at the given time.
func (t Theme) Status(game *pb.Game, now time.Time) string {
	p := game.GetProgress()
	if p.GetState() != pb.State_STATE_PLAYING {
		line := fmt.Sprintf("%s, version %d", t.Result(game), p.GetVersion())
		if seed := p.GetSummary().GetSeed(); seed != "" {
			line += ", seed " + Escape(seed)
		}
		return line
	}
	line := fmt.Sprintf("playing: %s and %s left", Count(p.GetMinesLeft(), "mine"), Count(p.GetSafeCellsLeft(), "safe cell"))
	if p.LivesLeft != nil {
		line += ", " + Lives(p)
	}
	if game.GetRules().GetTimeLimit() != nil {
		line += ", " + Clock(game, now)
	}
	return fmt.Sprintf("%s, version %d", line, p.GetVersion())
}

// Lives writes how many lives are left, such as "2 lives".
func Lives(p *pb.Progress) string {
	if p.GetLivesLeft() == 1 {
		return "1 life"
	}
	return fmt.Sprintf("%d lives", p.GetLivesLeft())
}

// Clock writes how long a running game has taken, such as "1:05", or with a time
// limit how long it has left, such as "0:25 to go".
func Clock(game *pb.Game, now time.Time) string {
	var elapsed time.Duration
	if start := game.GetProgress().GetStartTime(); start != nil {
		elapsed = max(now.Sub(start.AsTime()), 0) // the server's clock may be ahead
	}
	limit := game.GetRules().GetTimeLimit()
	if limit == nil {
		return clockFace(elapsed)
	}
	left := max(limit.AsDuration()-elapsed, 0)
	return clockFace(left+time.Second-1) + " to go" // rounded up, so that 0:00 is the end
}

// clockFace writes whole seconds as M:SS or H:MM:SS.
func clockFace(d time.Duration) string {
	hours, minutes, seconds := d/time.Hour, d/time.Minute%60, d/time.Second%60
	if hours == 0 {
		return fmt.Sprintf("%d:%02d", minutes, seconds)
	}
	return fmt.Sprintf("%d:%02d:%02d", hours, minutes, seconds)
}

// Result says how a game ended, with its time and 3BV. The rate is given only
// for a win that is no fork, since any other game did not do all the work that 3BV counts.
func (t Theme) Result(game *pb.Game) string {
	p := game.GetProgress()
	line, summary := t.ending(p), p.GetSummary()
	if summary == nil || summary.Bbbv == nil {
		return line
	}
	line += fmt.Sprintf(", 3BV %d", summary.GetBbbv())
	if p.GetState() == pb.State_STATE_WON && !game.GetForked() {
		line += rate(summary.GetBbbv(), summary)
	}
	return line
}

// ending says how and when a game ended, such as "won in 8.00 s with 2 lives left".
func (t Theme) ending(p *pb.Progress) string {
	tone := Bad
	if p.GetState() == pb.State_STATE_WON {
		tone = Good
	}
	line := fmt.Sprintf("%s in %.2f s", t.Paint(tone, enumWord(p.GetState().String())), p.GetSummary().GetDuration().AsDuration().Seconds())
	switch {
	case p.GetSummary().GetTimedOut():
		line += " when the time ran out"
	case p.GetLivesLeft() > 0:
		line += " with " + Lives(p) + " left"
	}
	return line
}

// rate writes 3BV a second as a clause to append, or "" if no time passed.
func rate(bbbv int32, summary *pb.Summary) string {
	seconds := summary.GetDuration().AsDuration().Seconds()
	if seconds <= 0 {
		return ""
	}
	return fmt.Sprintf(", %.2f 3BV/s", float64(bbbv)/seconds)
}
