package loadtest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

func BenchmarkY(b *testing.B) {
	const length = 50000
	dir := b.TempDir()
	p := past{B: b, longGame: storeLongGame(b, openEmbedded(b, dir), length), random: rand.New(rand.NewPCG(2, 2))}
	for range 3 {
		for _, bin := range strings.Fields(os.Getenv("BINS")) {
			name, env, _ := strings.Cut(bin, ",")
			os.Setenv("GOMAXPROCS", env)
			if env == "" {
				os.Unsetenv("GOMAXPROCS")
			}
			p.server = servertest.StartFile(b, "/tmp/b/"+name, "--store", dir)
			p.client = connect(b, p.server)
			load := p.cpuEach(length, func() { p.client.Get(p.id) })
			p.retry()
			fmt.Printf("%-8s load %.2f latest %.0f retry %.0f view %.2f\n", bin, load, p.watch(200, func() int { return length }, 0), p.retry(), p.view(16))
			p.server.Stop(syscall.SIGTERM)
		}
	}
}
