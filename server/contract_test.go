package main

import (
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/pgtest"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

// promises are those of the contract. Each holds for any deployment.
var promises = map[string]func(*testing.T, servertest.Client){
	"the default game":             defaultGame,
	"a game to its end":            gameToItsEnd,
	"outcomes":                     outcomes,
	"the patch of many moves":      netPatch,
	"three IDs":                    threeIDs,
	"retries":                      retries,
	"expected_version":             expectedVersion,
	"the order of checks":          orderOfChecks,
	"the limit on marks":           markLimit,
	"replay from any version":      replayFromAnyVersion,
	"deletion ends watchers":       deletionEndsWatchers,
	"seeds":                        seeds,
	"a start that wins":            startThatWins,
	"GenerateBoard":                generateBoard,
	"keep_mines_hidden":            keepMinesHidden,
	"replies hide the mines":       repliesHideMines,
	"the largest board":            largestBoard,
	"Analyze":                      analyze,
	"no_guess":                     noGuess,
	"difficulty":                   difficulty,
	"ReviewGame":                   reviewOfAGame,
	"the risk of a chord":          reviewOfAChord,
	"a review after a time-out":    reviewAfterTimeOut,
	"reviews hide the mines":       reviewHidesMines,
	"lives":                        lives,
	"a time limit":                 timeLimit,
	"a forgiven guess":             forgivenGuess,
	"a punished guess":             punishedGuess,
	"fair games by any moves":      fairGamesByAnyMoves,
	"a fair move that is too hard": fairMoveTooHard,
	"a fork":                       forkOfAGame,
	"who may fork":                 whoMayFork,
	"the rules of a fork":          rulesOfAFork,
	"a fork with a secret":         forkWithASecret,
	"owner_secret":                 ownerSecret,
	"bad requests change no game":  badRequests,
}

func keepsPromises(t *testing.T, addresses ...string) {
	for name, promise := range promises {
		t.Run(name, func(t *testing.T) { promise(t, servertest.Connect(t, addresses...)) })
	}
}

func TestContractOnOneServer(t *testing.T) {
	t.Parallel()
	keepsPromises(t, servertest.Start(t, "--max-cells", "4000000").Addr)
}

func TestContractAcrossReplicas(t *testing.T) {
	t.Parallel()
	_, addresses := startReplicas(t, 3, pgtest.Any(t).Database(t), "--max-cells", "4000000")
	keepsPromises(t, addresses...)
}

func startReplicas(t *testing.T, count int, database string, flags ...string) (replicas []*servertest.Server, addresses []string) {
	for range count {
		replica := servertest.Start(t, append([]string{"--store", database}, flags...)...)
		replicas, addresses = append(replicas, replica), append(addresses, replica.Addr)
	}
	return replicas, addresses
}
