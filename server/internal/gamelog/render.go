package gamelog

import "github.com/minesweeper/minesweeper/engine"

// View renders the whole game.
func (p *Position) View() View {
	return View{
		WatchID:     p.setup.watchID,
		Rows:        p.game.Rows(),
		Cols:        p.game.Cols(),
		Mines:       p.game.Mines(),
		Board:       p.game.Board(),
		Progress:    p.progress(),
		NoGuess:     p.setup.NoGuess,
		Forked:      p.setup.Forked,
		Difficulty:  p.setup.Difficulty,
		Rules:       p.setup.Rules,
		Updated:     p.updated,
		Created:     p.setup.Created,
		FirstReveal: p.setup.Spec.Promise(),
		Start:       p.start,
	}
}

// Reply renders the result that led to p.
func (p *Position) Reply(result Result) Reply {
	if result.includeGame {
		return Reply{Update: p.update(result.base, engine.Rect{}), Outcomes: result.outcomes, Game: new(p.View())}
	}
	return Reply{Update: p.update(result.base, result.Area), Outcomes: result.outcomes}
}

// ReplyBytes estimates the memory that [Position.Reply] takes.
func (p *Position) ReplyBytes(result Result) int { return p.renderBytes(result.Area) }

// renderBytes estimates the memory that it takes to describe p with the cells of area.
func (p *Position) renderBytes(area engine.Rect) int {
	bytes := TextBytes(area.Rows, area.Cols)
	if p.over() {
		bytes = max(bytes, BoardBytes(p.setup.Spec)) // for the summary's 3BV
	}
	return bytes
}

// update returns the change that led here from version base, within area.
func (p *Position) update(base int, area engine.Rect) Update {
	return Update{
		BaseVersion: base,
		Progress:    p.progress(),
		Patch:       p.game.Region(area),
		Corner:      engine.Cell{Row: area.Row, Col: area.Col},
	}
}

// event describes the move that was just played.
func (p *Position) event(move engine.Move, player string, change engine.Change) Event {
	return Event{Update: p.update(p.version-1, change.Area), Move: move, Player: player, Time: p.updated}
}

func (p *Position) progress() Progress {
	return Progress{
		State:         p.game.State(),
		Version:       p.version,
		SafeCellsLeft: p.game.SafeCellsLeft(),
		MinesLeft:     p.game.MinesLeft(),
		LivesLeft:     p.game.LivesLeft(),
		HasLives:      p.setup.Rules.Lives > 0,
		Started:       p.started,
		Summary:       p.summary(),
	}
}

func (p *Position) summary() *Summary {
	if !p.over() {
		return nil
	}
	s := &Summary{TimedOut: p.game.TimedOut()}
	if !p.started.IsZero() {
		s.Duration = p.updated.Sub(p.started)
	}
	if p.withholdsMines() {
		return s
	}
	if p.game.Dealt() {
		s.BBBV = new(p.game.BBBV())
	}
	if p.setup.SecretSeed {
		s.Seed = p.setup.Spec.Seed
	}
	return s
}

// withholdsMines reports whether the rules keep the mines hidden even after the end.
func (p *Position) withholdsMines() bool {
	return p.setup.Rules.KeepMinesHidden && p.game.State() != engine.Won
}
