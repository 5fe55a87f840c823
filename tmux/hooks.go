package tmux

import (
	"context"
	"slices"
	"strings"

	"tmux-bridge/tmux/host"
	"tmux-bridge/tmux/option"
)

// A user's hook, such as after-capture-pane, runs in our client right after the command.
// Its output looks like the command's, and the pane may change while the hook waits.

// echo returns a command that prints a word. No hook can be set on it.
func echo(word string) Command { return Command{"list-commands", "-F", word, "list-commands"} }

// query runs commands that only print, and returns their output without that of any hook.
// target is the commands' -t, or empty.
func (s *Server) query(ctx context.Context, target string, commands ...Command) (string, error) {
	return withoutHooks(ctx, s.do, target, commands)
}

func targetFlag(target string) []string {
	if target == "" {
		return nil
	}
	return []string{"-t", target}
}

// privateHook names a hook of our own. tmux 3.2 allows none, but accepts after-queue and never fires it.
const privateHook = "#{?#{m:3.2*,#{version}},after-queue," + option.InputHook + "}"

// unhooked runs commands as a hook, inside which tmux runs no others. Unlike set-option,
// set-window-option has no hook.
func unhooked(target string, commands ...Command) []Command {
	at := targetFlag(target)
	return []Command{
		slices.Concat(Command{"set-window-option"}, at, []string{privateHook, join(commands...)}),
		slices.Concat(Command{"set-hook", "-R"}, at, []string{privateHook}),
		slices.Concat(Command{"set-window-option", "-u"}, at, []string{privateHook}),
	}
}

// withoutHooks runs the commands, and checks in the same request whether any has a hook. If so, it
// runs them again unhooked. It does not start with that, which redraws every attached client.
func withoutHooks(ctx context.Context, run func(context.Context, ...Command) (string, error), target string, commands []Command) (string, error) {
	var hookQueries []Command
	for i, command := range commands {
		if !slices.ContainsFunc(commands[:i], func(c Command) bool { return c[0] == command[0] }) {
			hookQueries = append(hookQueries, slices.Concat(Command{"show-options", "-Aqv"}, targetFlag(target), []string{"after-" + command[0]}))
		}
	}
	mark := host.Token()
	// In tmux 3.2 show-options fails if there is no session. The if-shell lets the rest still run.
	plain := slices.Concat([]Command{{"if-shell", "-F", "1", join(hookQueries...)}, echo(mark)}, commands)
	for range 3 {
		output, err := run(ctx, plain...)
		if hooks, output, _ := strings.Cut(output, mark+"\n"); err != nil || strings.TrimSpace(hooks) == "" {
			return output, err
		}
		// After a failure here, as when the pane has just closed, the next plain run gives the reason.
		output, _ = run(ctx, unhooked(target, slices.Concat([]Command{echo(mark)}, commands, []Command{echo(mark)})...)...)
		if parts := strings.Split(output, mark+"\n"); len(parts) == 3 {
			return parts[1], nil
		}
	}
	return "", fail(Failed, "cannot run %s without also running the hook that is set on it", commands[0][0])
}
