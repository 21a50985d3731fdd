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

// follow starts the game's stream, which lasts until the game ends or is left.
// It begins at the version on the screen, so that no move arrives without its name.
func (m *model) follow() {
	ctx, stop := context.WithCancel(m.ctx)
	m.stopFollowing = stop
	game := m.gameState
	stream := m.Service.Follow(ctx, &pb.WatchRequest{GameId: m.GameID, FromVersion: new(m.Game.GetProgress().GetVersion())})
	go func() {
		for event, err := range stream {
			m.send(gameMsg{game: game, apply: func() tea.Cmd { return m.onEvent(event, err) }})
		}
	}()
}

func (m *model) onEvent(event minesweeper.Event, err error) tea.Cmd {
	if err != nil {
		m.err = err
		return tea.Quit
	}
	before := m.Game
	m.Game = event.Game
	m.offline = event.Kind == minesweeper.Disconnected
	switch event.Kind {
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
	if update := event.Message.GetUpdate(); update.GetMove() != nil {
		if m.isOwnMove(update) {
			m.serverAhead = time.Until(update.GetTime().AsTime())
		} else {
			m.othersMove = update
		}
	}
	return tea.Batch(m.sendNext(), m.reviewLoss())
}

func (m *model) isOwnMove(update *pb.Update) bool {
	return update.GetPlayer() == m.Player && proto.Equal(update.GetMove(), m.moves.last)
}
