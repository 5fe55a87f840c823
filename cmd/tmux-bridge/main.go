// Command tmux-bridge lets agents and shells in tmux panes work together.
package main

import (
	"os"

	"tmux-bridge/cmd/tmux-bridge/internal/cli"
	"tmux-bridge/cmd/tmux-bridge/internal/mcp"
	"tmux-bridge/cmd/tmux-bridge/internal/repl"
	"tmux-bridge/cmd/tmux-bridge/internal/testrunner"
)

// release is set by the Makefile, from git.
var release string

func main() { os.Exit(cli.Main(release, os.Args[1:], mcp.Command, repl.Command, testrunner.Command)) }
