package recent

import (
	"slices"
	"testing"
)

func TestUndoGoesBackAcrossForks(t *testing.T) {
	keys := Keys{GameID: "player", OwnerID: "c", ForkedFrom: []Position{{"a", 2}, {"b", 0}}}
	version := int32(1)
	for _, want := range [][]Position{
		{{"a", 2}, {"b", 0}, {"c", 0}},
		{{"a", 1}},
		{{"a", 0}},
		nil,
	} {
		before := slices.Clone(keys.ForkedFrom)
		trail := keys.TrailBefore(version)
		if !slices.Equal(trail, want) || !slices.Equal(keys.ForkedFrom, before) {
			t.Fatalf("from %v, got %v, want %v", keys, trail, want)
		}
		keys, version = Keys{OwnerID: "fork", ForkedFrom: trail}, 0
	}
}
