package admission

import (
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// reloadInterval is how often the token file is read.
const reloadInterval = time.Second

// Tokens is the set of bearer tokens in a file. The nil Tokens accepts every call.
type Tokens struct {
	path string
	good atomic.Pointer[tokenSet]
	// problem is the last error that was logged, so that each is logged once.
	problem string
}

// A tokenSet holds hashes, so the time of a lookup tells nothing of how near a miss is.
type tokenSet map[[sha256.Size]byte]struct{}

// LoadTokens reads a file of one token a line, in which a line that starts with # is a
// comment. Its errors never hold a token.
func LoadTokens(path string) (*Tokens, error) {
	set, err := readTokens(path)
	if err != nil {
		return nil, err
	}
	tokens := &Tokens{path: path}
	tokens.good.Store(&set)
	return tokens, nil
}

func readTokens(path string) (tokenSet, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	set := tokenSet{}
	for i, line := range strings.Split(text, "\n") {
		token := strings.TrimSpace(line)
		if token == "" || strings.HasPrefix(token, "#") {
			continue
		}
		if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return nil, fmt.Errorf("%s, line %d: a token is printable ASCII without spaces, in a file saved as UTF-8", path, i+1)
		}
		set[sha256.Sum256([]byte(token))] = struct{}{}
	}
	if len(set) == 0 {
		return nil, fmt.Errorf("%s is empty but for comments; put one token on each line", path)
	}
	return set, nil
}

// reload reads the file again, and keeps the last good set if it is broken.
func (t *Tokens) reload(log *slog.Logger) {
	if t == nil {
		return
	}
	set, err := readTokens(t.path)
	if err != nil {
		if err.Error() != t.problem {
			log.Error("keeping the last good tokens", "error", err)
		}
		t.problem = err.Error()
		return
	}
	t.problem = ""
	if before := t.good.Swap(&set); !maps.Equal(*before, set) {
		log.Info("reloaded the tokens", "count", len(set))
	}
}

// accept reports whether a call's authorization headers are exactly one bearer token of
// the set.
func (t *Tokens) accept(headers []string) bool {
	if t == nil {
		return true
	}
	if len(headers) != 1 {
		return false
	}
	scheme, token, _ := strings.Cut(headers[0], " ")
	_, known := (*t.good.Load())[sha256.Sum256([]byte(token))]
	return known && strings.EqualFold(scheme, "Bearer")
}
