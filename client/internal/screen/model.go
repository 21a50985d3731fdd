package screen

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// model is touched only by Bubble Tea's loop. Commands run beside it, so they take
// copies of what they need and answer with a message.
type model struct {
	Options
	*table
	ctx           context.Context
	width, height int
	now           time.Time
	err           error // why the screen closed, unless the player quit
}

// A table is everything that belongs to one game. An answer that names another
// table than the model's is for a game that was left, and is dropped.
type table struct {
	Seat
	events  chan eventMsg
	leave   context.CancelFunc
	offline bool
	moves   outbox

	cursor cell
	corner cell // the top left cell in view

	odds   *draw.Odds // nil unless a hint is showing
	theirs *pb.Update // the latest move by someone else
	notice string     // plain; stays until the next key or click
}

type cell struct{ row, col int }

type tickMsg time.Time

func newModel(ctx context.Context, seat Seat, options Options) *model {
	return &model{Options: options, table: newTable(seat), ctx: ctx, width: 80, height: 24, now: time.Now()}
}

func newTable(seat Seat) *table {
	return &table{Seat: seat, cursor: cell{int(seat.Game.GetRows() / 2), int(seat.Game.GetCols() / 2)}}
}

func (m *model) Init() tea.Cmd {
	m.centre()
	return tea.Batch(m.follow(), tick())
}

// tick comes often enough for the clock not to be seen to stumble.
func tick() tea.Cmd {
	return tea.Tick(time.Second/5, func(now time.Time) tea.Msg { return tickMsg(now) })
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := m.handle(msg)
	m.scrollTo(m.cursor)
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
	case tea.KeyPressMsg:
		return m.press(msg.String())
	case tea.MouseClickMsg:
		return m.click(tea.Mouse(msg))
	case tea.MouseWheelMsg:
		m.wheel(msg.Button)
	case answer:
		if msg.about() == m.table {
			return msg.apply(m)
		}
	}
	return nil
}

// An answer is a message from the service about one table.
type answer interface {
	about() *table
	apply(m *model) tea.Cmd
}

// A table is embedded in each answer to name itself.
func (t *table) about() *table { return t }

// at returns the character of a cell, or 0 if the board has no such cell.
func (t *table) at(c cell) byte {
	board := t.Game.GetBoard()
	if c.row >= len(board) || c.col >= len(board[c.row]) {
		return 0
	}
	return board[c.row][c.col]
}

func (m *model) complain(err error) { m.notice = draw.Plain(m.Explain(err)) }
