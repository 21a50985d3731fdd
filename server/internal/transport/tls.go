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

// TLSFiles names PEM files. With ClientCA, clients must show a certificate too.
type TLSFiles struct {
	Cert, Key, ClientCA string
}

// NewTLS returns a configuration that looks at its files at each handshake, and keeps
// the last good ones while the files are missing, half written or wrong.
func NewTLS(files TLSFiles, log *slog.Logger) (*tls.Config, error) {
	r := &reloader{files: files, log: log}
	if err := r.reload(); err != nil {
		return nil, err
	}
	return &tls.Config{GetConfigForClient: r.config}, nil
}

type reloader struct {
	files TLSFiles
	log   *slog.Logger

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
	cert, certErr := os.ReadFile(r.files.Cert)
	key, keyErr := os.ReadFile(r.files.Key)
	authorities, caErr := os.ReadFile(r.files.ClientCA) // its error matters only if a file is named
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
		return fmt.Errorf("%s and %s: %w", r.files.Cert, r.files.Key, err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"}}
	if r.files.ClientCA != "" {
		config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, x509.NewCertPool()
		if !config.ClientCAs.AppendCertsFromPEM(authorities) {
			return cmp.Or(caErr, fmt.Errorf("%s holds no PEM certificate", r.files.ClientCA))
		}
	}
	r.good = config
	return nil
}
