VERSION := $(shell git describe --tags --always --dirty 2>/dev/null)
BUILD := CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.release=$(VERSION)'
# The race detector needs a C compiler; the program does not.
RACE := $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: build tmux demo test test-peers lint

build:
	$(BUILD) -o bin/ ./cmd/tmux-bridge ./cmd/standin

tmux:
	@sh .ci/need-tmux

demo: build tmux
	@sh examples/demo/run.sh

test: tmux
	go test $(RACE) -timeout 30m ./...

# Also needs lua5.1, zsh, fish and sshd.
test-peers: tmux
	go test -tags oracle,peers -timeout 30m -run 'Oracle|Peer' ./...

lint:
	golangci-lint run
	stylua --check .
	sh .ci/check-lua

include .ci/dist.mk
