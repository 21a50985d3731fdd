package screen

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"github.com/minesweeper/minesweeper/client/internal/draw"
	"github.com/minesweeper/minesweeper/client/minesweeper"
	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// A moveQueue sends moves one at a time, each once the board shows the one before.
// However fast the keys come, moves then keep their order, and a second press of
// f takes back the flag of the first.
type moveQueue struct {
	waiting []func() tea.Cmd // each sends a move, or leaves for another game
	last    *pb.Move         // the move that was sent most recently
	sending bool
	awaited int32 // the version that the last move made
}

// act queues a move on the cell under the cursor. A reveal becomes a chord if the
// player can see a number there, as in other Minesweepers.
func (m *model) act(action pb.Action) tea.Cmd {
	if m.spectating() {
		m.notice = "this is a watch_id, which can only look on"
		return nil
	}
	if action == pb.Action_ACTION_REVEAL && draw.IsNumber(m.at(m.cursor)) {
		action = pb.Action_ACTION_CHORD
	}
	target := m.cursor
	return m.enqueue(func() tea.Cmd { return m.play(action, target) })
}

func (m *model) enqueue(send func() tea.Cmd) tea.Cmd {
	m.moves.waiting = append(m.moves.waiting, send)
	return m.sendNext()
}

func (m *model) sendNext() tea.Cmd {
	queue := &m.moves
	if m.offline {
		queue.waiting = nil // a move on a board that may be stale is not worth keeping
	}
	if len(queue.waiting) == 0 || queue.sending || m.Game.GetProgress().GetVersion() < queue.awaited {
		return nil
	}
	next := queue.waiting[0]
	queue.waiting = queue.waiting[1:]
	return next()
}

// play sends a move. A mark that the cell turns out to have already is taken off.
func (m *model) play(action pb.Action, target cell) tea.Cmd {
	if m.over() {
		m.notice = "the game is over; u takes a move back, and n starts another"
		return m.sendNext()
	}
	shown := m.at(target)
	if action == pb.Action_ACTION_FLAG && shown == 'F' || action == pb.Action_ACTION_QUESTION && shown == '?' {
		action = pb.Action_ACTION_UNMARK
	}
	m.moves.last = &pb.Move{Action: action, Row: new(int32(target.row)), Col: new(int32(target.col))}
	m.moves.sending = true
	request := &pb.PlayRequest{GameId: m.GameID, Moves: []*pb.Move{m.moves.last}, Player: m.Player}
	return call(m, func() (*pb.PlayResponse, error) { return m.Service.Play(m.ctx, request) }, m.onPlayed)
}

// onFailure drops the moves that are waiting, since they may have counted on the one that failed.
func (m *model) onFailure(err error) tea.Cmd {
	m.moves.sending, m.moves.waiting = false, nil
	// The stream is about to show how the game ended, which says it better.
	if minesweeper.Reason(err) != pb.ErrorReason_ERROR_REASON_GAME_OVER {
		m.showError(err)
	}
	return nil
}

func (m *model) onPlayed(reply *pb.PlayResponse, err error) tea.Cmd {
	if err != nil {
		return m.onFailure(err)
	}
	m.moves.sending = false
	m.moves.awaited = reply.GetUpdate().GetProgress().GetVersion()
	m.notice = cmp.Or(draw.NoEffect(reply.GetOutcomes()...), m.notice)
	return m.sendNext()
}
