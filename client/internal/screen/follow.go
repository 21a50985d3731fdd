package screen

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"
	"google.golang.org/protobuf/proto"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

type eventMsg struct {
	*gameState
	event minesweeper.Event
	err   error
}

// follow starts the game's stream, which lasts until the game ends or is left.
// It begins at the version on the screen, so that no move arrives without its name.
func (m *model) follow() tea.Cmd {
	ctx, stopFollowing := context.WithCancel(m.ctx)
	g, events := m.gameState, make(chan eventMsg)
	g.events, g.stopFollowing = events, stopFollowing
	stream := m.Service.Follow(ctx, &pb.WatchRequest{GameId: g.GameID, FromVersion: new(g.Game.GetProgress().GetVersion())})
	go func() {
		defer close(events)
		for event, err := range stream {
			select {
			case events <- eventMsg{gameState: g, event: event, err: err}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return g.nextEvent
}

// nextEvent is the command that waits for one event. Only one runs at a time,
// which keeps events in order.
func (g *gameState) nextEvent() tea.Msg {
	if msg, ok := <-g.events; ok {
		return msg
	}
	return nil
}

func (msg eventMsg) apply(m *model) tea.Cmd {
	if msg.err != nil {
		m.err = msg.err
		return tea.Quit
	}
	before := m.Game
	m.Game = msg.event.Game
	m.offline = msg.event.Kind == minesweeper.Disconnected
	switch msg.event.Kind {
	case minesweeper.Reconnected:
		m.moves.awaited = 0 // that version may never come
	case minesweeper.Opened:
		if m.opened {
			m.lesson, m.othersMove, m.notice = nil, nil, draw.HistoryChanged
		}
		m.opened = true
	}
	if m.over() || !sameOdds(before, m.Game) {
		m.lesson = nil
	}
	if update := msg.event.Message.GetUpdate(); update.GetMove() != nil {
		if m.isOwnMove(update) {
			m.serverAhead = time.Until(update.GetTime().AsTime())
		} else {
			m.othersMove = update
		}
	}
	return tea.Batch(m.nextEvent, m.sendNext(), m.reviewLoss())
}

func (m *model) isOwnMove(update *pb.Update) bool {
	return update.GetPlayer() == m.Player && proto.Equal(update.GetMove(), m.moves.last)
}
