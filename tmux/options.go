package tmux

import (
	"context"
	"maps"
	"slices"
	"strings"

	"tmux-bridge/tmux/host"
)

// Options maps user options (@name) of a pane to values. An empty value is an unset option.
type Options map[string]string

func checkOptions(names ...string) error {
	for _, name := range names {
		rest, ok := strings.CutPrefix(name, "@")
		if !ok || rest == "" || strings.Trim(strings.ToLower(rest), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return fail(Invalid, "%q is not an option name: use @ and then letters, digits, - and _", name)
		}
	}
	return nil
}

func (o Options) check() error {
	for name, value := range o {
		if strings.Contains(value, "\x00") {
			return fail(Invalid, "the value of %s contains a NUL byte", name)
		}
	}
	return checkOptions(slices.Collect(maps.Keys(o))...)
}

func (o Options) commands(p Pane) []Command {
	var commands []Command
	for name, value := range o {
		if value == "" {
			commands = append(commands, Command{"set-option", "-pu", "-t", p.ID, name})
		} else {
			commands = append(commands, Command{"set-option", "-p", "-t", p.ID, "--", name, value})
		}
	}
	return commands
}

// SetOptions changes a pane's options together.
func (s *Server) SetOptions(ctx context.Context, p Pane, options Options) error {
	if err := options.check(); err != nil || len(options) == 0 {
		return err
	}
	_, err := s.when(ctx, p, "1", options.commands(p)...)
	return err
}

// exists returns a format that is true only if the pane still exists. For a pane that is
// gone, tmux evaluates formats on some other pane.
func (p Pane) exists() string {
	return allOf(equals("pane_id", p.ID), equals("pid", itoa(p.ServerPID)))
}

// when runs commands if the condition holds for the pane, in one step.
func (s *Server) when(ctx context.Context, p Pane, condition string, commands ...Command) (bool, error) {
	here, mark := p.exists(), host.Token()
	output, err := s.do(ctx, Command{
		"if-shell", "-F", "-t", p.ID, allOf(here, condition),
		join(append(commands, echo(mark+"yes"))...),
		join(Command{"if-shell", "-F", "-t", p.ID, here, join(echo(mark + "no"))}),
	})
	if err != nil {
		return false, p.explain(err)
	}
	_, answer, answered := strings.Cut(output, mark)
	if !answered {
		return false, p.gone()
	}
	return strings.HasPrefix(answer, "yes"), nil
}
