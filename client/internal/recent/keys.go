package recent

import (
	"cmp"
	"slices"
)

// Keys are what the client knows of a game and the server does not repeat. The zero
// value means that there is no game.
type Keys struct {
	GameID  string `json:"game_id"`  // for another's game, whichever ID was given
	OwnerID string `json:"owner_id"` // empty for another's game
	// ForkedFrom is the trail that leads to the game's version 0: the position at
	// which each of its ancestors was forked, the oldest first.
	ForkedFrom []Position `json:"forked_from,omitempty"`
}

// Position is a version of a game.
type Position struct {
	ID      string `json:"id"`
	Version int32  `json:"version"`
}

// StrongestID returns the ID that allows the most.
func (k Keys) StrongestID() string { return cmp.Or(k.OwnerID, k.GameID) }

// TrailTo returns the trail that ends at a version of the game.
func (k Keys) TrailTo(version int32) []Position {
	return append(slices.Clone(k.ForkedFrom), Position{ID: k.StrongestID(), Version: version})
}

// TrailBefore returns the trail that ends one move before a version of the game. From
// a fork's version 0, it goes back into an ancestor. It is empty if there is no such move.
func (k Keys) TrailBefore(version int32) []Position {
	trail := k.TrailTo(version)
	for i := range slices.Backward(trail) {
		if trail[i].Version > 0 {
			trail[i].Version--
			return trail[:i+1]
		}
	}
	return nil
}
