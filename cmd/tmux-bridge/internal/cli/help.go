package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"
	lua "github.com/yuin/gopher-lua"

	"tmux-bridge/engine"
	"tmux-bridge/luamod"
)

var helpBuiltin = &Builtin{Run: runHelp, Command: engine.Command{
	Name: "help", Summary: "List the commands, or show how one is used",
	Args: []engine.Param{{Name: "command", Optional: true}},
}}

func runHelp(ctx context.Context, a *App, values map[string]any) error {
	return a.printText(ctx, func(e *engine.Engine, L *lua.LState) string {
		if name, ok := values["command"].(string); ok {
			return commandHelp(a.loadCommand(e, L, name))
		}
		groups := engine.Items(engine.Require(L, "internal.cli.help_groups"))
		rest := engine.List(L, append([]string{"Your own"}, a.commandNames()...))
		return overview(a.commands(e, L), append(groups, rest))
	})
}

// printText calls text in a new engine, and prints its result.
func (a *App) printText(ctx context.Context, text func(e *engine.Engine, L *lua.LState) string) error {
	return a.execute(ctx, luamod.Options{}, func(e *engine.Engine, L *lua.LState) {
		if _, err := io.WriteString(a.Stdout, engine.Printable(text(e, L))); err != nil {
			engine.Raise(L, err)
		}
	})
}

// An entry is a command under one of its names.
type entry struct {
	*engine.Command
	name   string
	broken error
}

// commands loads every command, sorted by name. One that fails to load has an empty declaration.
func (a *App) commands(e *engine.Engine, L *lua.LState) []entry {
	var entries []entry
	for _, name := range a.commandNames() {
		found := entry{Command: &engine.Command{Name: name}, name: name}
		_, err := engine.Protect(L, L.NewFunction(func(L *lua.LState) int {
			found.Command = a.loadCommand(e, L, name)
			return 0
		}))
		if err != nil {
			found.broken = e.Describe(err)
		}
		entries = append(entries, found)
	}
	return entries
}

// listing returns a command's line in the overview, with the aliases that it has among all.
func (c entry) listing(all []entry) string {
	names, summary := c.name, c.Summary
	for _, alias := range all {
		if alias.Name == c.Name && alias.name != c.name {
			names += ", " + alias.name
		}
	}
	if c.broken != nil {
		summary, _, _ = strings.Cut("(broken: "+c.broken.Error()+")", "\n")
	}
	return fmt.Sprintf("  %-13s %s\n", names, summary)
}

// overview lists each command under the first group that names it. A group starts with its title.
func overview(entries []entry, groups []lua.LValue) string {
	var text strings.Builder
	text.WriteString("tmux-bridge lets agents and shells in tmux panes work together.\n\n" +
		"Usage: tmux-bridge [flags] <command> [arguments]\n")
	left := slices.DeleteFunc(slices.Clone(entries), func(c entry) bool { return c.Hidden || c.name != c.Name })
	for _, group := range groups {
		words := engine.Items(group)
		heading := "\n" + words[0].String() + ":\n"
		for _, name := range words[1:] {
			if i := slices.IndexFunc(left, func(c entry) bool { return c.name == name.String() }); i >= 0 {
				text.WriteString(heading + left[i].listing(entries))
				heading, left = "", slices.Delete(left, i, i+1)
			}
		}
	}
	text.WriteString("\nFlags:\n")
	new(globals).flags().VisitAll(func(f *pflag.Flag) {
		value, help := pflag.UnquoteUsage(f)
		short := "   "
		if f.Shorthand != "" {
			short = "-" + f.Shorthand + ","
		}
		fmt.Fprintf(&text, "  %s --%-17s %s\n", short, f.Name+" "+value, help)
	})
	return text.String() + "\n" + targetHelp
}

const targetHelp = "A target is a label, a pane id (%3), session:window[.pane] or a window index.\n" +
	"A selector is a comma-separated list of targets and label globs (claude,worker-*).\n"

func usage(c *engine.Command) string {
	words := []string{"tmux-bridge", c.Name}
	if len(c.Flags) > 0 {
		words = append(words, "[flags]")
	}
	for _, p := range c.Args {
		word := "<" + p.Flag() + ">"
		if p.Optional {
			word = "[" + p.Flag() + "]"
		}
		if p.Variadic {
			word += "..."
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// eachParam visits the arguments that have help, and then the flags, such as "--timeout DURATION".
func eachParam(c *engine.Command, visit func(term, help string)) {
	for _, p := range c.Args {
		if help := paramHelp(p); help != "" {
			visit(p.Flag(), help)
		}
	}
	for _, p := range c.Flags {
		term := "--" + p.Flag()
		if p.Type != "boolean" {
			term += " " + strings.ToUpper(cmp.Or(p.Type, "string"))
		}
		visit(term, paramHelp(p))
	}
}

// paramHelp returns a parameter's help with its choices and default.
func paramHelp(p engine.Param) string {
	help := p.Help
	if p.Choices != nil {
		help += " (" + strings.Join(p.Choices, ", ") + ")"
	}
	if p.Default != nil {
		help += fmt.Sprintf(" (default %v)", p.Default)
	}
	return strings.TrimSpace(help)
}

func commandHelp(c *engine.Command) string {
	var text strings.Builder
	text.WriteString("Usage: " + usage(c) + "\n\n" + c.Summary + "\n")
	if c.Description != "" {
		text.WriteString("\n" + c.Description + "\n")
	}
	table, gap := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0), "\n"
	eachParam(c, func(term, help string) {
		_, _ = io.WriteString(table, gap+"  "+term+"\t"+help+"\n")
		gap = ""
	})
	_ = table.Flush()
	return text.String()
}
