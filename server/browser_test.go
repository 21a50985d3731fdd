package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func TestTheWebPageMakesAGame(t *testing.T) {
	t.Parallel()
	report := playInBrowser(t, func(*servertest.Server) string { return "" })
	wantText(t, report, "9 mines left", "Last move by <b>bob")
}

func TestTheWebPagePlaysABackendsGameThroughARestart(t *testing.T) {
	t.Parallel()
	tokens := writeFile(t, filepath.Join(t.TempDir(), "tokens"), "secret")
	report := playInBrowser(t, func(server *servertest.Server) string {
		made, err := servertest.Connect(t, server.Addr).NewGame(withToken(t, "secret"), &pb.NewGameRequest{Layout: []string{"EM", "EE"}})
		must(t, err)
		return made.GameId
	}, "--token-file", tokens, "--public-play")
	wantText(t, report, "1F11; won, 0 mines left")
}

// playInBrowser opens testdata/players.html in Chromium, and returns its report.
func playInBrowser(t *testing.T, gameID func(*servertest.Server) string, flags ...string) string {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		servertest.Skip(t, "put chromium on PATH to run the web page")
	}
	restart, stopped, reports := make(chan struct{}, 1), make(chan struct{}), make(chan string, 1)
	pages := http.NewServeMux()
	pages.Handle("GET /example/", http.StripPrefix("/example", http.FileServer(http.Dir("../docs/examples"))))
	pages.Handle("GET /", http.FileServer(http.Dir("testdata")))
	pages.HandleFunc("POST /restart", func(http.ResponseWriter, *http.Request) {
		restart <- struct{}{}
		select {
		case <-stopped:
		case <-t.Context().Done():
		}
	})
	pages.HandleFunc("POST /report", func(_ http.ResponseWriter, request *http.Request) {
		report, _ := io.ReadAll(request.Body)
		reports <- string(report)
	})
	site := httptest.NewServer(pages)
	t.Cleanup(site.Close)
	server, address := startHTTP(t, append(flags, "--cors-origin", site.URL)...)

	openPage(t, chromium, site.URL+"/players.html?server=http://"+address+"#"+gameID(server))
	for {
		select {
		case report := <-reports:
			return report
		case <-restart:
			server.Stop(syscall.SIGTERM)
			close(stopped)
			server.Restart()
		case <-time.After(2 * servertest.Patience):
			t.Fatal("the page sent no report")
		}
	}
}

// openPage opens a page until the test ends.
func openPage(t *testing.T, chromium, url string) {
	// Chromium's helpers outlive it for a moment, so t.TempDir could fail to remove this.
	profile, err := os.MkdirTemp("", "chromium") //nolint:usetesting // see above
	must(t, err)
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--user-data-dir=" + profile, "--remote-debugging-port=0",
		"--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	browser := exec.Command(chromium, append(args, url)...)
	must(t, browser.Start())
	t.Cleanup(func() {
		_ = browser.Process.Kill()
		_ = browser.Wait()
		_ = os.RemoveAll(profile)
	})
}
