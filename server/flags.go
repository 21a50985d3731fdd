package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/minesweeper/minesweeper/server/internal/api"
)

type serveCommand struct {
	Listen     string `default:"127.0.0.1:50051" help:"The gRPC address."`
	HTTPListen string `name:"http-listen" placeholder:"ADDRESS" help:"Also serve the Connect protocol and gRPC-Web, and a game for browsers, on this address."`
	NoPage     bool   `help:"Serve no game for browsers on --http-listen, only calls."`
	storeFlags
	Retention time.Duration `default:"720h" help:"How long a new game lives after its last move; 0 keeps games for good."`
	MaxCells  int           `default:"1000000" help:"The largest board."`
	limitFlags

	TLSCert     string   `name:"tls-cert" placeholder:"FILE" help:"The server's certificate, in PEM. Turns TLS on."`
	TLSKey      string   `name:"tls-key" placeholder:"FILE" help:"The certificate's private key."`
	TLSClientCA string   `name:"tls-client-ca" placeholder:"FILE" help:"Accept only clients with a certificate from these authorities."`
	TokenFile   string   `placeholder:"FILE" help:"Accept only calls with one of these bearer tokens, one a line."`
	PublicPlay  bool     `help:"Let Reveal, Play, GetGame, Watch and ReviewGame through without a token."`
	CORSOrigin  []string `name:"cors-origin" placeholder:"ORIGIN" help:"Let pages from this origin, such as https://example.com, call over HTTP. Repeatable."`

	MetricsListen    string        `placeholder:"ADDRESS" help:"Serve /metrics, /healthz and /readyz on this HTTP address."`
	Pprof            bool          `help:"Also serve Go's profiles there, at /debug/pprof/."`
	MaxConnectionAge time.Duration `placeholder:"DURATION" help:"Ask callers to connect anew after this time, so that new replicas get traffic."`
	ShutdownDelay    time.Duration `default:"0s" help:"How long to go on serving, though not ready, after a signal to stop."`
	ShutdownTimeout  time.Duration `default:"10s" help:"The deadline for a graceful stop, after that delay."`
}

// Validate is called by kong.
func (c *serveCommand) Validate() error {
	switch {
	case c.Listen == "":
		return errors.New("--listen is empty; give HOST:PORT")
	case c.Retention < 0:
		return fmt.Errorf("--retention is %v; give 0 or more", c.Retention)
	case c.MaxCells < 1 || c.MaxCells > api.MaxCells:
		return fmt.Errorf("--max-cells is %d; give 1 to %d", c.MaxCells, api.MaxCells)
	case c.MaxConnectionAge < 0:
		return fmt.Errorf("--max-connection-age is %v; give 0 or more", c.MaxConnectionAge)
	case len(c.CORSOrigin) > 0 && c.HTTPListen == "":
		return errors.New("--cors-origin needs --http-listen")
	case c.Pprof && c.MetricsListen == "":
		return errors.New("--pprof needs --metrics-listen")
	case c.ShutdownDelay < 0:
		return fmt.Errorf("--shutdown-delay is %v; give 0 or more", c.ShutdownDelay)
	case c.ShutdownTimeout <= 0:
		return fmt.Errorf("--shutdown-timeout is %v; give more than 0", c.ShutdownTimeout)
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case c.TLSClientCA != "" && c.TLSCert == "":
		return errors.New("--tls-client-ca needs --tls-cert and --tls-key")
	}
	for _, origin := range c.CORSOrigin {
		if !originPattern.MatchString(origin) {
			return fmt.Errorf("--cors-origin is %q; give a scheme and a host, perhaps with a port, but no path or last slash", origin)
		}
	}
	return cmp.Or(c.validateLimits(), c.validateStore())
}

// originPattern matches what a browser sends as its Origin, or * for any.
var originPattern = regexp.MustCompile(`^(\*|null|[a-zA-Z][a-zA-Z0-9+.-]*://[^/?#@\s]+)$`)

// asBrowsersWriteIt leaves out a port that is the default of the origin's scheme.
func asBrowsersWriteIt(origin string) string {
	origin = strings.ToLower(origin)
	switch {
	case strings.HasPrefix(origin, "https://"):
		return strings.TrimSuffix(origin, ":443")
	case strings.HasPrefix(origin, "http://"):
		return strings.TrimSuffix(origin, ":80")
	}
	return origin
}

// A byteSize is written as 1000, 64KB or 256MiB.
type byteSize int

func (s *byteSize) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes > math.MaxInt {
		return fmt.Errorf("%q is not a size such as 256MiB", text)
	}
	*s = byteSize(bytes)
	return nil
}
