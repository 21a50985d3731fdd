package games

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"strings"

	"github.com/minesweeper/minesweeper/server/internal/store"
)

// Role is what an ID allows. Each allows all that the ones before it do.
type Role uint8

// The roles.
const (
	Watcher Role = iota // reads the game
	Player              // also moves
	Owner               // also deletes it
)

// String returns the name of the role's ID.
func (r Role) String() string { return [...]string{"watch_id", "game_id", "owner_id"}[r] }

// ID is a key to a game. An owner's is random or a one-way hash of an owner_secret, and
// each weaker one is a hash of the one above it. Stored games depend on these hashes:
// they never change.
type ID struct {
	Role   Role
	secret [16]byte
}

// An ID's text is the first letter of its role's name, then its secret in base 32.
const idLength = 1 + 26

var idEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// OwnerID returns the ID that an owner_secret gives, or a random one if there is none.
func OwnerID(ownerSecret string) ID {
	id := ID{Role: Owner}
	if ownerSecret == "" {
		_, _ = rand.Read(id.secret[:]) // it never fails
		return id
	}
	sum := sha256.Sum256([]byte("minesweeper owner_secret\x00" + ownerSecret))
	id.secret = [16]byte(sum[:])
	return id
}

// ParseID reads what [ID.Text] returned. Any other text names no game, and gives
// [ErrNotFound].
func ParseID(text string) (ID, error) {
	if len(text) != idLength {
		return ID{}, ErrNotFound
	}
	id := ID{Role: Role(max(0, strings.IndexByte("wgo", text[0])))}
	_, err := idEncoding.Decode(id.secret[:], []byte(text[1:]))
	// The decoder ignores the spare bits of the last letter; the comparison does not.
	if err != nil || id.Text() != text {
		return ID{}, ErrNotFound
	}
	return id, nil
}

// Text returns the ID as callers hold it. It is not called String, so that a
// format verb does not put it in a log.
func (id ID) Text() string {
	text := [idLength]byte{id.Role.String()[0]}
	idEncoding.Encode(text[1:], id.secret[:])
	return string(text[:])
}

// As returns the same game's ID for a role that is no stronger.
func (id ID) As(role Role) ID {
	for id.Role > role {
		input := [1 + len(id.secret)]byte{byte(id.Role)}
		copy(input[1:], id.secret[:])
		sum := sha256.Sum256(input[:])
		id = ID{Role: id.Role - 1, secret: [16]byte(sum[:])}
	}
	return id
}

func (id ID) key() store.Key { return id.As(Watcher).secret }

// WatchID returns the watch_id of the game with the given key.
func WatchID(key store.Key) string { return ID{Role: Watcher, secret: key}.Text() }
