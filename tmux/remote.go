package tmux

import (
	"context"
	"errors"
	"os/exec"
	"strings"

	"tmux-bridge/tmux/host"
)

// exchangeOnce runs one batch in a client of its own, which on another host takes one round
// trip. It never retries: after a lost connection, nobody knows whether the batch ran.
func (s *Server) exchangeOnce(requests []*request, mark string, texts []string) (output string, errorLines []string, err error) {
	var input string
	argv := s.command("source-file", "-")
	if len(texts) == 0 {
		input = frame(requests, mark, nil)
	} else {
		input, argv = batchScript(requests, mark, texts), append([]string{"/bin/sh", "-s", "--"}, argv...)
	}
	result, err := s.Host.RunWithin(context.Background(), s.MaxSilence, input, argv...)
	if link, ok := errors.AsType[*host.LinkError](err); ok && link.TimedOut {
		return "", nil, s.timedOut().hint("check the connection, and that the server's process is not stopped")
	}
	return result.Stdout, splitLines(result.Stderr), FromHost(err)
}

// FromHost turns a failure to reach a host or its tmux into an Error, and leaves others as they are.
func FromHost(err error) error {
	if link, ok := errors.AsType[*host.LinkError](err); ok {
		return &Error{Kind: Unreachable, Message: link.Message, Hint: link.Hint}
	} else if missing, ok := errors.AsType[*exec.Error](err); ok && missing.Name == "tmux" {
		return fail(Unreachable, "tmux is not installed, or not on PATH").hint("install it with your system's package manager")
	}
	return err
}

// Folder returns the absolute path of a folder on the server's host, or "" if it cannot
// be entered. A leading ~ is the home folder. On another host, a relative path starts there too.
func (s *Server) Folder(ctx context.Context, path string) (string, error) {
	if path == "" || strings.Contains(path, "\x00") {
		return "", nil
	}
	const script = `case $1 in /*) cd "$1";; "~" | "~"/*) cd "$HOME${1#?}";; *) cd "./$1";; esac && pwd`
	output, err := s.Host.Run(ctx, "", "/bin/sh", "-c", script, "sh", path)
	return strings.TrimSuffix(output.Stdout, "\n"), FromHost(err)
}
