package tmux

import (
	"context"
	"slices"
	"strings"

	"tmux-bridge/tmux/host"
	"tmux-bridge/tmux/option"
)

// A user's hook, such as after-capture-pane, runs in our client right after the command.
// What it prints cannot be told from what the command printed, and while it waits the pane may change.

// say returns a command that prints a word, and that can have no hook.
func say(word string) Command { return Command{"list-commands", "-F", word, "list-commands"} }

// query is do for commands that only print, and returns what they alone print. The
// target is theirs, or empty.
func (s *Server) query(ctx context.Context, target string, commands ...Command) (string, error) {
	return withoutHooks(ctx, s.do, target, commands)
}

func targetFlag(target string) []string {
	if target == "" {
		return nil
	}
	return []string{"-t", target}
}

// spare names a hook of our own. tmux 3.2 has none, but accepts after-queue and never fires it.
const spare = "#{?#{m:3.2*,#{version}},after-queue," + option.InputHook + "}"

// unhooked runs commands as a hook, inside which tmux runs no others. Unlike set-option,
// set-window-option has no hook.
func unhooked(target string, commands ...Command) []Command {
	at := targetFlag(target)
	return []Command{
		slices.Concat(Command{"set-window-option"}, at, []string{spare, join(commands...)}),
		slices.Concat(Command{"set-hook", "-R"}, at, []string{spare}),
		slices.Concat(Command{"set-window-option", "-u"}, at, []string{spare}),
	}
}

// withoutHooks asks for the commands' hooks in the same request, and runs the commands again
// unhooked if there is one. That is not the first try, since it redraws every attached client.
func withoutHooks(ctx context.Context, run func(context.Context, ...Command) (string, error), target string, commands []Command) (string, error) {
	var probes []Command
	for i, command := range commands {
		if !slices.ContainsFunc(commands[:i], func(c Command) bool { return c[0] == command[0] }) {
			probes = append(probes, slices.Concat(Command{"show-options", "-Aqv"}, targetFlag(target), []string{"after-" + command[0]}))
		}
	}
	mark := host.Token()
	// In tmux 3.2 a probe fails if there is no session. The if-shell keeps that from the rest.
	plain := slices.Concat([]Command{{"if-shell", "-F", "1", join(probes...)}, say(mark)}, commands)
	for range 3 {
		output, err := run(ctx, plain...)
		if hooks, output, _ := strings.Cut(output, mark+"\n"); err != nil || strings.TrimSpace(hooks) == "" {
			return output, err
		}
		// After a failure here, as when the pane has just closed, the next plain run gives the reason.
		output, _ = run(ctx, unhooked(target, slices.Concat([]Command{say(mark)}, commands, []Command{say(mark)})...)...)
		if parts := strings.Split(output, mark+"\n"); len(parts) == 3 {
			return parts[1], nil
		}
	}
	return "", fail(Failed, "cannot run %s apart from the hook that is set on it", commands[0][0])
}
