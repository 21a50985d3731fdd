package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/grpc"

	"github.com/minesweeper/minesweeper/client/minesweeper"
)

// newSession makes the client for the server that the flags name. It sends nothing yet,
// and lasts as long as the program.
func newSession(flags globalFlags) (*session, error) {
	addr := flags.Addr
	if (flags.TLSCert == "") != (flags.TLSKey == "") {
		return nil, usageError("--tls-cert and --tls-key must be used together")
	}
	if addr == "" || strings.HasPrefix(addr, "http://") || strings.HasPrefix(addr, "https://") {
		return nil, usageError(fmt.Sprintf("--addr is HOST:PORT, not %q", addr))
	}
	tlsConfig, err := flags.tlsConfig()
	if err != nil {
		return nil, err
	}
	token, err := flags.token()
	if err != nil {
		return nil, fmt.Errorf("--token-file: %w", err)
	}
	config := minesweeper.Config{TLS: tlsConfig, Token: token, Plaintext: flags.Plaintext}
	client, err := minesweeper.Dial(addr, config, grpc.WithUnaryInterceptor(withTimeout))
	if errors.Is(err, minesweeper.ErrTokenInClear) {
		return nil, fmt.Errorf("the token would travel to %s in the clear; pass --tls, or --plaintext if the network is safe", addr)
	}
	if err != nil {
		return nil, fmt.Errorf("--addr: %q is not an address; give HOST:PORT", addr)
	}
	return &session{flags: flags, client: client}, nil
}

// withTimeout keeps a command from waiting for ever on a server that never answers.
func withTimeout(
	ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, send grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return send(ctx, method, request, reply, conn, options...)
}

func (f globalFlags) usesTLS() bool { return f.TLS || f.TLSCA != "" || f.TLSCert != "" }

// tlsConfig returns nil if the flags do not ask for TLS.
func (f globalFlags) tlsConfig() (*tls.Config, error) {
	if !f.usesTLS() {
		return nil, nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if f.TLSCA != "" {
		pem, err := os.ReadFile(f.TLSCA)
		if err != nil {
			return nil, fmt.Errorf("--tls-ca: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--tls-ca: %s holds no PEM certificate", f.TLSCA)
		}
	}
	if f.TLSCert != "" {
		pair, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// token returns the first token in --token-file, which has one a line, or "" if
// there is no such flag.
func (f globalFlags) token() (string, error) {
	if f.TokenFile == "" {
		return "", nil
	}
	data, err := os.ReadFile(f.TokenFile)
	if err != nil {
		return "", err
	}
	text, _, _ := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data)) // bad bytes become U+FFFD
	for line := range strings.Lines(text) {
		token := strings.TrimSpace(line)
		if token == "" || token[0] == '#' {
			continue
		}
		if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
			return "", fmt.Errorf("the token in %s is not printable ASCII; check it, and save the file as UTF-8", f.TokenFile)
		}
		return token, nil
	}
	return "", fmt.Errorf("%s holds no token", f.TokenFile)
}
