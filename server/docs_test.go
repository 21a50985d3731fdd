package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"

	pb "github.com/minesweeper/minesweeper/gen/minesweeperv1"
	"github.com/minesweeper/minesweeper/server/internal/testkit/servertest"
)

const defaultAddress = "127.0.0.1:50051"

func page(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("..", name))
	must(t, err)
	return string(text)
}

// examples returns a page's code blocks in one language.
func examples(t *testing.T, name, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page(t, name), -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("%s has no %s example", name, language)
	}
	return blocks
}

// The output of a console example must be as shown, where ... stands for any text.
func TestTheConsoleExamples(t *testing.T) {
	t.Parallel()
	client := servertest.Program(t, "client")
	server, httpAddress := startHTTP(t)
	here := strings.NewReplacer(defaultAddress, server.Addr, "127.0.0.1:8080", httpAddress, "go run ./client", client, "minesweeper ", client+" ")
	for _, example := range append(examples(t, "README.md", "console"), examples(t, "docs/api.md", "console")...) {
		t.Run("", func(t *testing.T) {
			for _, program := range []string{"grpcurl", "curl"} {
				if _, err := exec.LookPath(program); err != nil && strings.Contains(example, " "+program+" ") {
					servertest.Skip(t, "put "+program+" on PATH to run this example")
				}
			}
			var script, shown string
			for line := range strings.Lines(example) {
				if command, ok := strings.CutPrefix(line, "$ "); ok {
					script += here.Replace(command)
				} else {
					shown += line
				}
			}
			shell := exec.Command("sh", "-ec", script)
			shell.Env = append(os.Environ(), "MINESWEEPER_ADDR="+server.Addr, "XDG_STATE_HOME="+t.TempDir())
			output, err := shell.CombinedOutput()
			pattern := strings.NewReplacer(`\.\.\.`, `(?s:.*)`, "\n", " *\n").Replace(regexp.QuoteMeta(shown))
			if err != nil || !regexp.MustCompile(`\A`+pattern+`\z`).Match(output) {
				t.Errorf("%sended with %v after printing:\n%s", example, err, output)
			}
		})
	}
}

func TestTheGoCallers(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t)
	for _, example := range examples(t, "docs/api.md", "go") {
		source := strings.ReplaceAll(example, defaultAddress, server.Addr)
		output, err := exec.Command("go", "run", writeFile(t, filepath.Join(t.TempDir(), "main.go"), source)).CombinedOutput()
		if err != nil || len(output) == 0 || !strings.Contains(source, "// "+string(output)) {
			t.Errorf("got %q, %v; want what its comment says", output, err)
		}
	}
}

func TestTheRetryPolicyRetries(t *testing.T) {
	t.Parallel()
	server := servertest.Start(t, "--max-watchers", "1", "--metrics-listen", "127.0.0.1:0")
	c := servertest.Over(t, servertest.Dial(t, server.Addr, grpc.WithDefaultServiceConfig(examples(t, "docs/operations.md", "json")[0])))
	id := c.NewLayout("EM").GameId
	c.Follow(id, nil)
	wantVerdict(t, watchError(t, c, &pb.WatchRequest{GameId: id}), tryAgain)
	wantEqual(t, "attempts", server.Metric(`minesweeper_calls_total{code="Unavailable",method="Watch"}`), 5)
}

func TestOperationsCoversEveryFlag(t *testing.T) {
	t.Parallel()
	help, _ := run(t, "--help")
	for _, flag := range regexp.MustCompile(`(?m)^ +(--[a-z-]+)`).FindAllStringSubmatch(help, -1) {
		wantText(t, page(t, "docs/operations.md"), "`"+flag[1]+"`")
	}
}

func TestArchitectureNamesEveryPackage(t *testing.T) {
	t.Parallel()
	folders, err := exec.Command("go", "list", "-find", "../...").Output()
	must(t, err)
	for _, folder := range strings.Fields(string(folders)) {
		name := regexp.QuoteMeta(path.Base(folder))
		if !regexp.MustCompile("`([a-z]+/)*" + name + "`").MatchString(page(t, "docs/architecture.md")) {
			t.Errorf("docs/architecture.md does not name %s", folder)
		}
	}
}

// anchors returns the fragments by which a page's headings are linked.
func anchors(text string) (all []string) {
	withoutCode := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(text, "")
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(withoutCode, -1) {
		words := regexp.MustCompile(`[^a-z0-9_ -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	t.Parallel()
	pages, err := fs.Glob(os.DirFS(".."), "docs/*.md")
	must(t, err)
	for _, name := range append(pages, "README.md", "CHANGELOG.md") {
		for _, link := range regexp.MustCompile(`\]\(([^:)#]*)#?([^:)]*)\)`).FindAllStringSubmatch(page(t, name), -1) {
			target, fragment := name, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			_, err := os.Stat(filepath.Join("..", target))
			if err != nil || (fragment != "" && !slices.Contains(anchors(page(t, target)), fragment)) {
				t.Errorf("%s links to %s, which is not there", name, link[0][1:])
			}
		}
	}
}
