# Tools run pinned, and stay out of go.mod.
BUF           := go run github.com/bufbuild/buf/cmd/buf@v1.75.0
GOLANGCI_LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GRPCURL       := github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.4
APIDIFF       := go run golang.org/x/exp/cmd/apidiff@v0.0.0-20261113113407-e3970619a1a4
TSC           := npx --yes --package typescript@7.0.2 tsc
BIOME         := npx --yes @biomejs/biome@2.6.9

# The latest release. Programs that were written against it must keep working.
RELEASED := 52c02f3

GOBIN    := $(or $(shell go env GOBIN),$(firstword $(subst :, ,$(shell go env GOPATH)))/bin)
BENCH    ?= .
FUZZTIME ?= 10s

# The Python of the tests and of lint-python. Its folder is named after the pinned versions.
PYTHON_ENV := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/minesweeper/python-$(firstword $(shell cksum .ci/requirements.txt))

.PHONY: install generate lint lint-web lint-python compatible bench fuzz grpcurl python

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

# Checks the page's types, style and formatting. Only this target needs Node.js.
lint-web:
	cd server/internal/web && $(TSC) --checkJs -p . && $(BIOME) ci --error-on-warnings .

lint-python: export PATH := $(PYTHON_ENV)/bin:$(PATH)
lint-python: python
	ruff check --no-cache .
	ruff format --no-cache --line-length 120 --diff --exclude '*.md' .
	protoc -I proto --pyi_out $(PYTHON_ENV) minesweeper.proto
	MYPYPATH=$(PYTHON_ENV) mypy --strict --allow-any-generics --disable-error-code import-untyped --cache-dir $(PYTHON_ENV)/mypy docs/examples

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
bench: export PATH := $(PATH):$(PYTHON_ENV)/bin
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

# Installs the Python that the bots' tests need, and prints its folder of programs: PATH=$PATH:$(make -s python)
# It takes micromamba, or else pip with Python 3.12 or later and a protoc on PATH.
python: $(PYTHON_ENV)/installed
	@echo $(PYTHON_ENV)/bin

$(PYTHON_ENV)/installed:
	if command -v micromamba >/dev/null; then \
		micromamba create -qy -p $(@D) -c conda-forge python=3.12 -f .ci/requirements.txt; \
	else \
		python3 -m venv $(@D) && $(@D)/bin/pip install -qr .ci/requirements.txt; \
	fi >&2
	touch $@
