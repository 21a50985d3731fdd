package screen

import (
	tea "charm.land/bubbletea/v2"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
)

// longStep is how many cells a shifted direction key moves.
const longStep = 10

var steps = map[string]cell{
	"up": {-1, 0}, "k": {-1, 0}, "shift+up": {-longStep, 0}, "K": {-longStep, 0}, "pgup": {-longStep, 0},
	"down": {1, 0}, "j": {1, 0}, "shift+down": {longStep, 0}, "J": {longStep, 0}, "pgdown": {longStep, 0},
	"left": {0, -1}, "h": {0, -1}, "shift+left": {0, -longStep}, "H": {0, -longStep},
	"right": {0, 1}, "l": {0, 1}, "shift+right": {0, longStep}, "L": {0, longStep},
}

var buttons = map[tea.MouseButton]pb.Action{
	tea.MouseLeft:   pb.Action_ACTION_REVEAL,
	tea.MouseRight:  pb.Action_ACTION_FLAG,
	tea.MouseMiddle: pb.Action_ACTION_CHORD,
}

var wheelSteps = map[tea.MouseButton]cell{
	tea.MouseWheelUp: {-3, 0}, tea.MouseWheelDown: {3, 0},
	tea.MouseWheelLeft: {0, -3}, tea.MouseWheelRight: {0, 3},
}

func (m *model) press(key string) tea.Cmd {
	asked := m.confirming
	m.notice, m.confirming = "", false
	switch {
	case key == "q" || key == "ctrl+c":
		return tea.Quit
	case key == "n" && m.over(), asked && (key == "y" || key == "Y"):
		return m.leave(m.NextGame)
	case asked: // any other key means no
		return nil
	}
	switch key {
	case "space", "enter":
		return m.act(pb.Action_ACTION_REVEAL)
	case "f":
		return m.act(pb.Action_ACTION_FLAG)
	case "?":
		return m.act(pb.Action_ACTION_QUESTION)
	case "c":
		return m.act(pb.Action_ACTION_CHORD)
	case "i":
		return m.nextHint()
	case "esc":
		m.lesson = nil
	case "u":
		return m.leave(m.Undo)
	case "n":
		m.confirming = true
	case "ctrl+z":
		return tea.Suspend
	}
	if step, ok := steps[key]; ok {
		m.moveTo(m.cursor.plus(step))
	}
	return nil
}

func (m *model) click(mouse tea.Mouse) tea.Cmd {
	if m.confirming {
		m.confirming = false
		return nil
	}
	action, isButton := buttons[mouse.Button]
	target, onBoard := m.cellAt(mouse.X, mouse.Y)
	if !isButton || !onBoard {
		return nil
	}
	m.notice, m.cursor = "", target
	return m.act(action)
}

// wheel scrolls the view, and takes the cursor along.
func (m *model) wheel(button tea.MouseButton) {
	m.corner = m.corner.plus(wheelSteps[button])
	m.moveTo(m.cursor.plus(wheelSteps[button]))
}
