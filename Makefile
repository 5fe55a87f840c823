VERSION := $(shell git describe --tags --always --dirty 2>/dev/null)
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.release=$(VERSION)'

.PHONY: build tmux demo test test-race test-peers test-agents soak bench fuzz lint

build:
	$(BUILD) -o bin/ ./cmd/tmux-bridge ./cmd/standin

tmux:
	@sh .ci/need-tmux

demo: build tmux
	@sh examples/demo/run.sh

test: tmux
	go test -timeout 30m ./...

# The same tests with the race detector, also in the tmux-bridge that they run. Needs a C compiler.
test-race: tmux
	go test -race -timeout 1h ./...

# Also needs lua5.1, zsh, fish and sshd.
test-peers: tmux
	go test -tags oracle,peers -timeout 30m -run 'AgreeWithLua51|Peer' ./...

# Installs the agent CLIs and tmux 3.6a under TOOLS, and runs them against a mock model.
# Needs Linux, root, Node, Python and micromamba.
TOOLS ?= .cache
test-agents:
	sh .ci/need-agents $(TOOLS)/agents
	bin=$$(sh .ci/need-conda $(abspath $(TOOLS)) tmux=3.6a) && RIG_TMUX=$$bin/tmux RIG_AGENTS=$(abspath $(TOOLS))/agents \
	  go test -tags agents -timeout 4h -count 1 -v $(TESTFLAGS) ./cmd/tmux-bridge/internal/e2e/rig

# Runs on the tmux that is first on PATH, or on that of each folder in TMUX_DIRS.
soak: tmux
	for dir in $(or $(TMUX_DIRS),/nonexistent); do \
	  PATH=$$dir:$$PATH go test -tags soak -timeout 1h -count 1 -v $(TESTFLAGS) -run Soak ./cmd/tmux-bridge/internal/e2e || exit; \
	done

# Needs Linux and Debian's python3-libtmux.
bench: build tmux
	go test -tags bench -timeout 1h -count 1 -v $(TESTFLAGS) ./cmd/tmux-bridge/internal/e2e/bench

FUZZTIME ?= 20000x
fuzz: tmux
	git grep '^func Fuzz' -- '*_test.go' | sed -E 's|/[^/]*:func (Fuzz[A-Za-z]*).*| \1|' | while read -r package target; do \
	  go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) ./$$package || exit; \
	done

lint:
	golangci-lint run
	stylua --check .
	sh .ci/check-lua

include .ci/dist.mk
