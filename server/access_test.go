package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// An identity is a self-signed certificate for loopback, and its key, in PEM.
type identity string

func newIdentity(t *testing.T) identity {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	self := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	signed, err := x509.CreateCertificate(rand.Reader, self, self, key.Public(), key)
	must(t, err)
	secret, err := x509.MarshalECPrivateKey(key)
	must(t, err)
	return identity(append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: secret})...))
}

// clientTLS trusts one identity, and shows another or none.
func clientTLS(trusted, own identity) *tls.Config {
	config := &tls.Config{RootCAs: x509.NewCertPool()}
	config.RootCAs.AppendCertsFromPEM([]byte(trusted))
	if pair, err := tls.X509KeyPair([]byte(own), []byte(own)); err == nil {
		config.Certificates = []tls.Certificate{pair}
	}
	return config
}

// reaches reports whether a new connection gets an answer.
func reaches(t *testing.T, server *servertest.Server, trusted, own identity) bool {
	conn := servertest.Dial(t, server.Addr, grpc.WithTransportCredentials(credentials.NewTLS(clientTLS(trusted, own))))
	defer func() { _ = conn.Close() }()
	return errOf(servertest.Over(t, conn).NewGame(t.Context(), &pb.NewGameRequest{})) == nil
}

func TestTLSFollowsItsFiles(t *testing.T) {
	t.Parallel()
	first, second := newIdentity(t), newIdentity(t)
	file := writeFile(t, filepath.Join(t.TempDir(), "server.pem"), string(first))
	server := servertest.Start(t, "--tls-cert", file, "--tls-key", file)
	wantEqual(t, "TLS works", reaches(t, server, first, ""), true)
	wantVerdict(t, errOf(servertest.Connect(t, server.Addr).NewGame(t.Context(), &pb.NewGameRequest{})), "Unavailable")

	writeFile(t, file, string(second[:len(second)/2]))
	wantEqual(t, "the last good certificate is kept", reaches(t, server, first, ""), true)
	wantText(t, server.Log(), "keeping the last good")

	writeFile(t, file, string(second))
	wantEqual(t, "the new certificate is used", reaches(t, server, second, ""), true)
	wantEqual(t, "the old certificate is used", reaches(t, server, first, ""), false)
}

func TestMutualTLS(t *testing.T) {
	t.Parallel()
	own, ann, bob := newIdentity(t), newIdentity(t), newIdentity(t)
	file := writeFile(t, filepath.Join(t.TempDir(), "server.pem"), string(own))
	clients := writeFile(t, filepath.Join(t.TempDir(), "clients.pem"), string(ann))
	server := servertest.Start(t, "--tls-cert", file, "--tls-key", file, "--tls-client-ca", clients)
	admitted := func() [3]bool {
		return [...]bool{reaches(t, server, own, ann), reaches(t, server, own, bob), reaches(t, server, own, "")}
	}
	wantEqual(t, "ann, bob and nobody are let in", admitted(), [...]bool{true, false, false})
	writeFile(t, clients, string(bob))
	wantEqual(t, "after a change of authority", admitted(), [...]bool{false, true, false})
}

func TestOnlyHealthNeedsNoToken(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "--token-file", writeFile(t, filepath.Join(t.TempDir(), "tokens"), "\ufefffirst\r\n\nsecond"))
	conn := servertest.Dial(t, server.Addr)
	c := servertest.Over(t, conn)
	const refused = "Unauthenticated BAD_TOKEN"
	for header, want := range map[string]string{
		"Bearer first": "OK", "bearer second": "OK",
		"": refused, "Bearer": refused, "Bearer firs": refused, "Bearer first second": refused, "Basic first": refused, "first": refused,
	} {
		ctx := t.Context()
		if header != "" {
			ctx = metadata.AppendToOutgoingContext(ctx, "authorization", header)
		}
		made, err := c.NewGame(ctx, &pb.NewGameRequest{})
		wantVerdict(t, err, want)
		watch, err := c.Watch(ctx, &pb.WatchRequest{GameId: made.GetGameId()})
		must(t, err)
		wantVerdict(t, errOf(watch.Recv()), want)
		reflection, err := reflectionpb.NewServerReflectionClient(conn).ServerReflectionInfo(ctx)
		must(t, err)
		_ = reflection.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}}) // Recv has the status
		wantVerdict(t, errOf(reflection.Recv()), want)
		must(t, errOf(healthpb.NewHealthClient(conn).Check(ctx, &healthpb.HealthCheckRequest{})))
	}
}

func TestTokensFollowTheirFile(t *testing.T) {
	t.Parallel()
	file := writeFile(t, filepath.Join(t.TempDir(), "tokens"), "# a remark\n#retired\nfirst\n")
	server := servertest.Start(t, "--token-file", file)
	c := servertest.Connect(t, server.Addr)
	accepts := func(token string) bool {
		return errOf(c.NewGame(withToken(t, token), &pb.NewGameRequest{})) == nil
	}
	wantEqual(t, "first and #retired are accepted", [...]bool{accepts("first"), accepts("#retired")}, [...]bool{true, false})

	server.Signal(syscall.SIGHUP)
	writeFile(t, file, "\xff\xfe2\x00n\x00d\x00") // as PowerShell saves it
	eventually(t, "the new token is accepted", func() bool { return accepts("2nd") })
	wantEqual(t, "the old token is accepted", accepts("first"), false)

	writeFile(t, file, "third\ntwo words\n")
	eventually(t, "the broken file is logged", func() bool { return strings.Contains(server.Log(), "line 2") })
	wantEqual(t, "2nd and third are accepted", [...]bool{accepts("2nd"), accepts("third")}, [...]bool{false, true})

	writeFile(t, file, "#third\n")
	eventually(t, "the last token is gone", func() bool { return !accepts("third") })
}

func TestStreamsEndWithTheirToken(t *testing.T) {
	t.Parallel()
	file := writeFile(t, filepath.Join(t.TempDir(), "tokens"), "revoked\nkept")
	server, httpAddress := startHTTP(t, "--token-file", file)
	c := servertest.Over(t, servertest.Dial(t, server.Addr, grpc.WithStaticStreamWindowSize(64<<10)))
	watch := func(c servertest.Client, token string, layout []string) (id string, stream servertest.Stream) {
		made, err := c.NewGame(withToken(t, token), &pb.NewGameRequest{Layout: layout})
		must(t, err)
		stream, err = c.Watch(withToken(t, token), &pb.WatchRequest{GameId: made.GameId})
		must(t, err)
		return made.GameId, stream
	}
	var revoked []servertest.Stream
	for _, c := range []servertest.Client{c, servertest.ConnectHTTP(t, httpAddress)} {
		_, idle := watch(c, "revoked", []string{"EM"})
		must(t, errOf(idle.Recv()))
		_, blocked := watch(c, "revoked", servertest.CornerMine(1000))
		revoked = append(revoked, idle, blocked)
	}
	simulation, err := c.Simulate(withToken(t, "revoked"))
	must(t, err)
	must(t, errOf(servertest.Simulation{MinesweeperService_SimulateClient: simulation}.Setup(&pb.SimulateSetup{Games: 1})))
	id, kept := watch(c, "kept", []string{"EM"})

	writeFile(t, file, "kept")
	wantVerdict(t, errOf(simulation.Recv()), "Unauthenticated BAD_TOKEN")
	for _, stream := range revoked {
		_, err := servertest.Drain(stream)
		wantVerdict(t, err, "Unauthenticated BAD_TOKEN")
	}
	must(t, errOf(c.Play(withToken(t, "kept"), &pb.PlayRequest{GameId: id, Moves: servertest.Moves("resign")})))
	_, err = servertest.Drain(kept)
	must(t, err)
}

func withToken(t *testing.T, token string) context.Context {
	return metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+token)
}

func TestPublicPlayOpensOnlyCallsThatNameAGame(t *testing.T) {
	t.Parallel()
	tokens := writeFile(t, filepath.Join(t.TempDir(), "tokens"), "secret")
	const refused = "Unauthenticated BAD_TOKEN"
	for flag, wantPlay := range map[string]string{"--public-play": "OK", "--public-play=false": refused} {
		server, httpAddress := startHTTP(t, "--token-file", tokens, flag)
		for _, c := range []servertest.Client{servertest.Connect(t, server.Addr), servertest.ConnectHTTP(t, httpAddress)} {
			made, err := c.NewGame(withToken(t, "secret"), &pb.NewGameRequest{Layout: []string{"EME"}})
			must(t, err)
			ctx, id := t.Context(), made.GameId
			wantVerdict(t, errOf(c.Reveal(ctx, &pb.RevealRequest{GameId: id, Row: new(int32(0)), Col: new(int32(0))})), wantPlay)
			wantVerdict(t, errOf(c.Play(ctx, &pb.PlayRequest{GameId: id, Moves: servertest.Moves("resign")})), wantPlay)
			wantVerdict(t, errOf(c.GetGame(ctx, &pb.GetGameRequest{GameId: id})), wantPlay)
			wantVerdict(t, errOf(c.ReviewGame(ctx, &pb.ReviewGameRequest{GameId: id})), wantPlay)
			wantVerdict(t, watchError(t, c, &pb.WatchRequest{GameId: id}), wantPlay)

			wantVerdict(t, errOf(c.NewGame(ctx, &pb.NewGameRequest{})), refused)
			wantVerdict(t, errOf(c.GenerateBoard(ctx, &pb.GenerateBoardRequest{})), refused)
			wantVerdict(t, errOf(c.Analyze(ctx, &pb.AnalyzeRequest{})), refused)
			wantVerdict(t, errOf(c.Explain(ctx, &pb.ExplainRequest{})), refused)
			wantVerdict(t, errOf(c.DeleteGame(ctx, &pb.DeleteGameRequest{OwnerId: made.OwnerId})), refused)
		}
	}
}

func TestHTTPHasTheSameTLS(t *testing.T) {
	t.Parallel()
	own, ann := newIdentity(t), newIdentity(t)
	file := writeFile(t, filepath.Join(t.TempDir(), "server.pem"), string(own))
	clients := writeFile(t, filepath.Join(t.TempDir(), "clients.pem"), string(ann))
	_, address := startHTTP(t, "--tls-cert", file, "--tls-key", file, "--tls-client-ca", clients)
	for _, http2 := range []bool{false, true} {
		for shown, want := range map[identity]bool{ann: true, "": false} {
			transport := &http.Transport{TLSClientConfig: clientTLS(own, shown), Protocols: new(http.Protocols)}
			transport.Protocols.SetHTTP1(!http2)
			transport.Protocols.SetHTTP2(http2)
			err := errOf(servertest.OverHTTP(t, transport, "https://"+address).NewGame(t.Context(), &pb.NewGameRequest{}))
			wantEqual(t, fmt.Sprint("a call gets in with ", err), err == nil, want)
		}
	}
}

func TestAnOpenServerBeyondLoopbackWarns(t *testing.T) {
	t.Parallel()
	tokens := writeFile(t, filepath.Join(t.TempDir(), "tokens"), "secret")
	warns := func(flags ...string) bool {
		server := servertest.Start(t, flags...)
		server.Kill()
		return strings.Contains(server.Log(), "beyond loopback")
	}
	wantEqual(t, "on loopback", warns(), false)
	wantEqual(t, "on all addresses", warns("--listen", ":0"), true)
	wantEqual(t, "with tokens", warns("--listen", ":0", "--token-file", tokens), false)
}

// startTLS returns the gRPC and HTTP addresses of a server with TLS, and a configuration that trusts it.
func startTLS(t *testing.T) (grpcAddress, httpAddress string, config *tls.Config) {
	own := newIdentity(t)
	file := writeFile(t, filepath.Join(t.TempDir(), "server.pem"), string(own))
	server, httpAddress := startHTTP(t, "--tls-cert", file, "--tls-key", file)
	return server.Addr, httpAddress, clientTLS(own, "")
}

func TestPlainHTTPIsToldOfTLS(t *testing.T) {
	t.Parallel()
	_, address, _ := startTLS(t)
	conn, err := net.Dial("tcp", address)
	must(t, err)
	defer func() { _ = conn.Close() }()
	_, err = io.WriteString(conn, "GET / HTTP/1.1\r\nHost: a\r\n\r\n")
	must(t, err)
	answer, err := io.ReadAll(conn)
	must(t, err)
	wantText(t, string(answer), "400 Bad Request", "use https://")
}

func TestTLSLimitsHandshakesButNotRequests(t *testing.T) {
	t.Parallel()
	grpcAddress, httpAddress, config := startTLS(t)
	for _, address := range []string{grpcAddress, httpAddress} {
		for kibibytes, want := range map[int]bool{24: true, 40: false} {
			padded := config.Clone()
			padded.NextProtos = append(slices.Repeat([]string{strings.Repeat("x", 255)}, 4*kibibytes), "h2")
			conn, err := tls.Dial("tcp", address, padded)
			wantEqual(t, fmt.Sprintf("a handshake of %d KiB succeeds, with %v", kibibytes, err), err == nil, want)
			if err == nil {
				_ = conn.Close()
			}
		}
	}
	for _, c := range []servertest.Client{
		servertest.Over(t, servertest.Dial(t, grpcAddress, grpc.WithTransportCredentials(credentials.NewTLS(config)))),
		servertest.OverHTTP(t, &http.Transport{TLSClientConfig: config.Clone()}, "https://"+httpAddress),
		servertest.OverHTTP(t, &http.Transport{TLSClientConfig: config.Clone(), ForceAttemptHTTP2: true}, "https://"+httpAddress),
	} {
		c.New(&pb.NewGameRequest{Layout: servertest.CornerMine(500)})
	}
}

func TestLargeHeadersCountWhenTLSHasReadThemAhead(t *testing.T) {
	t.Parallel()
	_, address, config := startTLS(t)
	config.DynamicRecordSizingDisabled = true // both requests are in one record
	const request = "GET /none HTTP/1.1\r\nHost: a\r\n"
	ended := make(chan error, 65)
	for range cap(ended) {
		conn, err := tls.Dial("tcp", address, config)
		must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		must(t, conn.SetDeadline(time.Now().Add(8*time.Second))) // before the server's time for headers is up
		_, err = io.WriteString(conn, request+"\r\n"+request+strings.Repeat("a:\r\n", 3500))
		must(t, err)
		go func() {
			_, err := io.Copy(io.Discard, conn)
			ended <- err
		}()
	}
	wantEqual(t, "all 65 connections are left open", errors.Is(<-ended, os.ErrDeadlineExceeded), false)
}
