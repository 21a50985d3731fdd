# Tools run pinned, and stay out of go.mod.
BUF           := go run github.com/bufbuild/buf/cmd/buf@v1.75.0
GOLANGCI_LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GRPCURL       := github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.4
APIDIFF       := go run golang.org/x/exp/cmd/apidiff@v0.0.0-20261113113407-e3970619a1a4

# The latest release. Programs that were written against it must keep working.
RELEASED := 52c02f3

GOBIN    := $(or $(shell go env GOBIN),$(firstword $(subst :, ,$(shell go env GOPATH)))/bin)
BENCH    ?= .
FUZZTIME ?= 10s

.PHONY: install generate lint compatible bench fuzz grpcurl

# Puts minesweeper-server and minesweeper in GOBIN.
install:
	CGO_ENABLED=0 go build -trimpath -o "$(GOBIN)/minesweeper-server" ./server
	CGO_ENABLED=0 go build -trimpath -o "$(GOBIN)/minesweeper" ./client

# Writes gen/ from the contract.
generate:
	$(BUF) generate

lint:
	go vet ./...
	GOOS=windows GOARCH=amd64 go vet ./...
	GOOS=darwin GOARCH=arm64 go vet ./...
	$(GOLANGCI_LINT) run ./...
	$(BUF) lint
	$(BUF) format --diff --exit-code
	go mod tidy -diff

# Fails if the contract or an exported Go name has changed in a way that breaks callers.
# A new RPC always adds a method to the generated client's interface, so that is allowed.
compatible:
	@set -e; old=$$(mktemp -d); trap 'rm -rf "$$old"' EXIT; \
	git archive -o "$$old/tree.tar" $(RELEASED); \
	tar -xf "$$old/tree.tar" -C "$$old"; \
	$(BUF) breaking --against "$$old"; \
	for package in $$(cd "$$old" && go list -f '{{if ne .Name "main"}}{{.ImportPath}}{{end}}' ./... | grep -v /internal/); do \
		(cd "$$old" && $(APIDIFF) -w api "$$package"); \
		$(APIDIFF) -incompatible "$$old/api" "$$package" >"$$old/changes"; \
		if grep -v 'MinesweeperServiceClient\.[A-Za-z]*: added$$' "$$old/changes"; then exit 1; fi; \
	done

# Measures what install builds. Each benchmark runs its own rounds; BENCH picks some.
bench:
	CGO_ENABLED=0 go test -p 1 -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 1h ./...

# Runs every fuzz target for FUZZTIME. Their seeds alone are part of go test.
fuzz:
	@set -e; grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ target; do \
		go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s "$$(dirname "$$file")"; \
	done

# Puts grpcurl in GOBIN. The tests use it if it is on PATH.
grpcurl:
	go install $(GRPCURL)
