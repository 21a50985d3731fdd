package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// secretsSample holds a store that the server of commit 52c02f3 wrote, and the requests
// that made its games. A game is known again by a hash of its request, which is stored.
const secretsSample = "testdata/secrets"

var writeSecrets = flag.String("write-secrets", "", "write a sample of the released server's games to this new folder")

type gameWithSecret struct {
	Request          string
	OwnerID, WatchID string
}

func TestAReleasedServersGameIsFoundByItsSecret(t *testing.T) {
	t.Parallel()
	var games []gameWithSecret
	text, err := os.ReadFile(filepath.Join(secretsSample, "games.json"))
	must(t, err)
	must(t, json.Unmarshal(text, &games))
	wantEqual(t, "games in the sample", len(games), len(requestsWithSecrets()))

	server := servertest.Start(t, "--store", copyOf(t, filepath.Join(secretsSample, "store")), "--retention", "0")
	c := servertest.Connect(t, server.Addr)
	for _, game := range games {
		t.Run(game.Request, func(t *testing.T) {
			request := newGameRequest(t, game.Request)
			found, err := c.NewGame(t.Context(), request)
			must(t, err)
			wantEqual(t, "the game existed", found.Existed, true)
			wantEqual(t, "its owner_id", found.OwnerId, game.OwnerID)
			wantEqual(t, "its watch_id", found.Game.WatchId, game.WatchID)

			request.KeepMinesHidden = !request.KeepMinesHidden
			wantVerdict(t, errOf(c.NewGame(t.Context(), request)), "AlreadyExists SECRET_REUSED")
		})
	}
}

// requestsWithSecrets has each kind of board with and without rules and a retention.
func requestsWithSecrets() (requests []string) {
	const century = `retention {seconds: 3155760000}`
	for _, board := range []string{
		``,
		`spec {preset: PRESET_BEGINNER}`,
		`spec {rows: 5 cols: 7 mines: 4 seed: 'kept' first_reveal: FIRST_REVEAL_UNPROTECTED}`,
		`spec {preset: PRESET_BEGINNER no_guess: true}`,
		`spec {preset: PRESET_BEGINNER seed: 'kept' difficulty: DIFFICULTY_MEDIUM}`,
		`layout: ['B1MEE', 'B1EEE']`,
	} {
		for _, options := range []string{
			``,
			century,
			`keep_mines_hidden: true rules {}`,
			`rules {lives: 3}`,
			`rules {time_limit {seconds: 60} start_clock_at_first_move: true} ` + century,
		} {
			requests = append(requests, fmt.Sprintf("owner_secret: 'the secret of sample game %d' %s %s", len(requests), board, options))
		}
	}
	return requests
}

func TestWriteSecretsSample(t *testing.T) {
	if *writeSecrets == "" {
		t.Skip("it needs -write-secrets FOLDER")
	}
	folder, err := filepath.Abs(*writeSecrets)
	must(t, errors.Join(err, os.Mkdir(folder, 0o755)))
	server := servertest.StartFile(t, servertest.ReleasedServer(t), "--store", filepath.Join(folder, "store"), "--retention", "0")
	c := servertest.Connect(t, server.Addr)
	var games []gameWithSecret
	for _, request := range requestsWithSecrets() {
		made := c.New(newGameRequest(t, request))
		games = append(games, gameWithSecret{Request: request, OwnerID: made.OwnerId, WatchID: made.Game.WatchId})
	}
	server.Stop(syscall.SIGTERM)
	text, err := json.MarshalIndent(games, "", " ")
	must(t, err)
	writeFile(t, filepath.Join(folder, "games.json"), string(text)+"\n")
}
