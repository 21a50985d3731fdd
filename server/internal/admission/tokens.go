package admission

import (
	"cmp"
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

const (
	// reloadInterval is how often the token file is read.
	reloadInterval = time.Second
	// rewriteTime is how long a program may take to fill the file after it has emptied it.
	rewriteTime = 100 * time.Millisecond
)

// Tokens is the set of bearer tokens in a file.
type Tokens struct {
	path  string
	valid atomic.Pointer[tokenSet]
	// problem is the last one that was logged, so that each is logged once.
	problem string
}

// A tokenSet holds hashes, so the time of a lookup tells nothing of how near a miss is.
type tokenSet map[[sha256.Size]byte]*token

// A token is shared by the calls that showed it.
type token struct {
	revoked atomic.Bool
}

// LoadTokens reads a file of one token a line, in which a line that starts with # is a
// comment. Its errors never hold a token.
func LoadTokens(path string) (*Tokens, error) {
	set, err := readTokens(path, nil)
	if err != nil {
		return nil, err
	}
	tokens := &Tokens{path: path}
	tokens.valid.Store(&set)
	return tokens, nil
}

// readTokens returns nil if the file cannot be read. Otherwise it returns the tokens of its
// good lines, along with any problem. Those that are in before stay the same objects.
func readTokens(path string, before tokenSet) (set tokenSet, problem error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// The decoder replaces what is malformed, which makes a bad line.
	text, _, _ := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	set = tokenSet{}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || strings.HasPrefix(line, "#"):
		case strings.ContainsFunc(line, func(r rune) bool { return r <= ' ' || r > '~' }):
			problem = cmp.Or(problem, fmt.Errorf("%s, line %d: a token is printable ASCII without spaces, in a file saved as UTF-8", path, i+1))
		default:
			hash := sha256.Sum256([]byte(line))
			set[hash] = cmp.Or(before[hash], &token{})
		}
	}
	if len(set) == 0 {
		problem = cmp.Or(problem, fmt.Errorf("%s is empty but for comments; put one token on each line", path))
	}
	return set, problem
}

// reload makes the file's tokens the valid ones, unless it cannot be read.
func (t *Tokens) reload(log *slog.Logger) {
	before := *t.valid.Load()
	set, problem := readTokens(t.path, before)
	if set != nil && !maps.Equal(set, before) {
		time.Sleep(rewriteTime) // a half-written file must not end anybody's streams
		set, problem = readTokens(t.path, before)
	}
	if set != nil && !maps.Equal(set, before) {
		t.valid.Store(&set)
		for hash, old := range before {
			old.revoked.Store(set[hash] == nil)
		}
		log.Info("reloaded the tokens", "count", len(set))
	}
	if text := fmt.Sprint(problem); text != t.problem {
		t.problem = text
		if problem != nil {
			log.Error("the token file has a problem", "error", problem, "valid", len(*t.valid.Load()))
		}
	}
}

// find returns the valid token that a call's authorization headers hold, if they are exactly
// one bearer token. The nil Tokens has none.
func (t *Tokens) find(headers []string) *token {
	if t == nil || len(headers) != 1 {
		return nil
	}
	scheme, text, _ := strings.Cut(headers[0], " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	return (*t.valid.Load())[sha256.Sum256([]byte(text))]
}
