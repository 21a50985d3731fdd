package transport

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"sync"
)

// NewTLS returns a configuration that looks at its PEM files at each handshake, and keeps the last good
// ones while they are missing, half written or wrong. With a clientCAFile, clients must show a certificate too.
func NewTLS(certFile, keyFile, clientCAFile string, log *slog.Logger) (*tls.Config, error) {
	r := &reloader{certFile: certFile, keyFile: keyFile, caFile: clientCAFile, log: log}
	if err := r.reload(); err != nil {
		return nil, err
	}
	return &tls.Config{GetConfigForClient: r.config}, nil
}

type reloader struct {
	certFile, keyFile, caFile string
	log                       *slog.Logger

	mu       sync.Mutex
	contents [3]string // of the files when they were last read
	good     *tls.Config
}

func (r *reloader) config(*tls.ClientHelloInfo) (*tls.Config, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.good
	if err := r.reload(); err != nil {
		r.log.Error("keeping the last good TLS certificates", "error", err)
	} else if r.good != before {
		r.log.Info("reloaded the TLS certificates")
	}
	return r.good, nil
}

// reload compares contents, since a file can change and keep its time and size. It
// returns an error once for each bad state of the files.
func (r *reloader) reload() error {
	cert, certErr := os.ReadFile(r.certFile)
	key, keyErr := os.ReadFile(r.keyFile)
	authorities, caErr := os.ReadFile(r.caFile) // its error matters only if a file is named
	contents := [...]string{string(cert), string(key), string(authorities)}
	if r.good != nil && contents == r.contents {
		return nil
	}
	r.contents = contents
	if err := cmp.Or(certErr, keyErr); err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(cert, key)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", r.certFile, r.keyFile, err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}}
	if r.caFile != "" {
		config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
		if !config.ClientCAs.AppendCertsFromPEM(authorities) {
			return cmp.Or(caErr, fmt.Errorf("%s holds no PEM certificate", r.caFile))
		}
	}
	r.good = config
	return nil
}
