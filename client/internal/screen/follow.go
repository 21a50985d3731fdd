package screen

import (
	"context"

	tea "charm.land/bubbletea/v2"
	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type eventMsg struct {
	*table
	event minesweeper.Event
	err   error
}

// follow starts the table's stream, which lasts until the game ends or is left.
// It begins at the version on the screen, so that no move arrives without its name.
func (m *model) follow() tea.Cmd {
	ctx, leave := context.WithCancel(m.ctx)
	t, events := m.table, make(chan eventMsg)
	t.events, t.leave = events, leave
	stream := m.Service.Follow(ctx, &pb.WatchRequest{GameId: t.ID, FromVersion: new(t.Game.GetProgress().GetVersion())})
	go func() {
		defer close(events)
		for event, err := range stream {
			select {
			case events <- eventMsg{t, event, err}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return t.nextEvent
}

// nextEvent is the command that waits for one event. Only one runs at a time,
// which keeps events in order.
func (t *table) nextEvent() tea.Msg {
	if msg, ok := <-t.events; ok {
		return msg
	}
	return nil
}

func (msg eventMsg) apply(m *model) tea.Cmd {
	if msg.err != nil {
		m.err = msg.err
		return tea.Quit
	}
	before := m.Game.GetProgress()
	m.Game, m.offline = msg.event.Game, msg.event.Kind == minesweeper.Disconnected
	// Marks do not change the odds, so a hint outlives them.
	if m.over() || m.Game.GetProgress().GetSafeCellsLeft() != before.GetSafeCellsLeft() {
		m.odds = nil
	}
	if update := msg.event.Message.GetUpdate(); update != nil && !m.isMine(update) {
		m.theirs = update
	}
	return tea.Batch(m.nextEvent, m.sendNext())
}

func (m *model) isMine(update *pb.Update) bool {
	return update.GetPlayer() == m.Player && proto.Equal(update.GetMove(), m.moves.last)
}
