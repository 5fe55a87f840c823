// Package headstart starts the tmux client that a quick command is about to need.
// Go initialises it ahead of every package that imports unicode, so the client
// starts while those are set up, which takes half as long as a whole tmux call.
package headstart

import (
	"os"

	"tmux-bridge/tmux/spawn"
)

// Client, if it is not nil, is connecting to Socket.
var (
	Client *spawn.Client
	Socket string
)

func init() {
	if len(os.Args) < 2 {
		return
	}
	switch os.Args[1] {
	case "read", "type", "keys", "message", "msg", "list", "status", "resolve", "id", "send", "wait", "exec":
	default:
		return
	}
	for _, word := range os.Args[2:] {
		if len(word) > 1 && word[0] == '-' && (word[1] == 'S' || word[1] == 'L' || len(word) > 2 && word[1:3] == "-s") {
			return // It may name another server.
		}
	}
	if Socket = os.Getenv("TMUX_BRIDGE_SOCKET"); Socket == "" {
		Socket = firstField(os.Getenv("TMUX"))
	}
	if Socket != "" {
		Client, _ = spawn.Start("-S", Socket, spawn.UsualTexts)
	}
}

func firstField(list string) string {
	for i := range len(list) {
		if list[i] == ',' {
			return list[:i]
		}
	}
	return list
}
