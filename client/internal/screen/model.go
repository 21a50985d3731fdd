package screen

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// model is touched only by Bubble Tea's loop. Commands run beside it, so they take
// copies of what they need and return a message.
type model struct {
	Options
	*gameState
	send          func(tea.Msg) // hands a message to the loop, from any goroutine
	ctx           context.Context
	width, height int
	now           time.Time
	serverAhead   time.Duration // how far the server's clock is ahead of ours, as of our last move
	unfinished    []string      // the IDs of running games that were left for new ones
	err           error         // why the screen closed, unless the player quit
}

// A gameState is everything that belongs to one game. A message for another
// gameState than the model's is about a game that was left, and is dropped.
type gameState struct {
	GameRef
	stopFollowing context.CancelFunc
	opened        bool // the stream has sent its first snapshot
	offline       bool
	moves         moveQueue

	confirming bool // the screen is asking whether to leave for a new game

	cursor cell
	corner cell // the top left cell in view

	lesson     *lesson    // nil unless one is showing
	othersMove *pb.Update // the latest move by someone else
	notice     string     // escaped; stays until the next key or click
}

type tickMsg time.Time

func newModel(ctx context.Context, ref GameRef, options Options) *model {
	return &model{Options: options, gameState: newGameState(ref), ctx: ctx, width: 80, height: 24, now: time.Now()}
}

func newGameState(ref GameRef) *gameState {
	return &gameState{GameRef: ref, cursor: cell{int(ref.Game.GetRows() / 2), int(ref.Game.GetCols() / 2)}}
}

func (m *model) Init() tea.Cmd {
	m.centre()
	m.follow()
	return tick()
}

// tick redraws several times a second, so that the clock never seems to skip.
func tick() tea.Cmd {
	return tea.Tick(time.Second/5, func(now time.Time) tea.Msg { return tickMsg(now) })
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.handle(msg)
	if m.lesson == nil {
		m.scrollTo(m.cursor)
	} else {
		m.scrollTo(m.corner) // a lesson may be about cells far from the cursor
	}
	return m, cmd
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tickMsg:
		m.now = time.Time(msg)
		return tick()
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.centre()
		m.scrollToStep()
	case tea.KeyPressMsg:
		return m.press(msg.String())
	case tea.MouseClickMsg:
		return m.click(tea.Mouse(msg))
	case tea.MouseWheelMsg:
		m.wheel(msg.Button)
	case gameMsg:
		if msg.game == m.gameState {
			return msg.apply()
		}
	}
	return nil
}

// A gameMsg is a reply or an event about one game.
type gameMsg struct {
	game  *gameState
	apply func() tea.Cmd
}

// call returns the command that does work beside the loop, and then hands its result to apply in the loop.
func call[T any](m *model, work func() (T, error), apply func(T, error) tea.Cmd) tea.Cmd {
	game := m.gameState
	return func() tea.Msg {
		result, err := work()
		return gameMsg{game: game, apply: func() tea.Cmd { return apply(result, err) }}
	}
}

func (g *gameState) at(c cell) byte { return draw.At(g.Game.GetBoard(), c.row, c.col) }

func (g *gameState) isHidden(c cell) bool { return !draw.IsOpen(g.at(c)) && g.at(c) != 'X' }

func (m *model) showError(err error) { m.notice = draw.Escape(m.Explain(err)) }
