package tmux

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Raw runs any one tmux command and returns what it prints. It has a client to
// itself, since it may be malformed or may wait. A new-session starts the server.
func (s *Server) Raw(ctx context.Context, command Command) (string, error) {
	if len(command) == 0 {
		return "", fail(Invalid, "no tmux command was given")
	}
	if slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, "\x00") }) {
		return "", fail(Invalid, "a tmux argument cannot hold a NUL byte")
	}
	argv := s.command("source-file", "-")
	if slices.Contains([]string{"new", "new-session", "start", "start-server"}, command[0]) {
		argv = s.command("start-server", ";", "source-file", "-")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go s.cancelWhenSilent(ctx, cancel)

	var stdout, stderr strings.Builder
	process := exec.CommandContext(ctx, argv[0], argv[1:]...)
	process.Stdin = strings.NewReader("%if 1\n" + join(command) + "\n%endif\n")
	process.Stdout, process.Stderr = &stdout, &stderr
	process.WaitDelay = time.Second
	switch err := process.Run(); {
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", notInstalled(argv[0])
	}
	// Before 3.5, a syntax error is printed on stdout.
	complaint := strings.TrimSpace(stderr.String())
	if complaint == "" {
		complaint = strings.TrimSpace(stdout.String())
	}
	return "", s.explain(strings.TrimPrefix(complaint, "-:2: "))
}

// cancelWhenSilent tells a command that waits by design from a server that is stopped.
func (s *Server) cancelWhenSilent(ctx context.Context, cancel context.CancelCauseFunc) {
	for sleep(ctx, time.Second) == nil {
		if _, _, err := s.Version(ctx); IsKind(err, Timeout) {
			cancel(err)
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// ClientVersion returns the version of the tmux that is on the host's PATH.
func (s *Server) ClientVersion(ctx context.Context) (string, error) {
	argv := s.Host.Command("tmux", "-V")
	output, err := exec.CommandContext(ctx, argv[0], argv[1:]...).Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", notInstalled(argv[0])
	}
	return strings.TrimPrefix(strings.TrimSpace(string(output)), "tmux "), err
}
