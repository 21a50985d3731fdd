package screen

import (
	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// An outbox sends moves one at a time, each once the board shows the one before.
// However fast the keys come, moves then keep their order, and a second press of
// f takes back the flag of the first.
type outbox struct {
	waiting []wish
	last    *pb.Move // the move that was sent most recently
	sending bool
	awaited int32 // the version that the last move made
}

// A wish is a key or click on a cell. A mark that the cell turns out to have
// already is taken off.
type wish struct {
	action pb.Action
	cell
}

type sentMsg struct {
	*table
	reply *pb.PlayResponse
	err   error
}

// act queues a move on the cell under the cursor.
func (m *model) act(action pb.Action) tea.Cmd {
	switch {
	case m.spectating():
		m.notice = "this is a watch_id, which can only look on"
	case m.over():
		m.notice = "the game is over; n starts another"
	case !m.offline: // a move on a board that may be stale is not worth keeping
		m.moves.waiting = append(m.moves.waiting, wish{action, m.cursor})
	}
	return m.sendNext()
}

func (m *model) sendNext() tea.Cmd {
	box := &m.moves
	if m.over() || m.offline {
		box.waiting = nil
	}
	if len(box.waiting) == 0 || box.sending || m.Game.GetProgress().GetVersion() < box.awaited {
		return nil
	}
	t, id, move := m.table, m.ID, m.resolve(box.waiting[0])
	box.waiting, box.last, box.sending = box.waiting[1:], move, true
	return func() tea.Msg {
		reply, err := m.Service.Play(m.ctx, &pb.PlayRequest{GameId: id, Moves: []*pb.Move{move}, Player: m.Player})
		return sentMsg{t, reply, err}
	}
}

func (t *table) resolve(w wish) *pb.Move {
	shown := t.at(w.cell)
	if w.action == pb.Action_ACTION_FLAG && shown == 'F' || w.action == pb.Action_ACTION_QUESTION && shown == '?' {
		w.action = pb.Action_ACTION_UNMARK
	}
	return &pb.Move{Action: w.action, Row: new(int32(w.row)), Col: new(int32(w.col))}
}

func (msg sentMsg) apply(m *model) tea.Cmd {
	m.moves.sending = false
	if msg.err != nil {
		m.moves.waiting = nil // they may have counted on this one
		m.complain(msg.err)
		return nil
	}
	m.moves.awaited = msg.reply.GetUpdate().GetProgress().GetVersion()
	for _, outcome := range msg.reply.GetOutcomes() {
		if why := draw.NoEffect(outcome); why != "" {
			m.notice = why
		}
	}
	return m.sendNext()
}
