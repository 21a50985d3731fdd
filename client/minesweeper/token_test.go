package minesweeper

import (
	"crypto/tls"
	"errors"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// tryDial reaches nothing, since a client connects only at its first call.
func tryDial(target string, config Config, options ...grpc.DialOption) error {
	client, err := Dial(target, config, options...)
	if err != nil {
		return err
	}
	return client.Close()
}

func TestATokenTravelsInTheClearOnlyToLoopback(t *testing.T) {
	for _, target := range []string{
		"127.0.0.1:1", "127.8.9.10:1", "127.0.0.1", "[::1]:1", "[::1]", "::1", "[::ffff:127.0.0.1]:1",
		"localhost:1", "LocalHost:1", "localhost", ":1",
		"dns:///localhost:1", "dns:127.0.0.1:1", "DNS:///[::1]:1", "passthrough:///127.0.0.1:1",
		"unix:socket", "unix:///run/socket", "unix-abstract:socket",
	} {
		if err := tryDial(target, Config{Token: "secret"}); err != nil {
			t.Errorf("%s: %v", target, err)
		}
	}
	for _, target := range []string{
		"192.0.2.1:1", "192.0.2.1", "[2001:db8::1]:1", "2001:db8::1", "0.0.0.0:1", "games.invalid:1", "games.invalid",
		"localhost.invalid:1", "127.0.0.1.invalid:1", "localhost@games.invalid:1", "unix.invalid:1",
		"dns:///games.invalid:1", "dns:games.invalid:1", "dns://127.0.0.1:53/games.invalid:1", "dns://192.0.2.1/localhost:1",
		"passthrough:///192.0.2.1:1", "passthrough://localhost/192.0.2.1:1", "passthrough://localhost:1/games.invalid",
		"xds:///localhost:1", "localhost:///games.invalid",
	} {
		err := tryDial(target, Config{Token: "secret"})
		if !errors.Is(err, ErrTokenInClear) || !strings.Contains(err.Error(), "--plaintext") {
			t.Errorf("%s: got %v, want a refusal that names --plaintext", target, err)
		}
		for _, config := range []Config{{}, {Token: "secret", Plaintext: true}, {Token: "secret", TLS: &tls.Config{}}} {
			if err := tryDial(target, config); err != nil {
				t.Errorf("%s with %+v: %v", target, config, err)
			}
		}
	}
}

func TestTheTokenGoesByTheTransportInForce(t *testing.T) {
	const target = "games.invalid:1"
	must(t, tryDial(target, Config{Token: "secret"}, grpc.WithTransportCredentials(credentials.NewTLS(nil))))
	err := tryDial(target, Config{Token: "secret", TLS: &tls.Config{}}, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err == nil {
		t.Error("an option turned TLS off under the token")
	}
}

func TestATokenThatCannotBeSentIsRefused(t *testing.T) {
	if err := tryDial("localhost:1", Config{Token: "secret\n"}); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want an error without the token", err)
	}
}
