package tmux

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"tmux-bridge/tmux/host"
)

// Raw runs any one tmux command and returns what it prints. It gets its own
// client, since it may be malformed or may block. A new-session starts the server.
func (s *Server) Raw(ctx context.Context, command Command) (string, error) {
	if len(command) == 0 {
		return "", fail(Invalid, "no tmux command was given")
	}
	if slices.ContainsFunc(command, func(word string) bool { return strings.Contains(word, "\x00") }) {
		return "", fail(Invalid, "a tmux argument cannot contain a NUL byte")
	}
	argv := s.command("source-file", "-")
	if slices.Contains([]string{"new", "new-session", "start", "start-server"}, command[0]) {
		argv = s.command("start-server", ";", "source-file", "-")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go s.cancelIfStopped(ctx, cancel)

	run := func(ctx context.Context, commands ...Command) (string, error) { return s.runAlone(ctx, argv, commands) }
	if target, ok := queryTarget(command); ok {
		return withoutHooks(ctx, run, target, []Command{command})
	}
	return run(ctx, command)
}

// queryTarget returns the -t of a command that only prints.
func queryTarget(command Command) (target string, ok bool) {
	name, flags := command[0], command[1:]
	if end := slices.Index(flags, "--"); end >= 0 {
		flags = flags[:end]
	}
	if i := slices.Index(flags, "-t"); i >= 0 && i+1 < len(flags) {
		target = flags[i+1]
	}
	if name == "capture-pane" || name == "display-message" {
		return target, slices.Contains(flags, "-p")
	}
	return target, slices.Contains([]string{"list-panes", "list-windows", "list-sessions", "list-clients", "show-options"}, name)
}

// runAlone runs commands in a client of their own.
func (s *Server) runAlone(ctx context.Context, argv []string, commands []Command) (string, error) {
	// A user's hook that fails also sets the exit code, so a printed mark shows success. No mark can
	// follow a command that continues after a failure, or that takes over the client's stdout.
	done, name := host.Token(), commands[len(commands)-1][0]
	if !slices.ContainsFunc([]string{"run", "if", "so", "show-b", "showb", "sa"}, func(start string) bool { return strings.HasPrefix(name, start) }) {
		commands = append(commands, echo(done))
	}
	// tmux reports a syntax error in a file to whichever client ends next. Inside an
	// if-shell, the error goes to the client that sent it.
	output, err := s.Host.Run(ctx, "%if 1\n"+join(Command{"if-shell", "-F", "1", join(commands...)})+"\n%endif\n", argv...)
	printed, _, finished := strings.Cut(output.Stdout, done+"\n")
	if err != nil || output.Code == 0 || finished {
		return printed, FromHost(err)
	}
	line := strings.TrimSpace(cmp.Or(output.Stderr, output.Stdout))
	return "", s.explain(strings.TrimPrefix(line, "-:2: "))
}

// cancelIfStopped cancels a slow command only if the server has stopped answering altogether.
func (s *Server) cancelIfStopped(ctx context.Context, cancel context.CancelCauseFunc) {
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
	output, err := s.Host.Run(ctx, "", "tmux", "-V")
	if err == nil && output.Code != 0 {
		err = s.explain(strings.TrimSpace(output.Stderr))
	}
	return strings.TrimPrefix(strings.TrimSpace(output.Stdout), "tmux "), FromHost(err)
}
