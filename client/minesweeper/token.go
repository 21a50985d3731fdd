package minesweeper

import (
	"context"
	"errors"
	"net"
	"strings"
)

// ErrTokenInClear is why [Dial] refuses to send a token to another machine without TLS.
var ErrTokenInClear = errors.New("the token would cross the network in the clear; " +
	"use TLS, or allow it with Config.Plaintext (--plaintext)")

// bearerToken implements gRPC's PerRPCCredentials.
type bearerToken struct {
	token    string
	needsTLS bool
}

func (t bearerToken) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + t.token}, nil
}

func (t bearerToken) RequireTransportSecurity() bool { return t.needsTLS }

// isLoopback reports whether a gRPC target can lead only to this machine. It looks
// no name up, since the answer could change before gRPC connects. A target that
// names a DNS server, or another resolver, can lead anywhere.
func isLoopback(target string) bool {
	scheme, rest, _ := strings.Cut(target, ":")
	switch strings.ToLower(scheme) {
	case "unix", "unix-abstract":
		return true
	case "dns", "passthrough":
		target = strings.TrimPrefix(rest, "///")
	}
	if strings.Contains(target, "/") {
		return false
	}
	host, _, err := net.SplitHostPort(target)
	if err != nil {
		host = strings.Trim(target, "[]") // the port may be left out
	}
	return host == "" || strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
