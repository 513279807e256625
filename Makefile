export CGO_ENABLED := 0
# Property tests draw the same cases each time; RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
STAMP = -ldflags "-X github.com/tandem/tandem/internal/version.stamp=$(VERSION)"

LINT_VERSION := 2.15.0
# A golangci-lint of that version on PATH, or else our own copy of it.
LINT = $(shell golangci-lint version --short 2>/dev/null | grep -qxF $(LINT_VERSION) \
	&& echo golangci-lint || echo bin/lint-$(LINT_VERSION)/golangci-lint)

.PHONY: build install test test-agents test-team test-forge stress bench lint demo docs screenshot dist clean

build:
	go build $(STAMP) -o bin/td ./cmd/td

install:
	go install $(STAMP) ./cmd/td

test:
	go test -timeout=1h ./...

# The real agents against a scripted model; see DEVELOPERS.md. RUN chooses the tests.
RUN ?= .
test-agents: export TDTEST_AGENTS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tandem/test-agents
test-agents: export TDTEST_TD ?= $(CURDIR)/bin/td
test-agents: build
	e2e/agents/install.sh
	go test -exec "'$(CURDIR)/e2e/agents/isolate.sh'" -count=1 -timeout=1h -v -run '$(RUN)' ./e2e/agents

# Several clones on a scratch PostgreSQL and PgBouncer: those on PATH, or else Debian's.
test-team:
	TDTEST_TEAM=1 go test -count=1 -timeout=1h -run '$(RUN)' ./e2e/team

# The real gh and a real Gitea, with loopback as their only network; see DEVELOPERS.md. Gitea will not run as root.
test-forge: export TDTEST_FORGE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tandem/test-forge
test-forge:
	e2e/forge/install.sh
	go test -exec 'bwrap --unshare-user --uid 1000 --gid 1000 --unshare-net --dev-bind / /' \
		-count=1 -timeout=1h -run 'RealGH|Gitea' ./e2e/forge

# The long forms of the durability and landing tests from a new seed, then every fuzzer.
FUZZTIME ?= 30s
stress: export TDTEST_SEED ?= $(SEED)
stress: SEED := $(shell date +%s)
stress:
	@echo "TDTEST_SEED=$$TDTEST_SEED"
	TDTEST_STRESS=1 go test -count=1 -timeout=1h -v ./e2e/durability
	TDTEST_STRESS=1 go test -count=1 -timeout=3h ./e2e/histories
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' .); do \
		for fuzzer in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\).*/\1/p' $$file); do \
			go test -run='^$$' -fuzz="^$$fuzzer\$$" -fuzztime=$(FUZZTIME) -fuzzminimizetime=1s $$(dirname $$file); \
		done; \
	done

# PEER is the path of a marcus/td binary to measure in the same run.
bench: build
	go run ./internal/tools/bench -td bin/td -peer "$(PEER)" -old "$(OLD)" $(BENCHFLAGS)

demo: build
	@PATH="$(CURDIR)/bin:$$PATH" sh e2e/demo.sh

lint:
	@command -v $(LINT) >/dev/null || GOBIN="$(CURDIR)/bin/lint-$(LINT_VERSION)" \
		go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
	$(LINT) run ./...

docs:
	go run ./internal/tools/release reference docs/commands.md

screenshot:
	go test -timeout=1h ./.../monitor -count=1 -run '^TestPicture$$' -picture "$(CURDIR)/docs/monitor.svg"

TARGETS ?= $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64)
dist:
	rm -rf dist
	go run ./internal/tools/release dist dist "$(VERSION)" $(TARGETS)

clean:
	rm -rf bin dist
