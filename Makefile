export CGO_ENABLED := 0

LINT_VERSION := 2.15.0
# A golangci-lint of that version on PATH, or else our own copy of it.
LINT = $(shell golangci-lint version --short 2>/dev/null | grep -qxF $(LINT_VERSION) \
	&& echo golangci-lint || echo bin/lint-$(LINT_VERSION)/golangci-lint)

.PHONY: build install test lint clean

build:
	go build -o bin/td ./cmd/td

install:
	go install ./cmd/td

test:
	go test ./...

lint:
	@command -v $(LINT) >/dev/null || GOBIN="$(CURDIR)/bin/lint-$(LINT_VERSION)" \
		go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
	$(LINT) run ./...

clean:
	rm -rf bin dist
